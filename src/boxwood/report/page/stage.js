// The large picture, with the trail of the zoom and the choice of pictures above it.

import { faintBars, measureSwitch, segments } from "./charts.js";
import { crossTable, trends } from "./compare.js";
import { ROOT, data } from "./data.js";
import { byId, fill, html, words } from "./dom.js";
import { saveButtons } from "./download.js";
import { termMap } from "./map.js";
import { select, state, update } from "./state.js";
import { number } from "./text.js";
import { treemap } from "./treemap.js";

/** Each picture's name, what draws it in a width and a height, its title and its caption. */
function pictures() {
  const { tree, branch, shares } = state;
  const topics = branch === ROOT ? "Topics" : `Subtopics of ${tree.get(branch).name}`;
  const size = number(tree.size(branch));
  const found = new Map([
    ["Tree", [treemap, `${topics} by size`, `Area follows the number of texts: ${size} in all.`]],
    [
      "Map",
      [
        termMap,
        `${topics} and their terms`,
        "Stars are topics and dots are terms, by t-SNE. Neighbours are alike; long distances mean little.",
      ],
    ],
  ]);
  if (data.trend) {
    const { every } = data.trend;
    const measure = shares ? `the share of all that ${every}’s texts` : `a number of texts`;
    const caption = [`A bar is ${measure}, and each row has its own scale.`, faintBars(data.trend)];
    const notes = data.findings.notes.periods ?? [];
    found.set("Trends", [trends, `${topics} by ${every}`, [...caption, ...notes].join(" ")]);
  }
  for (const split of data.splits) {
    found.set(`By ${split.name}`, [
      crossTable.bind(null, split),
      `${topics} by ${split.name}`,
      `A figure is a share of its column: of all texts with that ${split.name}, how many are in the topic.`,
    ]);
  }
  return found;
}

/** `views` are the host's own: an element for each name. */
export function drawStage(frame, views) {
  const PICTURES = pictures();
  // As in layout.css: on a narrower screen the outline takes turns with the pictures.
  const names = [
    ...Object.keys(views),
    ...(frame.clientWidth >= 1120 ? [] : ["Outline"]),
    ...PICTURES.keys(),
  ];
  const view = names.includes(state.view) ? state.view : (Object.keys(views)[0] ?? "Tree");
  for (const [name, element] of Object.entries(views)) element.hidden = name !== view;
  byId("stage").hidden = !PICTURES.has(view);
  frame.dataset.view = view;
  fill(
    byId("views"),
    segments("view", names, view, (name) => update({ view: name })),
  );
  fill(byId("trail"), state.tree.lineage(state.branch).map(crumb));
  if (!PICTURES.has(view)) return;
  const [draw, title, caption] = PICTURES.get(view);
  const holder = byId("picture");
  fill(
    byId("caption"),
    html("span", {}, caption, view === "Tree" && " Choose a group to zoom in."),
    view === "Trends" && measureSwitch("stage"),
    saveButtons(view, () => ({ drawn: holder.querySelector("svg"), title, caption })),
  );
  fill(holder, draw(holder.clientWidth, holder.clientHeight));
  holder.onscroll = () => {
    holder.style.setProperty("--left", `${holder.scrollLeft}px`);
    holder.style.setProperty("--top", `${holder.scrollTop}px`);
  };
  holder.onscroll();
}

function crumb({ id, name }) {
  const attributes = {
    "aria-current": id === state.branch && "location",
    "data-key": `crumb ${id}`,
    onclick: () => select(id),
  };
  return html("button", attributes, words(name));
}
