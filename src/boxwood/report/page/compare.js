// The topics of a branch side by side: over time, or across a column's values.

import { AXIS, BODY, periodAxis, periodBars } from "./charts.js";
import { ROOT } from "./data.js";
import { picture, pressable, svg } from "./dom.js";
import { select, state } from "./state.js";
import { clipped, counted, label, largest, number, percent, widthOf, wrapped } from "./text.js";

export function trends(width, height) {
  const left = Math.min(width * 0.36, 200);
  const [rows, bottom] = topicRows(24, height, left, width, 46, (id, y, tall) => {
    const { bars, peak } = periodBars(id, { x: left, y: y + 6, width: width - left - 6, height: tall - 12 });
    return { shapes: bars, note: `Peak: ${peak}` };
  });
  return picture(
    width,
    bottom,
    { role: "group", "aria-label": "Topics over time" },
    rows,
    headings(width, 24, left, periodAxis(left, 14, width - left - 6)),
  );
}

/** Each cell is the share of a value's texts that lie in a topic. */
export function crossTable(split, available, height) {
  const { tree, branch } = state;
  const left = Math.min(available * 0.36, 200);
  const names = split.labels;
  const step = Math.min(Math.max(Math.floor((available - left) / names.length), 34), 130);
  const width = left + step * names.length;
  const countsOf = (id) => tree.counts(id, split);
  const totals = countsOf(ROOT);
  const sharesOf = (id) => countsOf(id).map((count, i) => count / totals[i]);
  const top = largest(tree.children(branch).flatMap(({ id }) => sharesOf(id))) || 1;
  // A narrow column has room for whole percents only.
  const figure = (share) =>
    step < 44 ? share >= 0.005 && `${Math.round(100 * share)}%` : share > 0 && percent(share);
  const centred = { "text-anchor": "middle" };
  const isSlanted = names.some((name) => widthOf(name, AXIS) > step - 4);
  const longest = Math.min(largest(names.map((name) => widthOf(name, AXIS))), left * 1.2);
  const head = isSlanted ? Math.ceil(longest * 0.65) + 22 : 24;
  const heads = names.map((name, i) => {
    const [x, y] = [left + (i + 0.5) * step, head - 8];
    const placing = isSlanted ? { transform: `rotate(-40 ${x} ${y})` } : centred;
    return label(clipped(name, longest, AXIS), x, y, AXIS, { class: "quiet", ...placing });
  });
  const [rows, bottom] = topicRows(head, height, left, width, 34, (id, y, tall) => {
    const [counts, shares] = [countsOf(id), sharesOf(id)];
    const shapes = shares.map((share, i) =>
      svg(
        "g",
        {
          class: "step",
          "data-tip": `${names[i]}\n${percent(share)}: ${number(counts[i])} of ${counted(totals[i], "text")}`,
        },
        svg("rect", {
          x: left + i * step,
          y: y + 1,
          width: step - 2,
          height: tall - 2,
          rx: 4,
          fill: tree.colour(branch),
          "fill-opacity": 0.05 + (0.6 * share) / top,
        }),
        figure(share) &&
          label(
            figure(share),
            left + (i + 0.5) * step - 1,
            y + tall / 2 + 4,
            { size: step < 44 ? 10 : 12 },
            centred,
          ),
      ),
    );
    return { shapes, spoken: shares.map((share, i) => `${names[i]} ${percent(share)}`).join(", ") };
  });
  const name = { role: "group", "aria-label": `Topics by ${split.name}` };
  const whole = width + (isSlanted ? Math.max(0.77 * longest - step / 2, 0) : 0);
  return picture(whole, bottom, name, rows, headings(whole, head, left, heads));
}

/** The columns' names, which stay in view as the picture scrolls down. They pass behind its corner. */
const headings = (width, height, corner, names) =>
  svg(
    "g",
    { class: "stays-up" },
    svg("rect", { class: "paper", width, height }),
    names,
    svg("rect", { class: "paper stays-left", width: corner, height }),
  );

/** A row for each child of the branch, with its name at the left. Also gives where the last one ends. */
function topicRows(top, height, left, width, least, draw) {
  const { tree, branch, selected, matches } = state;
  const topics = tree.children(branch);
  const tall = Math.floor(Math.min(Math.max((height - top) / topics.length, least), 2.5 * least));
  const font = { ...BODY, weight: 600 };
  const rows = topics.map(({ id, name }, position) => {
    const y = top + position * tall;
    const { shapes, note, spoken = note } = draw(id, y, tall);
    const lines = wrapped(name, left - 16, tall >= (note ? 56 : 34) ? 2 : 1, font);
    const first = y + tall / 2 + 12 - 7.5 * (lines.length + Boolean(note));
    const isFaint = matches && !tree.subtree(id).some((below) => matches.has(below.id));
    return svg(
      "g",
      {
        class: `row${id === selected ? " chosen" : ""}${isFaint ? " dimmed" : ""}`,
        "data-key": `row ${id}`,
        ...pressable(`${name}. ${spoken}`, () => select(id)),
      },
      svg("rect", { class: "track", y, width, height: tall, rx: 6 }),
      shapes,
      svg(
        "g",
        { class: "stays-left" },
        svg("rect", { class: "paper", y, width: left - 2, height: tall }),
        svg("rect", { class: "track", y, width: left - 2, height: tall, rx: 6 }),
        lines.map((line, i) => label(line, 8, first + 15 * i, font)),
        note && label(clipped(note, left - 16, AXIS), 8, first + 15 * lines.length, AXIS, { class: "quiet" }),
      ),
    );
  });
  return [rows, top + topics.length * tall];
}
