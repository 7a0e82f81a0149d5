// The blind audit, and what it says of the model and of the counts.

import { byId, fill, html, words } from "../report/dom.js";
import { state } from "../report/state.js";
import { counted, number, percent } from "../report/text.js";
import { clash, isUndoKey } from "./changes.js";
import { button, dropdown, field, heading, hint, named, severalSwitch } from "./controls.js";
import { deck } from "./deck.js";
import { alarm } from "./notices.js";
import { call, job, status, statuses } from "./server.js";
import { trees } from "./tree.js";

const SIZES = [100, 200, 300, 500, 1000];
const MORE = 100;

const screen = byId("check-screen");
let [audit, place] = [null, 0];

/** At worst, a 95% interval from this many rows reaches this many points either way. */
const margin = (rows) => Math.round(98 / Math.sqrt(rows));

const cards = deck({
  async answer({ key }, topics, version) {
    const { answer: was, isDone } = audit.texts[place];
    const saved = await call("answer", {
      kind: "audit",
      key,
      topics,
      was,
      version,
    });
    audit = await call("audit");
    if (saved.isConflict) {
      await ask(place);
      throw Object.assign(new Error(clash(saved.topics)), { isConflict: true });
    }
    alarm();
    await (isDone && place + 1 < audit.texts.length ? ask(place + 1) : enter());
  },
  back: () => place > 0 && ask(place - 1),
});
const aside = html("aside", { "aria-label": "Progress" });
const asking = html("div", { class: "with-aside" }, cards.element, aside);

export async function enter() {
  audit = await call("audit");
  const open = audit.texts.findIndex(({ isDone }) => !isDone);
  if (!audit.drawn) introduce();
  else await (open < 0 ? showResults() : ask(open));
}

async function draw(n) {
  await job("draw", { n });
  await enter();
}

function sheet(title, ...parts) {
  fill(
    screen,
    html("div", { class: "sheet" }, heading(title), parts, html("div", { class: "progress-place" })),
  );
  screen.querySelector("h2").focus();
}

function introduce() {
  const size = dropdown(
    {},
    SIZES.map((n) => [n, `${number(n)} rows: within about ${margin(n)} points`]),
  );
  size.value = 300;
  sheet(
    "How good is it, really?",
    html(
      "p",
      { class: "lead" },
      "Label some rows that are drawn at random, without seeing the model’s answers. That gives an accuracy that you can quote, and counts with the model’s errors taken out.",
    ),
    field(
      "Size of the audit",
      size,
      "You can stop early, or add more later. The model never learns from these rows.",
    ),
    html(
      "div",
      { class: "toolbar" },
      button("Start the audit", () => draw(Number(size.value)), { class: "primary large" }),
    ),
    hint("Finish your tree first: once you add a topic, the answers must be confirmed again."),
  );
}

async function ask(wanted) {
  const { key, answer, isDone } = audit.texts[wanted];
  const text = await call("text", { key, blind: true });
  place = wanted;
  if (!asking.isConnected) fill(screen, asking);
  const before = audit.texts[place - 1];
  cards.show(text, {
    place: before?.answer && `✓ Saved: ${named(before.answer)}`,
    given: answer,
    canGoBack: place > 0,
  });
  const { answered, drawn, least } = audit;
  const waiting = audit.texts.slice(place + 1).filter(({ isDone }) => isDone).length;
  fill(
    aside,
    html("p", { class: "tally" }, html("b", {}, number(answered)), `of ${counted(drawn, "row")} checked`),
    html("progress", { value: answered, max: drawn, "aria-label": "Rows checked" }),
    answer &&
      !isDone &&
      html("p", {}, "The tree has changed since you answered this one. Keep your answer, or change it."),
    !isDone &&
      waiting > 0 &&
      html(
        "p",
        {},
        `Your answers for ${counted(waiting, "later text")} are kept. They count once you have filled the gaps before them.`,
      ),
    hint(
      "The model’s answers are hidden. Nothing can be skipped, since leaving out the hard ones would flatter it.",
    ),
    answered >= least
      ? button("See the results so far", showResults)
      : hint(`Results come after ${counted(least, "row")}.`),
  );
}

async function showResults() {
  sheet("Checking the model");
  const found = await job("check").catch((error) => {
    sheet("The model has not been checked", html("div", { class: "toolbar" }, button("Try again", enter)));
    throw error;
  });
  const open = audit.texts.findIndex(({ isDone }) => !isDone);
  const tally = (share, name) =>
    html("p", { class: "tally" }, html("b", {}, share === null ? "–" : percent(share)), name);
  const interval = `95% interval: ${percent(found.accuracy_low)} to ${percent(found.accuracy_high)}`;
  sheet(
    `What ${counted(found.audited, "random row")} say`,
    html(
      "div",
      { class: "tallies" },
      tally(found.accuracy, [
        status.multi ? "have exactly the right topics" : "are filed rightly",
        html("small", {}, interval),
      ]),
      tally(found.precision, ["precision", html("small", {}, "Topics given that are right")]),
      tally(found.recall, ["recall", html("small", {}, "Right topics that are found")]),
    ),
    html(
      "div",
      { class: "toolbar" },
      open < 0
        ? button(`Check ${MORE} more`, () => draw(audit.drawn + MORE))
        : button("Carry on checking", () => ask(open)),
      button("Go back over my answers", () => ask((open < 0 ? audit.texts.length : open) - 1)),
      severalSwitch(),
    ),
    html("h3", {}, "Corrected counts"),
    hint(
      "Shares of all rows. The dot is the share with the model’s errors taken out, the band its 95% interval, and the stroke the model’s own share.",
    ),
    countsTable(found),
    found.confusions.length > 0 && [
      html("h3", {}, "Commonest mistakes"),
      table(
        ["You said", "The model said", "Rows"],
        found.confusions.map(({ label, path, texts }) => [pathOf(label), pathOf(path), number(texts)]),
      ),
    ],
    html("h3", {}, "Leaving the unsure texts unfiled"),
    table(
      ["Least confidence", "Rows filed", "Right among those"],
      found.thresholds
        .filter((row, i) => i % 2 && row.assigned)
        .map((row) => [percent(row.min_confidence), percent(row.assigned), percent(row.accuracy)]),
    ),
  );
}

const pathOf = (path) => words(path.split("/").map(decodeURIComponent).join(" › ") || "No topic");

function table(headings, rows) {
  const row = ([first, ...rest]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, first),
      rest.map((cell) => html("td", {}, cell)),
    );
  const head = html(
    "tr",
    {},
    headings.map((name) => html("th", { scope: "col" }, name)),
  );
  return html(
    "div",
    { class: "table", tabindex: 0 },
    html("table", {}, html("thead", {}, head), html("tbody", {}, rows.map(row))),
  );
}

function countsTable({ counts, topics }) {
  const scores = new Map(topics.map((row) => [row.topic_id, row]));
  const widest = Math.max(...counts.flatMap((row) => [row.high, row.share]));
  const orDash = (share) => (share == null ? "–" : percent(share));
  const byId = new Map(counts.map((row) => [row.topic_id, row]));
  const below = (id) =>
    state.tree
      .children(id)
      .map((topic) => byId.get(topic.id))
      .sort((a, b) => b.corrected_share - a.corrected_share)
      .flatMap((row) => [row, ...below(row.topic_id)]);
  function line({ topic_id: id, share, corrected_share: corrected, low, high }) {
    const places = Object.entries({ share, corrected, low, high }).map(
      ([name, value]) => `--${name}: ${value / widest}`,
    );
    return [
      html(
        "span",
        { style: `padding-left: ${id ? state.tree.level(id) - 1 : 0}em` },
        id ? words(state.tree.get(id).name) : html("i", {}, "No topic"),
      ),
      [html("b", {}, percent(corrected)), html("small", {}, ` ${percent(low)}–${percent(high)}`)],
      html("span", { class: "range", style: places.join(";") }, html("i")),
      percent(share),
      orDash(scores.get(id)?.precision),
      orDash(scores.get(id)?.recall),
    ];
  }
  return table(
    ["Topic", "Corrected", "", "Model’s", "Precision", "Recall"],
    [...below(0), byId.get(null)].filter(Boolean).map(line),
  );
}

// An answer is taken back by giving another.
addEventListener(
  "keydown",
  (event) => isUndoKey(event) === "undo" && asking.checkVisibility() && place > 0 && ask(place - 1),
);
trees.addEventListener("tree", ({ detail: isNew }) => isNew && !screen.hidden && audit && enter());
statuses.addEventListener("status", ({ detail: before }) => {
  if (status.multi !== before.multi && !screen.hidden && screen.querySelector(".tallies")) showResults();
});
