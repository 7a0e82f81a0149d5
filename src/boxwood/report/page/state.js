// All that the page shows follows from `data` and `state`, and `update` is the one way to change that.

import { ROOT, setData } from "./data.js";
import { matching } from "./search.js";
import { Tree } from "./tree.js";

const FIRST_ROWS = 50;

export const state = {
  tree: null,
  selected: ROOT,
  /** The branch that the picture is zoomed to. */
  branch: ROOT,
  /** The topics that are open in the outline. */
  open: null,
  /** The name of the view that was chosen. Until then, the first is shown. */
  view: null,
  query: "",
  matches: null,
  /** Whether a trend shows shares, or numbers of texts. */
  shares: true,
};

/** Sends `update` after each change. */
export const updates = new EventTarget();

export function update(changes = {}) {
  Object.assign(state, changes);
  if ("query" in changes || "tree" in changes) state.matches = matching(state.tree, state.query);
  updates.dispatchEvent(new Event("update"));
}

/** Shows new data. The chosen topic stays, or if it is gone its nearest ancestor does. */
export function load(data) {
  setData(data);
  const tree = new Tree(data.topics);
  const kept = state.tree?.lineage(state.selected).findLast(({ id }) => tree.get(id));
  state.open ??= openAtFirst(tree);
  select(kept?.id ?? ROOT, { tree });
}

/** As many whole levels as make a short outline. */
function openAtFirst(tree, level = 1) {
  const shown = tree.topics.filter(({ id }) => tree.level(id) <= level + 1);
  if (shown.length <= FIRST_ROWS && shown.length < tree.topics.length) return openAtFirst(tree, level + 1);
  const deepest = shown.length <= FIRST_ROWS ? level + 1 : level;
  return new Set(shown.map(({ id }) => id).filter((id) => tree.level(id) < deepest));
}

/** Choose a topic and zoom to it. A leaf shows among its siblings, or else where it was clicked. */
export function select(id, { inPlace = false, ...changes } = {}) {
  const tree = changes.tree ?? state.tree;
  const lineage = tree.lineage(id).map((topic) => topic.id);
  const stays = inPlace && id !== state.selected && lineage.includes(state.branch);
  const branch = !tree.isLeaf(id) ? id : stays ? state.branch : lineage.at(-2);
  update({ selected: id, branch, open: new Set([...state.open, ...lineage.slice(0, -1)]), ...changes });
}

/** Whether a search leaves this topic out. */
export const isDimmed = (id) => state.matches !== null && !state.matches.has(id);
