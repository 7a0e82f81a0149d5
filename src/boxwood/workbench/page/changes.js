// Changing the tree or a label, and taking the change back.

import { THEIRS, byId, html, words } from "../report/dom.js";
import { ask, button, hint, isAsking, marked, named } from "./controls.js";
import { alarm, toast } from "./notices.js";
import { pickerInDialog } from "./picker.js";
import { call, job, status, statuses } from "./server.js";
import { loadTree, shown } from "./tree.js";

/** The versions of the tree that this tab has made, or that were there when it opened. */
let own;
let underWay = 0;
/** The labels that this tab has changed since the tree last changed, and those of them that it has undone. */
let [labelled, undone] = [[], []];

/** Sends `label`, with the text's key and topics as its detail. */
export const labels = new EventTarget();

/** Runs a call that changes the current version, and shows that. */
export async function changeTree(run) {
  underWay++;
  try {
    const result = await run();
    // Going back to another tab’s version does not make it this tab’s.
    if (result) own.add(result.version);
    alarm();
    await loadTree();
    return result;
  } finally {
    underWay--;
  }
}

/** `text.label` is what this tab takes the label to be, so the server can tell if another has changed it. */
async function setLabel(text, topics, version = shown.version) {
  const result = await call("answer", { kind: "label", key: text.key, topics, was: text.label, version });
  text.label = result.topics;
  labels.dispatchEvent(new CustomEvent("label", { detail: text }));
  if (result.isConflict) throw Object.assign(new Error(clash(result.topics)), { isConflict: true });
  alarm();
}

export const clash = (topics) =>
  `Another tab has ${topics ? `given this text “${named(topics)}”` : "cleared this text’s label"}. Choose again to change that.`;

export async function label(text, topics, version) {
  const before = text.label;
  await setLabel(text, topics, version);
  labelled.push({ key: text.key, from: before, to: text.label });
  undone = [];
  drawButtons();
}

/** Asks for the right topics of any text. */
export async function correct(key) {
  const [text, { version }] = [await call("text", { key }), shown];
  if (isAsking()) return;
  if (text.isHeld) return toast("This text is in the audit, so the model must not learn from it.");
  ask({
    title: "What is this text about?",
    build: (submit) => [
      html("div", { class: "asked" }, html("blockquote", THEIRS, marked(text.pieces))),
      pickerInDialog({
        likely: text.likely,
        given: text.label,
        none: "No topic",
        onPick: (topics) => submit({ topics }),
      }),
      text.label && button("Clear my label", () => submit({ topics: null }), { class: "link" }),
    ],
    async act({ topics }) {
      await label(text, topics, version);
      toast(topics ? `Saved as “${named(topics)}”.` : "Label cleared.", { undo });
    },
  });
}

const beside = (offset) =>
  status.history[status.history.findIndex(({ id }) => id === status.version) + offset];

async function go(to, said, version = shown.version) {
  await changeTree(() => job("go", { version, to }));
  toast(said);
}

async function replay(from, onto, said) {
  const { key, from: before, to } = from.pop();
  await setLabel({ key, label: to }, before).finally(drawButtons);
  onto.push({ key, from: to, to: before });
  drawButtons();
  toast(said);
}

export function undo() {
  if (labelled.length) return replay(labelled, undone, "Took back the last label.");
  if (!beside(-1) || underWay) return;
  const [{ id, title }, to] = [beside(0), beside(-1).id];
  const act = () => go(to, `Undone: ${title}.`, id);
  if (own.has(id)) return act();
  const build = () => html("p", {}, "The last change was made in another tab: ", words(title), ".");
  ask({ title: "Undo another tab’s change?", build, act, confirm: "Undo it", isDanger: true });
}

function redo() {
  if (undone.length) return replay(undone, labelled, "Gave the label again.");
  return beside(1) && !underWay && go(beside(1).id, `Redone: ${beside(1).title}.`);
}

function showHistory() {
  const { version, history } = status;
  const entry = (submit, { id, title }) =>
    button(words(title), () => submit({ id, title }), {
      "aria-current": id === version && "step",
      autofocus: id === version && "",
    });
  ask({
    title: "History of the tree",
    build: (submit) => [
      hint(
        "Go back to any point. Your labels stay, apart from those for topics that it lacks, which wait until you come forward again.",
      ),
      html("div", { class: "history" }, history.map(entry.bind(null, submit)).reverse()),
    ],
    act: ({ id, title }) => id === version || go(id, `Back at: ${title}.`, version),
  });
}

function drawButtons() {
  const tips = {
    undo: labelled.length ? "The last label" : beside(-1) && beside(0).title,
    redo: undone.length ? "The last label" : beside(1)?.title,
  };
  for (const [id, tip] of Object.entries(tips)) {
    byId(id).disabled = !tip;
    byId(id).dataset.tip = `${byId(id).ariaLabel}\n${tip}`;
  }
  byId("history").disabled = !status.version;
}

statuses.addEventListener("status", ({ detail: before }) => {
  own ??= new Set(status.history.map(({ id }) => id));
  if (status.version !== before.version) {
    [labelled, undone] = [[], []];
    if (before.version && !underWay)
      toast(`The tree was changed in another tab. It is now at: ${beside(0).title}.`);
  }
  drawButtons();
});

byId("undo").onclick = undo;
byId("redo").onclick = redo;
byId("history").onclick = showHistory;

/** "undo" or "redo", if the key means that. */
export function isUndoKey(event) {
  const letter = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  if (!["z", "y"].includes(letter) || isAsking() || event.target.matches("input, textarea")) return null;
  return letter === "y" || event.shiftKey ? "redo" : "undo";
}

// A key changes the tree only where the user can see it change, and a label anywhere but in the audit.
addEventListener("keydown", (event) => {
  const way = isUndoKey(event);
  if (!way || !byId("check-screen").hidden) return;
  event.preventDefault();
  const [act, labels] = way === "undo" ? [undo, labelled] : [redo, undone];
  if (labels.length || !byId("topics-screen").hidden) act();
});
