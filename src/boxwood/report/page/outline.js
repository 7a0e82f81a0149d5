// The collapsible outline, with the keys of a tree view.

import { ROOT, data } from "./data.js";
import { byId, fill, html, words } from "./dom.js";
import { isDimmed, select, state, update } from "./state.js";
import { counted, number } from "./text.js";
import { shakyMark } from "./tree.js";

/** What a search finds is listed in the outline, so that is brought up if it is not showing. */
export const searchFor = (query) =>
  update({ query, view: byId("side").checkVisibility() ? state.view : "Outline" });

export function drawOutline() {
  const { tree, matches, selected, open } = state;
  const rows = shownTopics();
  const current = tree.lineage(selected).findLast((topic) => rows.includes(topic));
  fill(
    byId("outline"),
    rows.map((topic, place) => outlineRow(topic, rows, place, topic === current)),
  );
  fill(byId("found"), matches ? `${counted(matches.size, "topic")} found` : "Outline");
  const parents = tree.topics.filter(({ id }) => !tree.isLeaf(id)).map(({ id }) => id);
  const allOpen = parents.every((id) => open.has(id));
  byId("fold").hidden = matches !== null || parents.length === 1;
  byId("fold").onclick = () => update({ open: new Set(allOpen ? [ROOT] : parents) });
  fill(byId("fold"), allOpen ? "Collapse all" : "Expand all");
}

function shownTopics() {
  const { tree, matches, open } = state;
  if (!matches)
    return tree
      .subtree(ROOT)
      .filter(({ id }) => tree.lineage(id).every((up) => up.id === id || open.has(up.id)));
  const leading = new Set([tree.get(ROOT), ...[...matches.keys()].flatMap(tree.lineage)]);
  return tree.subtree(ROOT).filter((topic) => leading.has(topic));
}

function toggle(id) {
  const open = new Set(state.open);
  if (!open.delete(id)) open.add(id);
  update({ open });
}

function outlineRow({ id, parent, name, shaky }, rows, place, isCurrent) {
  const { tree } = state;
  const siblings = tree.children(parent) ?? [rows[0]];
  const isOpen = rows[place + 1]?.parent === id;
  const folds = id !== ROOT && !tree.isLeaf(id) && !state.matches;
  const hits = state.matches?.get(id) ?? [];
  function onArrow(event) {
    event.stopPropagation();
    toggle(id);
  }
  const attributes = {
    role: "treeitem",
    lang: id !== ROOT && data.language,
    class: isDimmed(id) && "dimmed",
    style: `--level: ${Math.max(tree.level(id) - 1, 0)}; --colour: ${tree.colour(id)}`,
    tabindex: isCurrent ? 0 : -1,
    "data-key": isCurrent && "row",
    "aria-label": `${name}, ${tree.sizeInWords(id)}${shaky ? ", shaky" : ""}`,
    "aria-level": tree.level(id) + 1,
    "aria-setsize": siblings.length,
    "aria-posinset": siblings.indexOf(rows[place]) + 1,
    "aria-expanded": !tree.isLeaf(id) && String(isOpen),
    "aria-selected": String(id === state.selected),
    onclick: () =>
      select(id, { open: new Set([...state.open, ...tree.lineage(id).map((topic) => topic.id)]) }),
    onkeydown: (event) => onRowKey(event, rows, place, folds),
  };
  return html(
    "div",
    attributes,
    id !== ROOT && [
      html("span", folds ? { class: "arrow folds", onclick: onArrow } : { class: "arrow" }),
      html("i"),
    ],
    html(
      "span",
      { class: "name" },
      words(name),
      shaky && shakyMark(),
      hits.length > 0 && html("small", {}, words(hits.join(", "))),
    ),
    " ",
    html("span", { class: "figure" }, number(tree.size(id))),
  );
}

function onRowKey(event, rows, place, folds) {
  const { id, parent } = rows[place];
  const isOpen = rows[place + 1]?.parent === id;
  const go = (topic) => topic && select(topic.id);
  const action = {
    ArrowDown: () => go(rows[place + 1]),
    ArrowUp: () => go(rows[place - 1]),
    ArrowRight: () => (isOpen ? go(rows[place + 1]) : folds && toggle(id)),
    ArrowLeft: () => (isOpen && folds ? toggle(id) : go(state.tree.get(parent))),
    Home: () => go(rows[0]),
    End: () => go(rows.at(-1)),
    Enter: () => (folds && id === state.selected ? toggle(id) : select(id)),
  }[event.key === " " ? "Enter" : event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
