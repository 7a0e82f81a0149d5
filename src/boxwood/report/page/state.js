// All that the page shows follows from `state`, and `update` is the one way to change it.

import { ROOT, data } from "./data.js";
import { announce } from "./dom.js";
import { matching } from "./search.js";
import { Tree } from "./tree.js";

const original = new Tree(data.topics.map((topic) => ({ ...topic, members: [topic.id] })));
const FIRST_ROWS = 50;

/** As many whole levels as make a short outline. */
function openAtFirst(level = 1) {
  const shown = original.topics.filter(({ id }) => original.level(id) <= level + 1);
  if (shown.length <= FIRST_ROWS && level < data.maxDepth) return openAtFirst(level + 1);
  return new Set(shown.map(({ id }) => id).filter((id) => original.level(id) < level));
}

export const state = {
  tree: original,
  downloaded: original,
  past: [],
  future: [],
  selected: ROOT,
  /** The branch that the picture is zoomed to. */
  branch: ROOT,
  /** The topics that are open in the outline. */
  open: openAtFirst(),
  view: "Tree",
  query: "",
  matches: null,
  /** Whether a trend shows shares, or numbers of texts. */
  shares: true,
};

export const updates = new EventTarget();

export function update(changes = {}) {
  Object.assign(state, changes);
  if ("query" in changes || "tree" in changes) state.matches = matching(state.tree, state.query);
  updates.dispatchEvent(new Event("update"));
}

/** Choose a topic and zoom to it. A leaf shows among its siblings, or else where it was clicked. */
export function select(id, { inPlace = false, tree = state.tree, ...changes } = {}) {
  const lineage = tree.lineage(id).map((topic) => topic.id);
  const stays = inPlace && id !== state.selected && lineage.includes(state.branch);
  const branch = !tree.isLeaf(id) ? id : stays ? state.branch : lineage.at(-2);
  update({ tree, selected: id, branch, open: new Set([...state.open, ...lineage.slice(0, -1)]), ...changes });
}

/** Take up an edited tree. `what` says in a few words what was done. */
export function commit(tree, selected, what) {
  const past = [...state.past, { tree: state.tree, selected: state.selected, what }];
  select(selected, { tree, past, future: [] });
  announce(`${what}.`);
}

export const undo = () => travel("past", "future", "Undone");
export const redo = () => travel("future", "past", "Redone");

function travel(from, to, done) {
  if (!state[from].length) return;
  const { tree, selected, what } = state[from].at(-1);
  const left = { tree: state.tree, selected: state.selected, what };
  select(selected, { tree, [from]: state[from].slice(0, -1), [to]: [...state[to], left] });
  announce(`${done}: ${what}.`);
}

/** Whether a search leaves this topic out. */
export const isDimmed = (id) => state.matches !== null && !state.matches.has(id);
