// All that is known of the chosen topic.

import { boxChart } from "./boxes.js";
import { barList, faintBars, measureSwitch, trendChart } from "./charts.js";
import { ROOT, data } from "./data.js";
import { THEIRS, byId, fill, html, words } from "./dom.js";
import { saveButtons } from "./download.js";
import { nearest } from "./geometry.js";
import { searchFor } from "./outline.js";
import { select, state, update } from "./state.js";
import { counted, number, percent, sum } from "./text.js";
import { SHAKY } from "./tree.js";
import { tipOf } from "./treemap.js";

const FIRST_TERMS = 10;
const MOST_VALUES = 12;
/** A smaller cosine is mostly chance. */
const NEAR = 0.05;
/** The titles of the long lists that are shown whole. */
const unfolded = new Set();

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

/** A heading over a chart, which can be downloaded with the topic's name in its title. */
function chartPart(title, drawn, caption, ...controls) {
  const describe = () => ({ drawn, title: `${state.tree.get(state.selected).name}: ${title}`, caption });
  return html(
    "section",
    {},
    html("div", { class: "part-head" }, html("h3", {}, title), controls, saveButtons(title, describe)),
    drawn,
    note(caption),
  );
}

/** A button that shows all of a long list, or its first few again. */
function unfolding(title, length, first) {
  function onclick() {
    if (!unfolded.delete(title)) unfolded.add(title);
    update();
  }
  const text = unfolded.has(title) ? "Fewer" : `All ${length}`;
  return length > first && html("button", { class: "link", "data-key": `more ${title}`, onclick }, text);
}

function panelHead({ id, parent, name, description, code, shaky }) {
  const { tree } = state;
  const heading = html("h2", { tabindex: -1, id: "topic-name" }, words(name));
  if (id === ROOT) {
    const unfiled = tree.own(id) > 0 && ` · ${number(tree.own(id))} unfiled`;
    const facts = data.findings?.notes.base.join(" ") ?? [tree.sizeInWords(id), unfiled];
    return [heading, html("p", { class: "facts" }, facts)];
  }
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
    shaky && html("p", { class: "caution" }, SHAKY),
  ].filter(Boolean);
}

function termsPart({ id, terms, size }, width) {
  if (!terms.length) return null;
  const rows = terms.slice(0, unfolded.has("Terms") ? Infinity : FIRST_TERMS).map(([name, value]) => ({
    name,
    value,
    figure: size ? percent(value) : "–",
    isMarked: state.matches?.get(id)?.includes(name),
    tip: `${name}\nChoose it to find it in other topics`,
    press: () => searchFor(name),
  }));
  const caption = size
    ? `The most telling come first. A bar is the share of the topic’s ${state.tree.sizeInWords(id)} that use the term.`
    : "None of these texts is in this topic, so its terms have no shares.";
  const chart = barList("Terms", rows, width, state.tree.colour(id));
  return chartPart("Terms", chart, caption, unfolding("Terms", terms.length, FIRST_TERMS));
}

const topicRow = ({ id, name }, value, figure) => ({
  name,
  value,
  figure,
  colour: state.tree.colour(id),
  tip: tipOf(id),
  press: () => select(id),
});

function childrenPart({ id }, width) {
  const { tree } = state;
  if (tree.isLeaf(id)) return null;
  const title = id === ROOT ? "Top-level topics" : "Subtopics";
  const rows = tree
    .children(id)
    .map((child) => topicRow(child, tree.size(child.id), number(tree.size(child.id))));
  const own = id !== ROOT && tree.own(id);
  const rest = `A bar is a number of texts.${own ? ` In no subtopic: ${counted(own, "text")}.` : ""}`;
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
  if (!data.trend) return null;
  const { every } = data.trend;
  const measure =
    id !== ROOT && state.shares ? `its share of each ${every}’s texts` : `texts in each ${every}`;
  const caption = [`Bars are ${measure}.`, faintBars(data.trend), ...(data.findings.notes.periods ?? [])];
  return chartPart(
    "Over time",
    trendChart(id, width),
    caption.join(" "),
    id !== ROOT && measureSwitch("panel"),
  );
}

function splitParts({ id, size }, width) {
  return data.splits.map((split) => {
    const title = `${id === ROOT ? "All" : "Its"} texts by ${split.name}`;
    const [counts, totals] = [state.tree.counts(id, split), state.tree.counts(ROOT, split)];
    const commonest = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
    const shown = commonest.slice(0, unfolded.has(title) ? Infinity : MOST_VALUES).sort((a, b) => a - b);
    const rows = shown.map((i) => {
      const name = split.labels[i];
      const [value, overall] = [counts[i] / size || 0, totals[i] / sum(totals)];
      const tip = `${name}\n${counted(counts[i], "text")}\n${percent(value)} here, ${percent(overall)} of all texts`;
      return { name, value, figure: percent(value), mark: id !== ROOT && overall, tip };
    });
    const caption = [
      `A bar is a share of ${id === ROOT ? "all" : "this topic’s"} ${counted(size, "text")}.`,
      id !== ROOT && "A grey line is the same share among all texts.",
      rows.length < counts.length && `These are the commonest here, of ${counted(counts.length, "value")}.`,
    ];
    const chart = barList(title, rows, width, state.tree.colour(id));
    return chartPart(
      title,
      chart,
      caption.filter(Boolean).join(" "),
      unfolding(title, counts.length, MOST_VALUES),
    );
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
      "By cosine, in the model’s own space.",
    )
  );
}

function boxPart({ id, parent, box }, width) {
  if (!box || parent === ROOT) return null;
  const explanation = `A topic is a box in ${box.length} dimensions, drawn here one side at a time. First this box and its parent’s, then their overlap beside that with an unrelated topic. A dashed line cuts out what all sides share.`;
  return chartPart("Boxes", boxChart(id, width), explanation);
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
