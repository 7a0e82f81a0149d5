// The buttons under a topic's name, and the dialog behind each.

import { ROOT } from "../report/data.js";
import { THEIRS, html, words } from "../report/dom.js";
import { nearest } from "../report/geometry.js";
import { select, state } from "../report/state.js";
import { counted, percent } from "../report/text.js";
import { changeTree, undo } from "./changes.js";
import { ask, button, field, hint, isAsking, textInput } from "./controls.js";
import { toast } from "./notices.js";
import { NUMBERED, pickerInDialog } from "./picker.js";
import { call, job } from "./server.js";
import { shown } from "./tree.js";

const quoted = ({ name }) => ["“", words(name), "”"];
const listed = (text) =>
  text
    .split(/[,;\n，、]/)
    .map((word) => word.trim())
    .filter(Boolean);
const keywordsField = (seeds = []) =>
  field(
    "Keywords",
    html("textarea", { name: "seeds", rows: 3, ...THEIRS }, seeds.join(", ")),
    "Words and phrases that its texts use, with commas between them. A minus, as in -refund, keeps out the texts that have that word.",
  );
const countInput = (name, min) =>
  textInput(name, "", { type: "number", min, max: 100, placeholder: "Let the texts decide" });

/** A dialog for one edit. `given` turns its answer into the edit's arguments. One that `learns` takes a while. */
function edit(action, topic, { given = () => ({}), learns = false, ...dialog }) {
  const { version } = shown;
  async function act(answer) {
    const body = { action, version, topic: topic.id, ...given(answer) };
    const result = await changeTree(() => (learns ? job : call)("edit", body));
    if (result.topic !== state.selected && state.tree.get(result.topic)) select(result.topic);
    toast(`${result.title}.`, { undo: result.version !== version && undo });
  }
  ask({ ...dialog, act });
}

function whatGoes({ id }) {
  const { tree } = state;
  const below = tree.subtree(id).length - 1;
  const amount = `${tree.sizeInWords(id)}, ${percent(tree.size(id) / tree.size(ROOT))} of all`;
  return html(
    "p",
    {},
    below ? `It goes with its ${counted(below, "subtopic")}. They hold ` : "It holds ",
    html("b", {}, amount),
    ".",
  );
}

const rename = (topic) =>
  edit("rename", topic, {
    title: ["Rename ", quoted(topic)],
    build: () => field("Name", textInput("name", topic.name, { required: "" })),
    given: ({ name }) => ({ name }),
    confirm: "Rename",
  });

const keywords = (topic) =>
  edit("keywords", topic, {
    title: ["Keywords of ", quoted(topic)],
    build: () => keywordsField([...topic.seeds, ...topic.excluded.map((word) => `-${word}`)]),
    given: ({ seeds }) => ({ seeds: listed(seeds) }),
    confirm: "Learn",
    learns: true,
  });

const move = (topic) =>
  edit("move", topic, {
    title: ["Move ", quoted(topic), " under…"],
    build: (submit) =>
      pickerInDialog({
        onPick: submit,
        several: false,
        none: topic.parent !== ROOT && "The top level",
        allows: (id) => !state.tree.holds(topic.id, id) && id !== topic.parent,
      }),
    given: ([parent = null]) => ({ parent }),
  });

const neighbours = ({ id }) =>
  nearest(state.tree, id)
    .map(({ topic }) => topic.id)
    .filter((other) => !state.tree.holds(id, other) && !state.tree.holds(other, id))
    .slice(0, NUMBERED)
    .map((other) => [other, 0]);

const merge = (topic) =>
  edit("merge", topic, {
    title: ["Merge into ", quoted(topic)],
    build: (submit) => [
      hint(
        "It keeps its name, and takes the texts, labels and subtopics of those that you choose. The nearest come first.",
      ),
      pickerInDialog({ onPick: submit, likely: neighbours(topic), allows: (id) => id !== topic.id }),
    ],
    given: (others) => ({ others }),
  });

const split = (topic) =>
  edit("split", topic, {
    title: ["Split ", quoted(topic)],
    build: () =>
      field(
        "Number of subtopics",
        countInput("count", 2),
        `Its ${state.tree.sizeInWords(topic.id)} are shared among them.`,
      ),
    given: ({ count }) => ({ count: Number(count) || null }),
    confirm: "Split",
    learns: true,
  });

const add = (topic) =>
  edit("add", topic, {
    title: topic.id === ROOT ? "Add a topic" : ["Add a topic under ", quoted(topic)],
    build: () => [field("Name", textInput("name", "", { required: "" })), keywordsField()],
    given: ({ name, seeds }) => ({ name, seeds: listed(seeds) }),
    confirm: "Add",
    learns: true,
  });

const grow = (topic) =>
  edit("grow", topic, {
    title: "Find missing topics",
    build: () =>
      field(
        "Number of topics",
        countInput("count", 1),
        "They come from groups of texts that fit no topic well.",
      ),
    given: ({ count }) => ({ count: Number(count) || null }),
    confirm: "Grow",
    learns: true,
  });

const remove = (topic) =>
  edit("remove", topic, {
    title: ["Remove ", quoted(topic), "?"],
    build: () => [whatGoes(topic), hint("Each of these texts goes to its next best topic, even one that you labelled.")],
    confirm: "Remove",
    isDanger: true,
  });

const ignore = (topic) =>
  edit("ignore", topic, {
    title: ["Ignore ", quoted(topic), "?"],
    build: () => [whatGoes(topic), hint("These texts, and others like them, will have no topic.")],
    confirm: "Ignore",
    isDanger: true,
  });

export function actions(topic) {
  const { tree } = state;
  const offered =
    topic.id === ROOT
      ? { "Add a topic": add, Grow: grow, "Another tree": () => (location.hash = "start") }
      : {
          Rename: rename,
          Keywords: keywords,
          Move: move,
          Merge: merge,
          Split: tree.isLeaf(topic.id) && split,
          Add: add,
          Ignore: ignore,
          Remove: remove,
        };
  const buttons = html(
    "div",
    { class: "actions", role: "group", "aria-label": "Edit" },
    Object.entries(offered).map(([name, open]) =>
      button(name, () => open(topic), { "data-key": name, disabled: !open && "" }),
    ),
  );
  const next = [
    "Choose a topic to read its texts and edit it. When the tree suits you, ",
    html("a", { href: "#label" }, "label some texts"),
    " to teach the model, and ",
    html("a", { href: "#check" }, "check"),
    " it.",
  ];
  return [buttons, topic.id === ROOT && hint(next)];
}

/** The first letter of an edit would clash with typing, so only these two have keys. */
export function onEditKey(event) {
  const open = { F2: rename, Delete: remove }[event.key];
  if (!open || isAsking() || state.selected === ROOT || event.target.closest("input, #texts")) return;
  event.preventDefault();
  open(state.tree.get(state.selected));
}
