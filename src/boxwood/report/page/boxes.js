// Figure 8 of the BoxTM paper: boxes drawn a dimension at a time, each side as an upright bar.

import { AXIS } from "./charts.js";
import { picture, svg } from "./dom.js";
import { intersection, shareWithin, unrelatedTo } from "./geometry.js";
import { state } from "./state.js";
import { clipped, label, percent } from "./text.js";

const [YELLOW, BLUE, PURPLE] = ["#f0c24f", "#4b86d6", "#9a66d2"];
const PLOT = { top: 36, height: 96 };

/** (a) The topic's box inside its parent's. (b) That overlap beside its overlap with an unrelated topic. */
export function boxChart(id, width) {
  const child = state.tree.get(id);
  const [parent, other] = [state.tree.get(child.parent), unrelatedTo(state.tree, id)];
  const within = ({ box, name }) => `${percent(shareWithin(child.box, box))} of its volume lies in ${name}`;
  const overlap = (topic, colour) => ({
    box: intersection(child.box, topic.box),
    key: within(topic),
    colour,
  });
  const nested = [
    { box: parent.box, key: `Parent: ${parent.name}`, colour: YELLOW },
    { box: child.box, key: `This topic: ${child.name}`, colour: BLUE },
  ];
  const pairs = other ? [nested, [overlap(parent, YELLOW), overlap(other, PURPLE)]] : [nested];
  const axis = brokenAxis(pairs.flat().flatMap(({ box }) => box));
  const tall = PLOT.top + PLOT.height + 14;
  const plots = pairs.map((pair, i) =>
    svg("g", { transform: `translate(0 ${i * tall})` }, boxPair(pair, axis, width)),
  );
  const spoken = `This topic’s box. ${[parent, other].filter(Boolean).map(within).join(". ")}.`;
  return picture(width, pairs.length * tall - 12, { role: "img", "aria-label": spoken }, plots);
}

/** Boxes differ at their ends, so a middle that every side covers is cut out. */
function brokenAxis(sides) {
  const [lows, highs] = [sides.map(([low]) => low), sides.map(([, high]) => high)];
  const [bottom, top] = [Math.min(...lows), Math.max(...highs)];
  const cut = 0.8 * Math.max(Math.min(...highs) - Math.max(...lows), 0);
  const middle = (Math.min(...highs) + Math.max(...lows)) / 2;
  const scale = PLOT.height / (top - bottom - cut || 1);
  const heightOf = (value) => PLOT.top + (top - value - (value < middle ? cut : 0)) * scale;
  return { heightOf, gap: cut > 0 && heightOf(middle + cut / 2) };
}

function boxPair(pair, { heightOf, gap }, width) {
  const layers = pair.map(({ box, colour, key }, layer) => {
    const step = width / box.length;
    const sides = box.map(([low, high], i) =>
      high > low ? `M${i * step},${heightOf(high)}h${step}V${heightOf(low)}h${-step}z` : "",
    );
    return [
      svg("path", { d: sides.join(""), fill: colour }),
      svg("rect", { y: 16 * layer + 2, width: 9, height: 9, rx: 2, fill: colour }),
      label(clipped(key, width - 16, AXIS), 15, 16 * layer + 10.5, AXIS),
    ];
  });
  return [
    svg("rect", { class: "ground", y: PLOT.top, width, height: PLOT.height }),
    layers,
    gap && svg("path", { class: "break", d: `M0,${gap}h${width}` }),
  ];
}
