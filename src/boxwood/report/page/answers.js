// The findings as the page tells them. A part is a ranking with a `title`, a `lead`, a `caption` in sentences, and the number
// of rows that it has `inAll`; `whole` asks for them all. Its `headline` goes at the top of the page.

import { faintBars } from "./charts.js";
import { ROOT } from "./data.js";
import { ROW, TALL_ROW, barPlot, changePlot, dotPlot, pairPlot } from "./plots.js";
import { counted, largest, number, percent, signed, spelled } from "./text.js";

const [FIRST_COMMON, FIRST_CHANGES, FIRST_DRIVERS, FIRST_IN_GROUP, FIRST_GROUPS] = [10, 5, 5, 3, 8];
/** A parent tells nothing new if one topic below it has this much of its effect. */
const MOSTLY = 0.75;
const TONES = { rising: "up", more: "up", lower: "up", falling: "down", less: "down", higher: "down" };

const INTERVAL = "95% interval";

const points = (share) => signed(100 * share, 1);
const inPoints = (change, low, high) => [`${points(change)} pts`, `${points(low)} to ${points(high)}`];
/** With a decimal whatever its size, so that the figures of a row add up. */
const exact = (share) => (share >= 0.001 ? `${(100 * share).toFixed(1)}%` : percent(share));
const ofTexts = (texts, base) => `${number(texts)} of ${number(base)}`;

function named(tree, { topic_id, finding }) {
  const topic = tree.get(topic_id);
  const context =
    topic.parent !== ROOT ? `in ${tree.path(topic.parent)}` : !tree.isLeaf(topic_id) && "with its subtopics";
  return { topic, context, tone: TONES[finding] ?? "unclear" };
}

const largestFirst = (rows, finding, effect) =>
  rows.filter((row) => row.finding === finding).sort((a, b) => Math.abs(b[effect]) - Math.abs(a[effect]));

/** The rows with this finding, without the parents that only repeat a child. */
function telling(tree, rows, finding, effect) {
  const size = (row) => Math.abs(row[effect]);
  const found = largestFirst(rows, finding, effect);
  const below = Map.groupBy(found, (row) => tree.get(row.topic_id).parent);
  return found.filter((row) => !below.get(row.topic_id)?.some((child) => size(child) >= MOSTLY * size(row)));
}

/** Blocks for the findings of each kind and, in the whole list, for the other topics. */
function blocksOf(tree, rows, headings, effect, first, whole) {
  const blocks = Object.entries(headings).map(([finding, heading]) => {
    if (whole) return { heading, rows: largestFirst(rows, finding, effect) };
    const found = telling(tree, rows, finding, effect);
    const cut = found.length > first ? ` (the ${first} largest of ${found.length})` : "";
    return { heading: heading + cut, rows: found.slice(0, first) };
  });
  if (whole) blocks.push({ heading: "Could be chance", rows: rows.filter((row) => !row.finding) });
  return blocks.filter((block) => block.rows.length);
}

const drawn = (blocks, draw) => blocks.map(({ heading, rows }) => ({ heading, rows: rows.map(draw) }));

export function commonPart(tree, { findings }, level, whole) {
  const shareOf = (row) => row.corrected_share ?? row.share;
  const all = findings.common.filter(
    (row) => row.level === level || (row.level < level && tree.isLeaf(row.topic_id)),
  );
  const rows = whole ? all : all.slice(0, FIRST_COMMON).filter(shareOf);
  const top = largest(rows.map((row) => row.high ?? row.share)) || 1;
  const [first] = all;
  const isAudited = "corrected_share" in first;
  const tops = findings.common.filter((row) => row.level === 1);
  const broadest =
    tops.length > 1 && tops[0] !== first
      ? ` The largest broad topic is “${tree.get(tops[0].topic_id).name}”, with ${percent(shareOf(tops[0]))}.`
      : "";
  const draw = (row) => ({
    ...named(tree, row),
    ...(row.level === 1 && { context: null }),
    tone: "common",
    quotation: row.quotation,
    key: row.text_key,
    plot: barPlot(shareOf(row) / top, row.low / top, row.high / top),
    figures: [
      isAudited && [exact(row.corrected_share), `${exact(row.low)} to ${exact(row.high)}`],
      [exact(row.share), counted(row.texts, "text")],
    ].filter(Boolean),
  });
  return {
    title: "Most common topics",
    lead: rows.length < all.length ? `The ${rows.length} largest of ${counted(all.length, "topic")}.` : "",
    caption: [...findings.notes.base, ...findings.notes.common],
    plotted: `Share of ${counted(first.base, "text")}`,
    columns: isAudited ? [["Corrected", INTERVAL], ["As filed"]] : [["Share"]],
    blocks: drawn([{ rows }], draw),
    height: ROW,
    inAll: all.length,
    headline: rows.length > 0 && {
      ...named(tree, first),
      tone: "common",
      kind: "Most common",
      figure: percent(shareOf(first)),
      text: `of ${counted(first.base, "text")}${isAudited ? ` (95% interval: ${percent(first.low)} to ${percent(first.high)})` : ""}.${broadest}`,
    },
  };
}

export function changesPart(tree, { findings, trend }, comparison, whole) {
  const rows = findings.changes.filter((row) => row.comparison === comparison);
  if (!rows.length) return null;
  const isOverall = comparison === "overall";
  const blocks = blocksOf(
    tree,
    rows,
    { rising: "Rising", falling: "Falling" },
    "change",
    FIRST_CHANGES,
    whole,
  );
  const draw = (row) => ({
    ...named(tree, row),
    ...(!isOverall && { note: spelled(`${row.later}, against ${row.earlier}`) }),
    plot: changePlot(trend, row),
    isStepped: true,
    figures: [
      [exact(row.earlier_share), ofTexts(row.earlier_texts, row.earlier_base)],
      [exact(row.later_share), ofTexts(row.later_texts, row.later_base)],
      inPoints(row.change, row.low, row.high),
    ],
  });
  const [first] = ["rising", "falling"].flatMap((finding) => telling(tree, rows, finding, "change"));
  const [earlier, later] = [(first ?? rows[0]).earlier, (first ?? rows[0]).later].map(spelled);
  const spans = isOverall
    ? `Before: ${earlier}. After: ${later}.`
    : `The last few whole ${trend.every}s, against those before.`;
  const bars = `Bars are each ${trend.every}’s share, on the row’s own scale, and lines are the two shares compared.`;
  return {
    title: isOverall ? "Rising and falling topics" : "Rising and falling lately",
    lead: first ? spans : `${spans} No topic has changed by more than chance could explain.`,
    caption: [bars, faintBars(trend), ...findings.notes.changes, ...(findings.notes.periods ?? [])].map(
      spelled,
    ),
    plotted: spelled(`By ${trend.every}, ${trend.labels[0]} to ${trend.labels.at(-1)}`),
    columns: [["Before"], ["After"], ["Change", INTERVAL]],
    blocks: drawn(blocks, draw),
    height: TALL_ROW,
    inAll: rows.length,
    headline: first && {
      ...named(tree, first),
      kind: `${first.change > 0 ? "Rising" : "Falling"} most${isOverall ? "" : " lately"}`,
      figure: `${percent(first.earlier_share)} → ${percent(first.later_share)}`,
      text: `of the texts in ${earlier}, and then of those in ${later}.`,
    },
  };
}

export function driversPart(tree, { findings }, whole) {
  const { mean: column } = findings;
  const rows = findings.drivers.filter((row) => row.shift !== null && row.mean !== null);
  const { overall_mean: overall } = findings.drivers[0];
  const headings = { lower: `With a lower ${column}`, higher: `With a higher ${column}` };
  const blocks = blocksOf(tree, rows, headings, "shift", FIRST_DRIVERS, whole);
  const shown = blocks.flatMap((block) => block.rows);
  // A tiny topic's interval is very wide, and does not set the scale.
  const ends = [overall, ...shown.flatMap((row) => (row.finding ? [row.low, row.high] : [row.mean]))];
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const place = (value) => Math.min(Math.max(0.03 + (0.94 * (value - least)) / (most - least || 1), 0), 1);
  // Enough decimals for two figures of a shift a third as large as the largest.
  const greatest = largest(rows.map((row) => Math.abs(row.shift))) || 1;
  const digits = Math.min(Math.max(1 - Math.floor(Math.log10(greatest / 3)), 0), 6);
  const places = Math.abs(overall) < 10 ? Math.max(digits - 1, 2) : Math.max(digits - 1, 0);
  const fixed = (value) => signed(value, places).replace("+", "");
  const draw = (row) => ({
    ...named(tree, row),
    plot: dotPlot(...[row.mean, row.low, row.high, overall].map(place)),
    figures: [
      [number(row.texts)],
      [fixed(row.mean), `${fixed(row.low)} to ${fixed(row.high)}`],
      [signed(row.shift, digits), `${signed(row.shift_low, digits)} to ${signed(row.shift_high, digits)}`],
    ],
  });
  const [first] = ["lower", "higher"].flatMap((finding) => telling(tree, rows, finding, "shift"));
  const rest = first
    ? "“Without it” is how far that would move if a topic’s texts were left out. That is association, not cause."
    : "No topic differs from the rest by more than chance could explain.";
  return {
    title: `Mean ${column} by topic`,
    lead: `The overall mean is ${fixed(overall)}. ${rest}`,
    caption: findings.notes.drivers,
    plotted: `Mean, with a line at the overall ${fixed(overall)}`,
    columns: [["Texts"], ["Mean", INTERVAL], ["Without it", INTERVAL]],
    blocks: drawn(blocks, draw),
    height: ROW,
    inAll: rows.length,
    headline: first && {
      ...named(tree, first),
      kind: `Goes with ${first.finding} ${column}`,
      figure: fixed(first.mean),
      text: `is its mean. The overall ${fixed(overall)} would be ${fixed(first.mean_without)} without it.`,
    },
  };
}

export function differencesPart(tree, { findings }, { name: column, isPair }, whole) {
  const found = findings.differences.filter((row) => row.column === column);
  // Between two groups, what is less common in one is only what is more common in the other.
  const all = isPair ? found.filter((row) => row.finding === "more") : found;
  // What a group has less of is mostly an echo of what others have more of.
  const ranked = (rows) =>
    ["more", "less"].map((finding) => telling(tree, rows, finding, "difference")).find((some) => some.length);
  let blocks = Array.from(
    Map.groupBy(all, (row) => row.value),
    ([value, rows]) => ({
      heading: `${column}: ${value} (${counted(rows[0].base, "text")})`,
      rows: whole ? rows : ranked(rows).slice(0, FIRST_IN_GROUP),
      base: rows[0].base,
    }),
  );
  const standing = blocks.length;
  const larger = blocks.toSorted((a, b) => b.base - a.base).slice(0, whole ? Infinity : FIRST_GROUPS);
  blocks = blocks.filter((block) => larger.includes(block));
  const top = largest(blocks.flatMap(({ rows }) => rows.flatMap((row) => [row.share, row.rest_share])));
  const draw = (row) => ({
    ...named(tree, row),
    plot: pairPlot(row.share / top, row.rest_share / top),
    figures: [
      [exact(row.share), ofTexts(row.texts, row.base)],
      [exact(row.rest_share), ofTexts(row.rest_texts, row.rest_base)],
      inPoints(row.difference, row.low, row.high),
    ],
  });
  // The surest, since the largest gap is often a tiny group's.
  const sureness = (row) => (row.finding === "more" ? row.low : -1 - row.high);
  const [first] = blocks.flatMap(({ rows }) => ranked(rows)).sort((a, b) => sureness(b) - sureness(a));
  const cut =
    blocks.length < standing ? `These are the ${blocks.length} largest of ${standing} such groups.` : "";
  return {
    title: `What stands out by ${column}`,
    lead: first ? cut : "No topic differs between the groups by more than chance could explain.",
    caption: findings.notes.differences,
    plotted: "This group, and the others in grey",
    columns: [["This group"], ["The others"], ["Difference", INTERVAL]],
    blocks: drawn(blocks, draw),
    height: ROW,
    inAll: all.length,
    headline: first && {
      ...named(tree, first),
      kind: `Stands out by ${column}`,
      figure: percent(first.share),
      text: `of the texts where ${column} is ${first.value}, against ${percent(first.rest_share)} elsewhere.`,
    },
  };
}
