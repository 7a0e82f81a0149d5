// The page that `boxwood report` writes: a header, and the explorer below it.

import { ROOT } from "./data.js";
import { byId, fill, switchTheme } from "./dom.js";
import { explore } from "./explorer.js";
import { state } from "./state.js";
import { counted, largest } from "./text.js";

explore(byId("explorer"), JSON.parse(byId("data").textContent), { search: byId("search") });

const { tree } = state;
const levels = largest(tree.topics.map(({ id }) => tree.level(id)));
fill(
  byId("summary"),
  `${tree.sizeInWords(ROOT)} · ${counted(tree.topics.length - 1, "topic")} · ${counted(levels, "level")}`,
);
byId("theme").onclick = switchTheme;
