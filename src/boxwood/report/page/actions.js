// The edits as a person asks for them: by a button, a key or a drag.

import { ROOT } from "./data.js";
import { announce, byId, fill, html } from "./dom.js";
import { Refusal, merged, moved, removed, renamed } from "./edits.js";
import { nearest } from "./geometry.js";
import { matching } from "./search.js";
import { commit, state } from "./state.js";

const named = (id) => `“\u2068${state.tree.get(id).name}\u2069”`;

export function askRename(id) {
  const input = html("input", { value: state.tree.get(id).name, dir: "auto", "aria-label": "Name" });
  ask(`Rename ${named(id)}`, "Rename", [input], () =>
    commit(renamed(state.tree, id, input.value), id, `Renamed ${named(id)}`),
  );
  input.select();
}

export function askMove(id) {
  const { tree } = state;
  const places = tree
    .subtree(ROOT)
    .filter((other) => !tree.holds(id, other.id) && other.id !== tree.get(id).parent);
  askTopic(`Move ${named(id)} into…`, "Move", places, (parent) => move(id, parent));
}

export function askMerge(id) {
  const others = nearest(state.tree, id)
    .map(({ topic }) => topic)
    .filter((other) => !state.tree.holds(id, other.id));
  askTopic(`Merge ${named(id)} into…`, "Merge", others, (into) =>
    commit(merged(state.tree, id, into), into, `Merged ${named(id)} into ${named(into)}`),
  );
}

export function remove(id) {
  attempt(announce, () => commit(removed(state.tree, id), state.tree.get(id).parent, `Removed ${named(id)}`));
}

export const drop = (id, parent) => attempt(announce, () => move(id, parent));

const move = (id, parent) =>
  commit(moved(state.tree, id, parent), id, `Moved ${named(id)} into ${named(parent)}`);

function attempt(complain, action) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    complain(error.message);
  }
}

/** The name comes first, since a long option loses its end. */
function optionText(id) {
  const { name, parent } = state.tree.get(id);
  if (id === ROOT) return "The top level";
  return parent === ROOT ? name : `\u2068${name}\u2069 (in \u2068${state.tree.path(parent)}\u2069)`;
}

function askTopic(question, verb, topics, act) {
  const list = html("select", {
    size: 10,
    "aria-label": "Topic",
    ondblclick: () => list.form.requestSubmit(),
  });
  function offer(query) {
    const found = matching(state.tree, query);
    const offered = found
      ? [...found.keys()].map(state.tree.get).filter((topic) => topics.includes(topic))
      : topics;
    fill(
      list,
      offered.map(({ id }) => html("option", { value: id }, optionText(id))),
    );
    list.selectedIndex = 0;
  }
  const filter = html("input", {
    dir: "auto",
    placeholder: "Search",
    "aria-label": "Search for a topic",
    oninput: () => offer(filter.value),
    onkeydown: ({ key }) => key === "ArrowDown" && list.focus(),
  });
  offer("");
  ask(question, verb, [filter, list], () => {
    if (!list.value) throw new Refusal("Choose a topic from the list.");
    act(Number(list.value));
  });
}

function ask(question, verb, fields, act) {
  const dialog = byId("dialog");
  const complaint = html("p", { class: "complaint", role: "alert" });
  function onsubmit(event) {
    event.preventDefault();
    // Closing first hands the focus back, so that the redrawn page can keep it.
    dialog.close();
    attempt((message) => {
      dialog.showModal();
      fill(complaint, message);
    }, act);
  }
  const cancel = html("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = html("div", { class: "buttons" }, cancel, html("button", { class: "primary" }, verb));
  fill(
    dialog,
    html("form", { onsubmit }, html("h2", { id: "question" }, question), fields, complaint, buttons),
  );
  dialog.showModal();
}
