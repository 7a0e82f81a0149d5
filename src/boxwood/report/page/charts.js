// Small charts: a ranked list with bars, and a topic over time.

import { ROOT, data } from "./data.js";
import { html, picture, pressable, svg } from "./dom.js";
import { state, update } from "./state.js";
import { clipped, counted, label, largest, number, percent } from "./text.js";

export const BODY = { size: 13 };
export const AXIS = { size: 11 };
export const BY_ARROWS = "The arrow keys read each figure.";
/** A period with fewer texts than this has a share that is mostly chance. */
const THIN_PERIOD = 20;

/** A row is `{ name, value, figure }`, and may have `press`, `tip`, `colour`, `isMarked` and a `mark` to compare with. */
export function barList(title, rows, width, colour) {
  const [step, room] = [24, width - 52];
  const scale = room / (largest(rows.flatMap((row) => [row.value, row.mark ?? 0])) || 1);
  const bars = rows.map((row, position) => {
    const y = position * step;
    const spoken = `${row.name}, ${row.figure}`;
    const role = row.press ? pressable(spoken, row.press) : { role: "img", "aria-label": spoken };
    return svg(
      "g",
      {
        class: row.press ? "bar" : "bar step",
        "data-tip": row.tip,
        "data-key": `${title} ${row.name}`,
        ...role,
      },
      svg("rect", { class: "track", y, width, height: step - 3, rx: 4 }),
      svg("rect", {
        class: "tint",
        y,
        width: Math.max(row.value * scale, 0),
        height: step - 3,
        rx: 4,
        fill: row.colour ?? colour,
      }),
      row.mark > 0 &&
        svg("rect", { class: "mark", y: y + step - 5, width: row.mark * scale, height: 2, rx: 1 }),
      label(clipped(row.name, room - 12, BODY), 7, y + 15, { ...BODY, weight: row.isMarked && 700 }),
      label(row.figure, width - 2, y + 15, { size: 12 }, { class: "quiet", "text-anchor": "end" }),
    );
  });
  const tabindex = rows.some((row) => row.press) ? null : 0;
  return picture(width, rows.length * step, { role: "group", "aria-label": title, tabindex }, bars);
}

/**
 * A topic's value in each period, as a share of the period's texts or as a number, with the top of its scale.
 * A period that is only partly covered, or whose share rests on few texts, is faint and does not set the scale.
 */
export function series({ labels, partial, counts: all }, id, asShares) {
  const [counts, totals] = [all[id] ?? labels.map(() => 0), all[ROOT]];
  const values = asShares ? counts.map((count, i) => count / totals[i]) : counts;
  const few = Math.min(THIN_PERIOD, largest(totals) / 4);
  const isFaint = totals.map((total, i) => partial[i] || (asShares && total < few));
  const firm = values.map((value, i) => (isFaint[i] ? 0 : value));
  const scaled = largest(firm) ? firm : values;
  const tips = labels.map(
    (name, i) =>
      `${name}${partial[i] ? " (partly covered)" : ""}\n` +
      (id === ROOT
        ? counted(totals[i], "text")
        : `${percent(counts[i] / totals[i])}: ${number(counts[i])} of ${counted(totals[i], "text")}`),
  );
  return { values, isFaint, tips, top: largest(scaled), peakAt: labels[scaled.indexOf(largest(scaled))] };
}

/** A topic's bar for each period, within an area. Also gives its peak in words. */
export function periodBars(id, { x, y, width, height }) {
  const { tree, shares } = state;
  const { places, partial } = data.trend;
  const asShares = shares && id !== ROOT;
  const { values, isFaint, tips, top, peakAt } = series(data.trend, id, asShares);
  const step = width / (places.at(-1) + 1);
  const bars = values.map((value, i) => {
    const tall = height * Math.min(value / top || 0, 1);
    const column = { x: x + places[i] * step, width: Math.max(step - Math.min(step / 5, 3), 1) };
    return svg(
      "g",
      { class: "period step", "data-tip": tips[i] },
      svg("rect", { class: "track", ...column, y, height }),
      svg("rect", {
        class: partial[i] ? "partial" : isFaint[i] && "thin",
        ...column,
        y: y + height - tall,
        height: tall,
        rx: 1.5,
        fill: tree.colour(id),
      }),
    );
  });
  const peak = top ? `${asShares ? percent(top) : number(top)} in ${peakAt}` : "none";
  return { bars: [svg("rect", { class: "rule", x, y: y + height, width, height: 1 }), bars], peak };
}

/** As many of the periods' names as fit along a width. */
export function periodAxis(x, y, width) {
  const { labels, places } = data.trend;
  const step = width / (places.at(-1) + 1);
  const room = labels[0].length * 6.5;
  let free = x;
  return labels.map((text, i) => {
    const left = Math.max(x + (places[i] + 0.5) * step - room / 2, x);
    if (left < free || left + room > x + width + 2) return null;
    free = left + room + 22;
    return label(text, left + room / 2, y, AXIS, { class: "quiet", "text-anchor": "middle" });
  });
}

/** What the faint bars of a trend mean. */
export const faintBars = ({ every, partial }) =>
  `Pale bars rest on few texts${partial.includes(true) ? `, and dashed ones on part of a ${every}` : ""}.`;

export function trendChart(id, width) {
  const { bars, peak } = periodBars(id, { x: 0, y: 20, width, height: 76 });
  const heading = label(`Peak: ${peak}`, 0, 11, AXIS, { class: "quiet" });
  return picture(
    width,
    116,
    { role: "group", tabindex: 0, "aria-label": `Over time. The peak is ${peak}. ${BY_ARROWS}` },
    heading,
    bars,
    periodAxis(0, 112, width),
  );
}

/** A row of buttons, of which one is down. */
export const segments = (key, choices, chosen, choose) =>
  choices.map((name) =>
    html(
      "button",
      { "aria-pressed": String(name === chosen), "data-key": `${key} ${name}`, onclick: () => choose(name) },
      name,
    ),
  );

export const measureSwitch = (key) =>
  html(
    "div",
    { class: "segments small", role: "group", "aria-label": "Measure" },
    segments(key, ["Share", "Texts"], state.shares ? "Share" : "Texts", (name) =>
      update({ shares: name === "Share" }),
    ),
  );
