// The header, and which screen is on show.

import { byId, fill, html, switchTheme } from "../report/dom.js";
import { explore } from "../report/explorer.js";
import { state, update } from "../report/state.js";
import { counted } from "../report/text.js";
import * as check from "./check.js";
import { button } from "./controls.js";
import { actions, onEditKey } from "./edits.js";
import * as findings from "./findings.js";
import * as finish from "./finish.js";
import * as label from "./label.js";
import { clearToasts } from "./notices.js";
import { call, finished, job, status, statuses, watch } from "./server.js";
import * as start from "./start.js";
import { forgetList, texts } from "./texts.js";
import { loadTree, shown, trees } from "./tree.js";

const topics = {
  async enter() {
    forgetList();
    await loadTree();
    update();
    const row = byId("outline").querySelector("[tabindex='0']");
    (row?.checkVisibility() ? row : texts.querySelector("input")).focus({ preventScroll: true });
  },
};
/** While work that this tab did not start is being opened. If that stops short, the user is told why. */
const waiting = {
  async enter() {
    const screen = fill(byId("waiting-screen"), html("div", { class: "sheet progress-place" }));
    try {
      if (status.job) await finished(status.job.id);
      else if (!status.isReady) await job("resume");
    } catch (error) {
      if (status.version && !status.isReady)
        fill(screen, html("div", { class: "sheet" }, button("Open my work", waiting.enter)));
      throw error;
    }
  },
};
const SCREENS = { waiting, start, topics, label, check, findings, finish };
let current = null;

function route() {
  const asked = location.hash.slice(1);
  const isStarting = !status.version && (!status.job || current === "start");
  const wanted = Object.hasOwn(SCREENS, asked) && asked !== "waiting" ? asked : "topics";
  const name = isStarting ? "start" : state.tree ? wanted : "waiting";
  if (name === current) return;
  current = name;
  for (const other of Object.keys(SCREENS)) byId(`${other}-screen`).hidden = other !== name;
  for (const tab of byId("tabs").children) tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  byId("tabs").hidden = !state.tree;
  byId("search").hidden = name !== "topics";
  SCREENS[name].enter();
}

let isLoading = false;
statuses.addEventListener("status", () => {
  const { rows, labelled, version } = status;
  const facts = [
    rows && counted(rows, "text"),
    version && counted(status.topics, "topic"),
    labelled && counted(labelled, "label"),
  ];
  fill(byId("summary"), facts.filter(Boolean).join(" · "));
  for (const box of document.querySelectorAll("input.several")) box.checked = status.multi;
  // Sizes matter on one screen only, and the others must not be slowed by drawing them.
  const isStale = version !== shown.version || (current === "topics" && status.revision !== shown.revision);
  if (status.isReady && isStale && !isLoading) {
    isLoading = true;
    loadTree().finally(() => (isLoading = false));
  }
  route();
});

trees.addEventListener("tree", () => {
  if (!state.tree)
    explore(byId("topics-screen"), shown.data, { search: byId("search"), actions, views: { Texts: texts } });
  route();
});

addEventListener("hashchange", route);
byId("tabs").onclick = clearToasts;
addEventListener("keydown", (event) => current === "topics" && onEditKey(event));
document.addEventListener("visibilitychange", () => document.hidden || call("status"));

document.documentElement.style.colorScheme = localStorage.theme ?? "";
byId("theme").onclick = () => {
  switchTheme();
  localStorage.theme = document.documentElement.style.colorScheme;
};
watch();
