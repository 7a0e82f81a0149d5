// The tree as boxes within boxes, each as large as its share of the texts.

import { ROOT } from "./data.js";
import { picture, pressable, svg } from "./dom.js";
import { wideTiles } from "./squarify.js";
import { select, state } from "./state.js";
import {
  clipped,
  counted,
  fitted,
  label,
  largest,
  number,
  percent,
  widthOf,
  wordsOf,
  wrapped,
} from "./text.js";
import { SHAKY } from "./tree.js";

const SMALL = { size: 11 };
/** Where each topic was last drawn, so that a zoom can start from there. */
let lastDrawn = { branch: ROOT, tiles: new Map() };

export function treemap(width, height) {
  const whole = { x: 1, y: 1, width: width - 2, height: height - 2 };
  const tiles = new Map();
  const cells = svg("g", {}, cellsWithin(state.branch, whole, 0, tiles));
  if (state.branch !== lastDrawn.branch)
    zoom(cells, whole, lastDrawn.tiles.get(state.branch), tiles.get(lastDrawn.branch));
  lastDrawn = { branch: state.branch, tiles };
  return picture(width, height, { role: "group", "aria-label": "Treemap of topics" }, cells);
}

/** The lines that the pointer brings up over a topic. */
export function tipOf(id) {
  const { tree } = state;
  const terms = tree
    .get(id)
    .terms.slice(0, 6)
    .map(([term]) => term);
  const shaky = tree.get(id).shaky ? `\n${SHAKY}` : "";
  return `${tree.get(id).name}\n${tree.sizeInWords(id)} · ${percent(tree.size(id) / tree.size(ROOT))}\n${terms.join(", ")}${shaky}`;
}

function cellsWithin(id, area, depth, tiles) {
  const { tree } = state;
  // An empty topic still gets a sliver, so that it can be found.
  const least = Math.max(tree.size(id) / tree.children(id).length / 30, 0.1);
  const parts = tree.children(id).map((topic) => ({ topic, weight: Math.max(tree.size(topic.id), least) }));
  parts.sort((a, b) => b.weight - a.weight);
  // Texts in no subtopic leave a space, unless it would be a mere crack.
  const own = id !== ROOT && tree.own(id) > tree.size(id) / 20 ? [tree.own(id)] : [];
  const gap = depth ? 3 : 6;
  const padded = { ...area, width: area.width + gap, height: area.height + gap };
  const places = wideTiles([...parts.map((part) => part.weight), ...own], padded);
  return parts.map(({ topic }, position) => {
    const { x, y, width, height } = places[position];
    const tile = { x, y, width: Math.max(width - gap, 1), height: Math.max(height - gap, 1) };
    tiles.set(topic.id, tile);
    return cell(topic, tile, depth, tiles);
  });
}

function cell(topic, tile, depth, tiles) {
  const { tree, matches, selected } = state;
  const { id } = topic;
  const [head, edge] = depth ? [21, 3] : [28, 4];
  const inside = {
    x: tile.x + edge,
    y: tile.y + head,
    width: tile.width - 2 * edge,
    height: tile.height - head - edge,
  };
  // Deeper down, a group opens only if its children's names will mostly fit.
  const roomEach = (inside.width * inside.height) / tree.children(id).length;
  const isOpen =
    !tree.isLeaf(id) && inside.width > 60 && inside.height > 30 && roomEach > (depth ? 7000 : 3400);
  const standsFor = isOpen ? [topic] : tree.subtree(id);
  const classes = {
    cell: true,
    open: isOpen,
    shaky: topic.shaky,
    chosen: standsFor.includes(tree.get(selected)),
    dimmed: matches && !standsFor.some((below) => matches.has(below.id)),
  };
  const attributes = {
    class: Object.keys(classes)
      .filter((name) => classes[name])
      .join(" "),
    "aria-current": id === selected && "true",
    "data-key": `cell ${id}`,
    "data-tip": tipOf(id),
    ...pressable(`${topic.name}, ${tree.sizeInWords(id)}`, () => select(id, { inPlace: true }), depth === 0),
  };
  const box = svg("rect", { ...tile, rx: depth ? 4 : 7, fill: tree.colour(id) });
  return [
    svg("g", attributes, box, isOpen ? groupLabel(topic, tile, head, depth) : leafLabel(topic, tile, depth)),
    isOpen && cellsWithin(id, inside, depth + 1, tiles),
  ];
}

function groupLabel({ id, name }, { x, y, width }, head, depth) {
  const font = fitted([name], width - 14, depth ? { size: 12, weight: 600 } : { size: 14, weight: 700 });
  const size = number(state.tree.size(id));
  const hasRoom = widthOf(name, font) + widthOf(size, SMALL) + 26 < width;
  const baseline = y + head / 2 + 4.5;
  return [
    label(clipped(name, width - 14, font), x + 8, baseline, font),
    hasRoom && label(size, x + width - 8, baseline, SMALL, { class: "quiet", "text-anchor": "end" }),
  ];
}

/** The name, and then the size and the terms, as far as there is room. */
function leafLabel(topic, { x, y, width, height }, depth) {
  const size = Math.round(Math.min(Math.max(Math.min(width / 8.5, height / 4.5), 10), depth ? 12 : 14));
  const pad = size > 10 ? size * 0.6 : 4;
  const [left, room, leading] = [x + pad, width - 2 * pad, size * 1.2];
  const font = fitted(wordsOf(topic.name), room, { size, weight: 600 });
  const isTooNarrow = wordsOf(topic.name).some((word) => widthOf(word, font) > room);
  if (isTooNarrow && height > 1.4 * width) return uprightLabel(topic.name, { x, y, width, height });
  const most = Math.floor((height - pad) / leading);
  if (most < 1 || room < 28) return [];
  const name = wrapped(topic.name, room, Math.min(most, 4), font);
  const top = y + pad + name.length * leading;
  const rest = { x: left, y: top, width: room, height: y + height - pad / 2 - top };
  const below = state.tree.children(topic.id).length;
  const hasBars = rest.width > 150 && rest.height > (depth ? 100 : 88);
  const facts = [
    number(state.tree.size(topic.id)),
    below && counted(below, "subtopic"),
    topic.shaky && "shaky",
  ].filter(Boolean);
  const notes = [
    ...(widthOf(facts.join(" · "), SMALL) <= room ? [facts.join(" · ")] : facts),
    ...(hasBars ? [] : termLines(topic, room)),
  ].filter((line) => widthOf(line, SMALL) <= room);
  return [
    name.map((line, i) => label(line, left, y + pad + size * 0.9 + i * leading, font)),
    notes.slice(0, Math.max(rest.height / 15, 0)).map((line, i, shown) => {
      const text = i === shown.length - 1 ? line.replace(/,$/, "") : line;
      return label(text, left, top + 12 + 15 * i, SMALL, { class: "quiet" });
    }),
    hasBars && termBars(topic, { ...rest, y: top + 24, height: rest.height - 28 }),
  ];
}

/** A name that runs down a tall tile, as on a book's spine. */
function uprightLabel(name, { x, y, width, height }) {
  const [font, leading] = [{ size: 10.5, weight: 600 }, 13];
  if (width < leading || height < 40) return [];
  const lines = wrapped(name, height - 10, Math.floor(width / leading), font);
  const transform = `translate(${x + width / 2} ${y + 6}) rotate(90)`;
  return lines.map((line, i) => label(line, 0, (i - lines.length / 2) * leading + 10, font, { transform }));
}

/** The best terms that the name does not hold, broken only between terms. */
function termLines({ name, terms }, width) {
  const lines = [];
  for (const [term] of terms.filter(([term]) => !name.includes(term)).slice(0, 8)) {
    if (lines.length && widthOf(`${lines.at(-1)} ${term},`, SMALL) <= width)
      lines.push(`${lines.pop()} ${term},`);
    else lines.push(`${term},`);
  }
  return lines;
}

/** In a large tile the terms have bars, so that siblings can be compared at a glance. */
function termBars({ id, terms }, { x, y, width, height }) {
  const [step, font] = [21, { size: 12 }];
  const most = Math.floor(height / step);
  const columns = Math.max(Math.min(Math.floor(width / 130), Math.ceil(terms.length / most)), 1);
  const rows = Math.min(most, Math.ceil(terms.length / columns));
  const across = (width + 10) / columns - 10;
  const longest = largest(terms.map(([, weight]) => weight)) || 1;
  return terms.slice(0, rows * columns).map(([term, weight], i) => {
    const [left, top] = [x + Math.floor(i / rows) * (across + 10), y + (i % rows) * step];
    const bar = { x: left, y: top, width: (across * weight) / longest, height: step - 3, rx: 3 };
    return svg(
      "g",
      {},
      svg("rect", { ...bar, class: "tint", fill: state.tree.colour(id) }),
      label(clipped(term, across - 8, font), left + 5, top + 13, font),
    );
  });
}

/** Grow from the tile that was zoomed into, or shrink to the one that was left. */
function zoom(cells, whole, entered, left) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const [from, to] = entered ? [whole, entered] : [left ?? whole, whole];
  const scale = `scale(${to.width / from.width}, ${to.height / from.height})`;
  const transform = `translate(${to.x}px, ${to.y}px) ${scale} translate(${-from.x}px, ${-from.y}px)`;
  cells.animate([{ transform, opacity: 0.3 }, { transform: "none" }], {
    duration: 280,
    easing: "cubic-bezier(.2, .7, .2, 1)",
  });
}
