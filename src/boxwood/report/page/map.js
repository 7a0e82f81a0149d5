// JoSH's picture: topics as stars and their terms as dots, laid out by t-SNE from the model's geometry.

import { ROOT, data, vectorOf } from "./data.js";
import { html, picture, pressable, svg } from "./dom.js";
import { isDimmed, select, state, update } from "./state.js";
import { clipped, label, widthOf } from "./text.js";
import { nthColour } from "./tree.js";
import { tipOf } from "./treemap.js";
import { tsne } from "./tsne.js";

const MAP_TOPICS = 250;
const MAP_TERMS = 500;
/** With more topics than this, only the broadest are named, and the terms speak for the rest. */
const MAP_NAMES = 40;
const STAR = Array.from({ length: 10 }, (_, i) => {
  const [radius, angle] = [i % 2 ? 0.48 : 1, (i * Math.PI) / 5];
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
});
/** For each set of points, its layout, or null while that is being worked out. */
const layouts = new Map();

export function termMap(width, height) {
  const termPoints = new Map(data.termPoints);
  const marks = marksOf(state.tree, state.branch, termPoints);
  const key = marks.map(({ term, topic }) => term ?? topic.point).join();
  if (!layouts.has(key)) {
    layouts.set(key, null);
    tsne(marks.map(({ term, topic }) => vectorOf(term ? termPoints.get(term) : topic.point))).then(
      (places) => {
        layouts.set(key, places);
        update();
      },
    );
  }
  if (!layouts.get(key)) return html("p", { class: "waiting" }, "Laying out the map…");
  const [xs, ys] = [stretched(layouts.get(key), 0, width), stretched(layouts.get(key), 1, height)];
  const placed = marks.map((mark, i) => ({ ...mark, x: xs[i], y: ys[i], ...looksOf(mark) }));
  const shapes = placed.toReversed().map(shapeOf);
  return picture(
    width,
    height,
    { role: "group", "aria-label": "Map of topics and terms" },
    shapes,
    labelsOf(placed, width),
  );
}

/** The broadest topics of the branch, then their best terms. A term goes to the narrowest topic that ranks it best. */
function marksOf(tree, branch, termPoints) {
  const below = tree.subtree(branch).filter((topic) => topic.id !== ROOT);
  const topics = below.sort((a, b) => tree.level(a.id) - tree.level(b.id)).slice(0, MAP_TOPICS);
  const owners = new Map();
  for (let rank = 0; rank < Math.min(MAP_TERMS / topics.length, 15); rank++) {
    for (const topic of topics.toReversed()) {
      const term = topic.terms[rank]?.[0];
      if (termPoints.has(term) && !owners.has(term)) owners.set(term, topic);
    }
  }
  return [...topics.map((topic) => ({ topic })), ...Array.from(owners, ([term, topic]) => ({ term, topic }))];
}

function stretched(places, axis, length) {
  const values = places.map((place) => place[axis]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return values.map((value) =>
    high > low ? 30 + ((value - low) / (high - low)) * (length - 60) : length / 2,
  );
}

/** Within one branch all would be one colour, so there each child has its own. */
function looksOf({ term, topic }) {
  const { tree, branch, selected, matches } = state;
  const depth = tree.level(topic.id) - tree.level(branch);
  const child = tree.children(branch).findIndex(({ id }) => tree.holds(id, topic.id));
  const isFound = term ? matches?.get(topic.id)?.includes(term) : !isDimmed(topic.id);
  return {
    colour: branch === ROOT ? tree.colour(topic.id) : child < 0 ? "#8b948e" : nthColour(child),
    radius: term ? 3 : depth <= 1 ? 10 : 6.5,
    font: term ? { size: 10.5 } : depth <= 1 ? { size: 13.5, weight: 700 } : { size: 11.5, weight: 600 },
    isBroad: !term && depth <= 1,
    isChosen: topic.id === selected && selected !== branch,
    isFaint: matches !== null && !isFound,
  };
}

function shapeOf({ term, topic, x, y, colour, radius, isChosen, isFaint }) {
  const press = () => select(topic.id, { inPlace: true });
  const common = {
    fill: colour,
    class: `${term ? "dot" : "star"}${isChosen ? " chosen" : ""}${isFaint ? " dimmed" : ""}`,
  };
  if (term)
    return svg("circle", {
      ...common,
      cx: x,
      cy: y,
      r: radius,
      "data-tip": `${term}\n${topic.name}`,
      onclick: press,
    });
  const points = STAR.map(([dx, dy]) => [x + radius * dx, y + radius * dy]).join(" ");
  const button = pressable(topic.name, press, topic.parent === state.branch);
  return svg("polygon", {
    ...common,
    ...button,
    points,
    "data-key": `star ${topic.id}`,
    "data-tip": tipOf(topic.id),
  });
}

/** A label for each mark, in order of importance, wherever it would cover no other. */
function labelsOf(marks, width) {
  const taken = marks.filter((mark) => mark.isBroad).map(({ x, y }) => [x - 6, y - 6, x + 6, y + 6]);
  const isFree = ([left, top, right, bottom]) =>
    left > 0 &&
    right < width &&
    taken.every((box) => right < box[0] || left > box[2] || bottom < box[1] || top > box[3]);
  const isCrowded = !state.matches && marks.filter((mark) => !mark.term).length > MAP_NAMES;
  const isMinor = ({ term, isBroad, isChosen }) => !term && !isBroad && !isChosen;
  const wanted = marks
    .filter((mark) => !mark.isFaint && !(isCrowded && isMinor(mark)))
    .sort((a, b) => b.isChosen - a.isChosen);
  return wanted.map(({ term, topic, x, y, radius, font }) => {
    const text = clipped(term ?? topic.name, 170, font);
    const [across, tall, gap] = [widthOf(text, font), font.size + 3, radius + 2];
    const corners = [
      [x + gap, y - tall / 2],
      [x - gap - across, y - tall / 2],
      [x - across / 2, y - gap - tall],
      [x - across / 2, y + gap],
    ];
    const box = corners.map(([left, top]) => [left, top, left + across + 4, top + tall]).find(isFree);
    if (!box) return null;
    taken.push([box[0] - 3, box[1] - 2, box[2] + 3, box[3] + 2]);
    return label(text, box[0], box[3] - 3.5, font, {
      class: term ? "quiet haloed" : "haloed",
      "aria-hidden": "true",
      onclick: () => select(topic.id, { inPlace: true }),
    });
  });
}
