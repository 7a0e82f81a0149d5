// The page that `boxwood report` writes: a header, and below it the findings or the explorer.

import { ROOT } from "./data.js";
import { byId, fill, switchTheme } from "./dom.js";
import { explore } from "./explorer.js";
import { showFindings } from "./findings.js";
import { keepHistory } from "./history.js";
import { select, state } from "./state.js";
import { counted, largest } from "./text.js";

const given = JSON.parse(byId("data").textContent);
const TABS = given.findings ? ["findings", "explorer"] : ["explorer"];

function showTab(name) {
  const tab = TABS.includes(name) ? name : TABS[0];
  document.body.dataset.tab = tab;
  for (const button of byId("tabs").children) button.ariaPressed = String(button.value === tab);
}

showTab(null);
explore(byId("explorer"), given, { search: byId("search") });
const record = keepHistory({ current: () => document.body.dataset.tab, show: showTab });

function onTopic(id) {
  showTab("explorer");
  select(id);
  byId("topic-name").focus();
}

if (given.findings) showFindings(byId("findings"), given, { onTopic });
byId("tabs").hidden = byId("print").hidden = !given.findings;
for (const button of byId("tabs").children) {
  button.onclick = () => {
    showTab(button.value);
    record();
  };
}
// A search is answered by the explorer, which must be showing before it draws.
byId("search").addEventListener("input", () => showTab("explorer"), { capture: true });

const depth = largest(state.tree.topics.map(({ id }) => state.tree.level(id)));
fill(
  byId("summary"),
  `${state.tree.sizeInWords(ROOT)} · ${counted(state.tree.topics.length - 1, "topic")}`,
  depth > 1 && ` · ${depth} levels`,
);
byId("theme").onclick = switchTheme;
byId("print").onclick = () => print();
