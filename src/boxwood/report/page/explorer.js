// The outline, the pictures and the panel, in any element of any page. They are drawn whenever the state changes.

import { ROOT } from "./data.js";
import { byId, fill, html, speak } from "./dom.js";
import { drawOutline, searchFor } from "./outline.js";
import { drawPanel } from "./panel.js";
import { drawStage } from "./stage.js";
import { load, select, state, update, updates } from "./state.js";
import { hideTip } from "./tips.js";

const REGIONS = "#outline, #panel, #stage, #bar";
let [lastSelected, lastQuery] = [ROOT, ""];

/**
 * Fills `host`, which needs a height, with the explorer. A page has one. `load` gives it new data.
 * `search` is an input that searches it, and `actions(topic)` gives elements to go under a topic's heading.
 * `views` are further views that come first, as an element for each name. They are shown and hidden, never redrawn.
 */
export function explore(host, data, { search, actions, views = {} } = {}) {
  for (const view of Object.values(views)) view.classList.add("own-view");
  const sideHead = [html("span", { id: "found" }), html("button", { id: "fold", class: "link" })];
  const frame = html(
    "div",
    { class: "explorer" },
    html(
      "section",
      { id: "bar", "aria-label": "View" },
      html("nav", { id: "trail", "aria-label": "Zoom" }),
      html("div", { id: "views", class: "segments", role: "group", "aria-label": "Views" }),
    ),
    html(
      "nav",
      { id: "side", "aria-label": "Outline" },
      html("div", { class: "side-head" }, sideHead),
      html("div", { id: "outline", role: "tree", "aria-label": "Topics" }),
    ),
    html("figure", { id: "stage" }, html("div", { id: "picture" }), html("figcaption", { id: "caption" })),
    Object.values(views),
    html("section", { id: "panel", "aria-label": "Chosen topic" }),
  );
  fill(host, frame).classList.add("explorer-host");
  const draw = () => drawExplorer(frame, search, actions, views);
  updates.addEventListener("update", draw);
  load(data);
  let size = `${host.clientWidth} ${innerHeight}`;
  // A host that is hidden, such as a notebook's closed cell, is drawn when it is shown.
  const resized = () => size !== (size = `${host.clientWidth} ${innerHeight}`) && draw();
  new ResizeObserver(() => requestAnimationFrame(resized)).observe(host);
  addEventListener("keydown", (event) => onKey(event, frame, search));
  if (search) connect(search, frame);
}

function drawExplorer(frame, search, actions, views) {
  if (frame.clientWidth < 160) return;
  const focused = document.activeElement;
  const region = focused.closest(REGIONS);
  if (search && search.value !== state.query) search.value = state.query;
  drawStage(frame, views);
  drawOutline();
  drawPanel(actions);
  hideTip();
  if (region && !focused.isConnected) refocus(region, focused.dataset.key ?? "row");
  // On a phone the panel lies under the picture, so what is chosen far down it would change out of sight.
  const isStacked = frame.clientWidth < 720 && region === byId("panel");
  if (isStacked && state.query && state.query !== lastQuery) byId("bar").scrollIntoView();
  else if (isStacked && state.selected !== lastSelected) byId("panel").scrollIntoView();
  if (state.selected !== lastSelected) {
    byId("panel").scrollTop = 0;
    reveal(byId("outline").querySelector("[aria-selected=true]"));
    // A row of the outline speaks for itself, by taking the focus.
    if (region !== byId("outline")) speak(`Showing ${state.tree.path(state.selected)}.`);
  }
  [lastSelected, lastQuery] = [state.selected, state.query];
}

/** Drawing replaces what had the focus. Its successor has the same key, or else the region's first stop will do. */
function refocus(region, key) {
  const successor = [...region.querySelectorAll("[data-key]")].find((element) => element.dataset.key === key);
  (successor ?? region.querySelector("h2, [tabindex='0'], button"))?.focus({ preventScroll: true });
}

/** Scrolls the outline alone, where `scrollIntoView` would move a notebook too. */
function reveal(row) {
  if (!row) return;
  const list = byId("outline");
  const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest + 8), row.offsetTop - 8);
}

function onKey(event, frame, search) {
  const isTyping = event.target !== search && event.target.closest("input, textarea, select, dialog");
  if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape" && frame.checkVisibility()) {
    if (state.query) update({ query: "" });
    else select(state.tree.get(state.branch).parent ?? ROOT);
  } else if (event.key === "/" && search?.checkVisibility() && event.target !== search) search.select();
  else return;
  event.preventDefault();
}

function connect(search, frame) {
  search.oninput = () => {
    searchFor(search.value);
    speak(state.matches && byId("found").textContent);
  };
  search.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing && state.matches?.size) select([...state.matches.keys()][0]);
    if (key === "ArrowDown") frame.querySelector("#outline [tabindex='0']").focus();
  };
}
