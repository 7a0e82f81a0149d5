// The queue of the texts that teach the most. The model's learning changes those to come, never the one on show.

import { byId, fill, html, svg } from "../report/dom.js";
import { counted, number, percent } from "../report/text.js";
import { label, labels } from "./changes.js";
import { button, hint, named, severalSwitch } from "./controls.js";
import { deck } from "./deck.js";
import { call, latest, status, statuses } from "./server.js";
import { trees } from "./tree.js";

/** The model has settled once the latest labels move less than this share of the texts. */
const STABLE = 0.05;

/** The texts shown so far, the place among them of the one on show, and those to come. */
let [seen, place, coming] = [[], -1, []];
let isAnswering = false;

const cards = deck({
  async answer(text, topics, version) {
    isAnswering = true;
    try {
      await label(text, topics, version);
    } catch (error) {
      if (error.isConflict) show();
      throw error;
    } finally {
      isAnswering = false;
    }
    await advance();
  },
  async skip() {
    if (!seen[place].label) await call("skip", { key: seen[place].key });
    await advance();
  },
  back: () => place > 0 && show(place - 1),
});
const aside = html("aside", { "aria-label": "Progress" });
const figures = html("div");
const screen = fill(byId("label-screen"), html("div", { class: "with-aside" }, cards.element, aside));

const fetchComing = latest(
  () => call("queue"),
  (texts) => (coming = texts),
);
const next = () => coming.find(({ key }) => !seen.some((text) => text.key === key));

async function advance() {
  if (place + 1 === seen.length) {
    if (!next()) coming = await call("queue");
    if (next()) seen.push(next());
    fetchComing();
  }
  show(place + 1);
}

function show(wanted = place) {
  place = wanted;
  const [text, before] = [seen[place], seen[place - 1]];
  const said = before && (before.label ? `✓ Saved: ${named(before.label)}` : "Skipped");
  if (text) return cards.show(text, { place: said, given: text.label, canGoBack: place > 0 });
  async function again() {
    await call("unskip");
    await enter(true);
  }
  cards.showMessage(
    html("p", {}, "No text is left in the queue."),
    place > 0 && button("Back", () => show(place - 1)),
    status.skipped > 0 && button(`Offer the ${number(status.skipped)} skipped again`, again),
  );
}

export async function enter(afresh = false) {
  if (afresh || !seen[place]) [seen, place, coming] = [[], -1, []];
  fill(
    aside,
    figures,
    severalSwitch(),
    hint(html("kbd", {}, "["), " and ", html("kbd", {}, "]"), " change the screen."),
  );
  drawProgress();
  // An audit may have taken the text meanwhile.
  const text = seen[place] && (await call("text", { key: seen[place].key }));
  if (text && !text.isHeld) return show();
  [seen, place, coming] = [[], -1, []];
  cards.showMessage("Choosing the most useful texts…");
  await advance();
}

function curve(points) {
  const [width, height, margin] = [260, 90, 6];
  const most = Math.max(points.at(-1)[0], 100);
  const x = (n) => margin + ((width - 2 * margin) * n) / most;
  const y = (share) => margin + (height - 2 * margin) * (1 - share);
  const [n, share] = points.at(-1);
  return svg(
    "svg",
    {
      class: "curve",
      viewBox: `0 0 ${width} ${height + 14}`,
      role: "img",
      "aria-label": "Estimated accuracy against the number of labels",
    },
    [0, 0.5, 1].map((level) => svg("line", { x1: 0, x2: width, y1: y(level), y2: y(level) })),
    svg("polyline", { points: points.map(([n, share]) => `${x(n)},${y(share)}`).join(" ") }),
    svg("circle", { cx: x(n), cy: y(share), r: 3.5 }),
    svg("text", { x: 0, y: y(1) + 11 }, "100%"),
    svg("text", { x: width, y: height + 9, "text-anchor": "end" }, counted(most, "label")),
  );
}

function advice({ labels, since, moved }) {
  if (moved === null) return "Most trees gain from two or three hundred labels.";
  const fact = `The last ${counted(labels - since, "label")} changed how ${percent(moved)} of the texts are filed.  `;
  if (moved >= STABLE) return [fact, "The model is still changing."];
  return [
    fact,
    "The model is settling, so this is a good time to ",
    html("a", { href: "#check" }, "check"),
    ".",
  ];
}

let drawn;
function drawProgress() {
  const { labelled, learning } = status;
  const points = status.curve.map(({ labels, accuracy }) => [labels, accuracy]);
  if (drawn === (drawn = JSON.stringify([labelled, points.at(-1), learning]))) return;
  const figure = (value, name) => html("p", { class: "tally" }, html("b", {}, value), name);
  fill(
    figures,
    html(
      "div",
      { class: "tallies" },
      figure(number(labelled), labelled === 1 ? "label" : "labels"),
      figure(points.length ? percent(points.at(-1)[1]) : "–", "estimated accuracy"),
    ),
    points.length > 0 && [curve(points), html("p", {}, advice(status.curve.at(-1)))],
    hint(
      points.length
        ? "A rough estimate for each text’s main topic, from the model’s confidence as tested on your labels. Check gives a figure to quote."
        : "These are the texts that the model has most to learn from. An estimate appears after some twenty labels.",
    ),
    html(
      "p",
      { class: learning ? "hint pulse busy" : "hint pulse" },
      learning ? "Learning…" : "The model is up to date.",
    ),
  );
}

statuses.addEventListener("status", () => screen.hidden || drawProgress());

// A label that is changed in another way, such as by Undo, brings its text back.
labels.addEventListener("label", ({ detail: { key, label } }) => {
  const found = seen.findIndex((text) => text.key === key);
  if (found < 0 || isAnswering) return;
  seen[found].label = label;
  if (!screen.hidden) show(found);
});

// With another tree, the text on show stays, and gets that tree's topics.
trees.addEventListener("tree", async ({ detail: isNew }) => {
  if (!isNew || !seen[place]) return;
  const { key } = seen[place];
  [seen, place, coming] = [[await call("text", { key })], 0, []];
  if (!screen.hidden) show();
});
