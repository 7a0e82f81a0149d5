// The small plot in a ranking's row. Each gives a function of `at`, which turns a fraction into a length.

import { series } from "./charts.js";
import { svg } from "./dom.js";

export const [ROW, TALL_ROW] = [22, 40];

const across = (at, from, to, y, attributes) =>
  svg("line", { x1: at(from), x2: at(to), y1: y, y2: y, ...attributes });
const upright = (at, x, y1, y2, attributes) => svg("line", { x1: at(x), x2: at(x), y1, y2, ...attributes });

/** A bar, and its interval if it has one. All are fractions of the width. */
export const barPlot = (value, low, high) => (at) => [
  svg("rect", { class: "toned bar", y: 3, width: at(value), height: ROW - 6, rx: 3 }),
  high > 0 && [
    across(at, low, high, ROW / 2, { class: "whisker" }),
    [low, high].map((end) => upright(at, end, ROW / 2 - 4, ROW / 2 + 4, { class: "whisker" })),
  ],
];

/** A group's bar above that of the other groups. */
export const pairPlot = (value, others) => (at) => [
  svg("rect", { class: "toned", y: 1, width: at(value), height: 12, rx: 2 }),
  svg("rect", { class: "plain", y: 15, width: at(others), height: 6, rx: 2 }),
];

/** A dot with its interval, and a line at what it is compared with. */
export const dotPlot = (value, low, high, overall) => (at) => [
  across(at, 0, 1, ROW / 2, { class: "axis" }),
  upright(at, overall, -2, ROW + 2, { class: "whisker" }),
  across(at, low, high, ROW / 2, { class: "interval" }),
  svg("circle", { class: "toned", cx: at(value), cy: ROW / 2, r: 5 }),
];

/** A topic's share of each period, with a line at its share over each of the two spans that are compared. */
export function changePlot(trend, { topic_id, earlier, later, earlier_share, later_share }) {
  const { labels, places, partial } = trend;
  const { values, isFaint, tips, top } = series(trend, topic_id, true);
  const step = 1 / (places.at(-1) + 1);
  const tall = (share) =>
    (TALL_ROW - 2) * Math.min(share / Math.max(top, earlier_share, later_share) || 0, 1);
  const ends = (span) => [0, -1].map((end) => labels.indexOf(span.split(" to ").at(end)));
  const isLater = (i) => ends(later)[0] <= i && i <= ends(later)[1];
  return (at) => [
    values.map((value, i) => {
      const column = { x: at((places[i] + 0.1) * step), width: at(0.8 * step) };
      const look = `${isLater(i) ? "toned bar" : "plain"} ${partial[i] ? "partial" : isFaint[i] ? "thin" : ""}`;
      return svg(
        "g",
        { class: "period step", "data-tip": tips[i] },
        svg("rect", { class: "track", ...column, height: TALL_ROW }),
        svg("rect", { class: look, ...column, y: TALL_ROW - 1 - tall(value), height: tall(value) }),
      );
    }),
    across(at, 0, 1, TALL_ROW - 0.5, { class: "axis" }),
    [
      [earlier, earlier_share],
      [later, later_share],
    ].map(([span, share]) => {
      const [first, last] = ends(span).map((end) => places[end]);
      return across(at, first * step, (last + 1) * step, TALL_ROW - 1 - tall(share), { class: "whisker" });
    }),
  ];
}
