// All that is known of the chosen topic.

import { boxChart } from "./boxes.js";
import { barList, chiefValues, measureSwitch, trendChart } from "./charts.js";
import { ROOT, data } from "./data.js";
import { THEIRS, byId, fill, html, words } from "./dom.js";
import { saveButton } from "./download.js";
import { nearest } from "./geometry.js";
import { select, state, update } from "./state.js";
import { counted, number, percent, sum } from "./text.js";
import { tipOf } from "./treemap.js";

const FIRST_TERMS = 10;
const MOST_VALUES = 12;
/** A smaller cosine is mostly chance. */
const NEAR = 0.05;
let allTerms = false;

export function drawPanel(actions) {
  const panel = byId("panel");
  const topic = state.tree.get(state.selected);
  const width = panel.clientWidth - 2 * parseFloat(getComputedStyle(panel).paddingLeft);
  const parts =
    topic.id === ROOT
      ? [childrenPart, trendPart, splitParts, ...(actions ? [] : [helpPart])]
      : [termsPart, childrenPart, textsPart, trendPart, splitParts, nearestPart, boxPart];
  panel.style.setProperty("--colour", state.tree.colour(topic.id));
  fill(
    panel,
    panelHead(topic),
    actions?.(topic),
    parts.map((part) => part(topic, width)),
  );
}

const note = (...text) => html("p", { class: "note" }, text);

/** A heading over a chart, which can be downloaded. */
function chartPart(title, chart, explanation, ...controls) {
  const section = html("section");
  return fill(
    section,
    html("div", { class: "part-head" }, html("h3", {}, title), controls, saveButton(title, section)),
    chart,
    explanation,
  );
}

function panelHead({ id, parent, name, description, code, own }) {
  const { tree } = state;
  const heading = html("h2", { tabindex: -1, id: "topic-name" }, words(name));
  if (id === ROOT)
    return [
      heading,
      html("p", { class: "facts" }, tree.sizeInWords(id), own > 0 && ` · ${number(own)} unfiled`),
    ];
  const shareOf = (whole) => percent(tree.size(id) / tree.size(whole));
  return [
    html(
      "button",
      { class: "link parent", "data-key": "parent", onclick: () => select(parent) },
      "↑ ",
      words(tree.path(parent)),
    ),
    heading,
    description && html("p", { ...THEIRS, class: "description" }, description),
    html(
      "p",
      { class: "facts" },
      tree.sizeInWords(id),
      ` · ${shareOf(ROOT)} of all`,
      parent !== ROOT && ` · ${shareOf(parent)} of its parent`,
      code ? [" · code ", words(code)] : null,
    ),
  ].filter(Boolean);
}

function termsPart({ id, terms }, width) {
  if (!terms.length) return null;
  const rows = terms.slice(0, allTerms ? Infinity : FIRST_TERMS).map(([name, value]) => ({
    name,
    value,
    figure: percent(value),
    isMarked: state.matches?.get(id)?.includes(name),
    tip: `${name}\nClick to find it in other topics`,
    press: () => update({ query: name }),
  }));
  function onclick() {
    allTerms = !allTerms;
    update();
  }
  const more =
    terms.length > FIRST_TERMS &&
    html(
      "button",
      { class: "link", "data-key": "more", onclick },
      allTerms ? "Fewer" : `All ${terms.length}`,
    );
  const explanation = note(
    "The most telling come first. A bar is the share of the topic’s texts that use the term.",
  );
  return chartPart("Terms", barList("Terms", rows, width, state.tree.colour(id)), explanation, more);
}

const topicRow = ({ id, name }, value, figure) => ({
  name,
  value,
  figure,
  colour: state.tree.colour(id),
  tip: tipOf(id),
  press: () => select(id),
});

function childrenPart({ id, own }, width) {
  const { tree } = state;
  if (tree.isLeaf(id)) return null;
  const title = id === ROOT ? "Top-level topics" : "Subtopics";
  const rows = tree
    .children(id)
    .map((child) => topicRow(child, tree.size(child.id), number(tree.size(child.id))));
  const rest = id !== ROOT && own > 0 && note(`Filed here and in no subtopic: ${counted(own, "text")}.`);
  return chartPart(
    title,
    barList(
      title,
      rows.sort((a, b) => b.value - a.value),
      width,
    ),
    rest,
  );
}

/** A text comes as pieces, and every second piece is a term that decided its topic. */
function textsPart({ texts }) {
  if (!texts.length) return null;
  const quote = (parts) =>
    html(
      "blockquote",
      THEIRS,
      parts.map((part, i) => (i % 2 ? html("mark", {}, part) : part)),
    );
  return html(
    "section",
    {},
    html("div", { class: "part-head" }, html("h3", {}, "Typical texts")),
    texts.map(quote),
    note("Marked terms decided where the text was filed."),
  );
}

function trendPart({ id }, width) {
  return (
    data.trend && chartPart("Over time", trendChart(id, width), null, id !== ROOT && measureSwitch("panel"))
  );
}

function splitParts({ id }, width) {
  return data.splits.map((split) => {
    const [counts, totals] = [state.tree.counts(id, split), state.tree.counts(ROOT, split)];
    const rows = chiefValues(counts, MOST_VALUES).map((i) => {
      const name = split.labels[i];
      const [value, overall] = [counts[i] / sum(counts) || 0, totals[i] / sum(totals)];
      const tip = `${name}\n${counted(counts[i], "text")}\n${percent(value)} here, ${percent(overall)} of all texts`;
      return { name, value, figure: percent(value), mark: id !== ROOT && overall, tip };
    });
    const title = `By ${split.name}`;
    const explanation = note(
      rows.length < counts.length && `The commonest here, of ${counted(counts.length, "value")}. `,
      id !== ROOT && "A grey line is the share among all texts.",
    );
    return chartPart(title, barList(title, rows, width, state.tree.colour(id)), explanation);
  });
}

function nearestPart({ id }, width) {
  const { tree } = state;
  const apart = nearest(tree, id).filter(
    ({ topic, nearness }) => nearness > NEAR && !tree.holds(id, topic.id) && !tree.holds(topic.id, id),
  );
  const rows = apart.slice(0, 5).map(({ topic, nearness }) => topicRow(topic, nearness, nearness.toFixed(2)));
  return (
    rows.length > 0 &&
    chartPart(
      "Nearest topics",
      barList("Nearest topics", rows, width),
      note("By cosine, in the model’s own space."),
    )
  );
}

function boxPart({ id, parent, box }, width) {
  if (!box || parent === ROOT) return null;
  const explanation = `A topic is a box in ${box.length} dimensions, drawn here one side at a time. First this box and its parent’s, then their overlap beside that with an unrelated topic. A dashed line cuts out what all sides share.`;
  return chartPart("Boxes", boxChart(id, width), note(explanation));
}

function helpPart() {
  const key = (name) => html("kbd", {}, name);
  const steps = [
    [
      "Choose a topic to read its terms, and a group to zoom in. ",
      key("Esc"),
      " zooms out, and ",
      key("/"),
      " searches.",
    ],
    [
      "To edit the tree or correct its labels, open the model with its texts:",
      html("code", {}, "boxwood open CORPUS --model MODEL"),
    ],
  ];
  return html(
    "section",
    {},
    html("div", { class: "part-head" }, html("h3", {}, "How to use this page")),
    html(
      "ol",
      {},
      steps.map((step) => html("li", {}, step)),
    ),
  );
}
