// The header, and which screen is on show.

import { byId, fill, html, switchTheme } from "../report/dom.js";
import { explore } from "../report/explorer.js";
import { select, state, update, updates } from "../report/state.js";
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
    (row?.checkVisibility() ? row : byId("views").querySelector("[aria-pressed=true]")).focus({
      preventScroll: true,
    });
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
  const asked = location.hash.slice(1) || status.page.screen;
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
  remember();
}

let remembering;
/** The next run has another address, so what the browser could store would not reach it. */
function remember() {
  clearTimeout(remembering);
  if (!state.tree || current === "start") return;
  const page = { screen: current, topic: state.selected, theme: document.documentElement.style.colorScheme };
  const isNew = Object.keys(page).some((name) => page[name] !== status.page[name]);
  if (isNew) remembering = setTimeout(() => call("remember", page).catch(() => {}), 500);
}

function onKey(event) {
  const step = { "[": -1, "]": 1 }[event.key];
  const tabs = [...byId("tabs").children];
  if (step && state.tree && !event.metaKey && !event.target.closest("[type=search], textarea, dialog"))
    tabs[tabs.findIndex((tab) => tab.ariaCurrent) + step]?.click();
  else if (current === "topics") onEditKey(event);
}

let isLoading = false;
statuses.addEventListener("status", ({ detail: before }) => {
  if (!before.serial) document.documentElement.style.colorScheme = status.page.theme ?? "";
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
  if (!state.tree) {
    explore(byId("topics-screen"), shown.data, { search: byId("search"), actions, views: { Texts: texts } });
    if (state.tree.get(status.page.topic)) select(status.page.topic);
    updates.addEventListener("update", remember);
  }
  route();
});

addEventListener("hashchange", route);
byId("tabs").onclick = clearToasts;
addEventListener("keydown", onKey);
document.addEventListener("visibilitychange", () => document.hidden || call("status"));

byId("theme").onclick = () => {
  switchTheme();
  remember();
};
watch();
