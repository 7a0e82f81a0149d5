// Draws the page whenever its state changes, and wires up the header and the keys.

import { ROOT } from "./data.js";
import { announce, byId, fill, html, showTip, speak } from "./dom.js";
import { save } from "./download.js";
import { MINING, outlineOf } from "./edits.js";
import { drawOutline } from "./outline.js";
import { drawPanel } from "./panel.js";
import { drawStage, hasSide } from "./stage.js";
import { redo, select, state, undo, update, updates } from "./state.js";
import { counted, largest } from "./text.js";

let lastSelected = ROOT;

function drawPage() {
  // A notebook's hidden cell has no room for a picture. Showing it brings a resize.
  if (innerWidth < 160) return;
  const focused = document.activeElement;
  const region = focused.closest("#outline, #panel, #stage, #bar");
  drawHeader();
  drawStage();
  drawOutline();
  drawPanel();
  byId("tip").hidden = true;
  if (region && !focused.isConnected) refocus(region, focused.dataset.key ?? "row");
  if (state.selected !== lastSelected) {
    byId("panel").scrollTop = 0;
    reveal(byId("outline").querySelector("[aria-selected=true]"));
    // A row of the outline speaks for itself, by taking the focus.
    if (region !== byId("outline")) speak(`Showing ${state.tree.path(state.selected)}.`);
  }
  lastSelected = state.selected;
}

function drawHeader() {
  const { tree, past, future, query, downloaded } = state;
  const levels = largest(tree.topics.map(({ id }) => tree.level(id)));
  fill(
    byId("summary"),
    `${tree.sizeInWords(ROOT)} · ${counted(tree.topics.length - 1, "topic")} · ${counted(levels, "level")}`,
  );
  byId("undo").disabled = !past.length;
  byId("redo").disabled = !future.length;
  byId("download").classList.toggle("primary", tree !== downloaded);
  if (byId("search").value !== query) byId("search").value = query;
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

function onKey(event) {
  if (byId("dialog").open || event.target.matches("input")) return;
  const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.key.toLowerCase()}`;
  const action = {
    "/": () => byId("search").select(),
    escape: () => (state.query ? update({ query: "" }) : select(state.tree.get(state.branch).parent ?? ROOT)),
    "Ctrl+z": event.shiftKey ? redo : undo,
    "Ctrl+y": redo,
  }[key];
  if (!action) return;
  event.preventDefault();
  action();
}

byId("search").oninput = ({ target }) => {
  update({ query: target.value, view: hasSide.matches ? state.view : "Outline" });
  speak(state.matches && byId("found").textContent);
};
byId("search").onkeydown = ({ key, isComposing }) => {
  if (key === "Enter" && !isComposing && state.matches?.size) select([...state.matches.keys()][0]);
  if (key === "ArrowDown") byId("outline").querySelector("[tabindex='0']").focus();
};
byId("undo").onclick = undo;
byId("redo").onclick = redo;
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};
byId("download").onclick = () => {
  save("outline.txt", "text/plain", outlineOf(state.tree));
  update({ downloaded: state.tree });
  announce("To file the texts in it: ", html("code", {}, MINING));
};

addEventListener("keydown", onKey);
addEventListener("pointermove", showTip);
addEventListener("resize", drawPage);
addEventListener("beforeunload", (event) => state.tree !== state.downloaded && event.preventDefault());
updates.addEventListener("update", drawPage);
drawPage();
