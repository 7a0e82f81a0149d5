// The large picture, with the trail of the zoom and the choice of pictures above it.

import { measureSwitch, segments } from "./charts.js";
import { MOST_COLUMNS, crossTable, trends } from "./compare.js";
import { data } from "./data.js";
import { byId, fill, html, words } from "./dom.js";
import { saveButton } from "./download.js";
import { termMap } from "./map.js";
import { select, state, update } from "./state.js";
import { treemap } from "./treemap.js";

/** Each picture's name, what draws it in a width and a height, and its caption. */
function pictures() {
  const found = new Map([
    ["Tree", [treemap, "Area follows the number of texts. Choose a group to zoom in."]],
    ["Map", [termMap, "Stars are topics and dots are terms, by t-SNE. Neighbours are alike; long distances mean little."]],
  ]);
  if (data.trend)
    found.set("Trends", [
      trends,
      `A share is of all texts in that ${data.trend.every}. A row has its own scale. Pale bars rest on few texts.`,
    ]);
  for (const split of data.splits) {
    const cut = split.labels.length > MOST_COLUMNS ? " Only the values that are commonest here are shown." : "";
    found.set(`By ${split.name}`, [
      crossTable.bind(null, split),
      `Of the texts in each column, the share in each topic.${cut}`,
    ]);
  }
  return found;
}

export function drawStage(frame) {
  const PICTURES = pictures();
  // As in layout.css: on a narrower screen the outline takes turns with the pictures.
  const names = [...(frame.clientWidth >= 1120 ? [] : ["Outline"]), ...PICTURES.keys()];
  const view = names.includes(state.view) ? state.view : "Tree";
  frame.dataset.view = view;
  fill(
    byId("views"),
    segments("view", names, view, (name) => update({ view: name })),
  );
  fill(byId("trail"), state.tree.lineage(state.branch).map(crumb));
  if (view === "Outline") return;
  const [draw, caption] = PICTURES.get(view);
  const holder = byId("picture");
  fill(
    byId("caption"),
    html("span", {}, caption),
    view === "Trends" && measureSwitch("stage"),
    saveButton(view, holder),
  );
  fill(holder, draw(holder.clientWidth, holder.clientHeight));
}

function crumb({ id, name }) {
  const attributes = {
    "aria-current": id === state.branch && "location",
    "data-key": `crumb ${id}`,
    onclick: () => select(id),
  };
  return html("button", attributes, words(name));
}
