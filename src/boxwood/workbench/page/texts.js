// The chosen topic's texts, a page at a time. They are listed anew when the user asks, never as the model learns.

import { ROOT } from "../report/data.js";
import { THEIRS, fill, html, words } from "../report/dom.js";
import { state, updates } from "../report/state.js";
import { counted, number, percent } from "../report/text.js";
import { correct, labels } from "./changes.js";
import { ask, button, cells, dot, dropdown, field, hint, marked, textInput } from "./controls.js";
import { call, job, latest, status } from "./server.js";
import { shown, trees } from "./tree.js";

const TESTS = [
  ["=", "is"],
  ["!=", "is not"],
  ["<=", "is at most"],
  [">=", "is at least"],
];
const TYPING_PAUSE = 200;

let [filters, page, listed, timer] = [[], 0, {}, null];

/** As `--where` takes it. */
const condition = ({ column, test, value }) => `${column}${test}${value}`;

const search = html("input", {
  type: "search",
  dir: "auto",
  placeholder: "Search these texts",
  "aria-label": "Search these texts",
  oninput: () => (clearTimeout(timer), (timer = setTimeout(list, TYPING_PAUSE))),
});
const choice = (label, options) => dropdown({ "aria-label": label, onchange: () => list() }, options);
const by = choice("Search by", [
  ["word", "By word"],
  ["meaning", "By meaning"],
]);
const only = choice("Show", [
  ["all", "All"],
  ["labelled", "Labelled by you"],
  ["unfiled", "With no topic"],
]);
const order = choice("Order", [
  ["surest", "Surest first"],
  ["doubtful", "Least sure first"],
  ["file", "As in the file"],
]);
const chips = html("div", { class: "chips" });
const count = html("span", { class: "count", role: "status" });
const turn = (label, sign, step) =>
  button(sign, () => list(page + step), { "aria-label": label, class: "repeats" });
const [earlier, later] = [turn("Previous page", "‹", -1), turn("Next page", "›", 1)];
const stale = button("The model has learned: list again", () => list(page), { class: "link", hidden: true });
const coverage = html("p", { class: "hint coverage" });
const cards = html("div", { class: "cards", role: "list", "aria-label": "Texts", onkeydown: onCardKey });

export const texts = html(
  "section",
  { id: "texts", "aria-label": "Texts" },
  html("div", { class: "toolbar" }, search, by, button("Filter…", addFilter)),
  chips,
  html(
    "div",
    { class: "toolbar quiet" },
    count,
    stale,
    only,
    order,
    html("span", { class: "pager" }, earlier, later),
  ),
  coverage,
  cards,
);

const list = latest((wanted = 0) => {
  listed = { topic: state.selected, version: shown.version, multi: status.multi };
  const query = { search: search.value, by: by.value, only: only.value, order: order.value };
  cards.ariaBusy = "true";
  return call("texts", {
    topic: state.selected,
    filters: filters.map(condition),
    page: wanted,
    ...query,
  }).finally(() => (cards.ariaBusy = "false"));
}, draw);

function draw(found) {
  if (found.version !== shown.version) return;
  const hadFocus = cards.contains(document.activeElement);
  page = found.page;
  listed.fits = found.fits;
  stale.hidden = true;
  order.disabled = by.value === "meaning" && search.value.trim() !== "";
  const last = found.first + found.texts.length;
  fill(
    count,
    found.total > found.texts.length && `${number(found.first + 1)}–${number(last)} of `,
    counted(found.total, "text"),
    listed.topic !== ROOT && only.value !== "unfiled" && [" in ", words(state.tree.get(listed.topic).name)],
  );
  earlier.ariaDisabled = String(page === 0);
  later.ariaDisabled = String(last === found.total);
  fill(
    coverage,
    status.multi &&
      state.selected !== ROOT &&
      "All texts that mention this topic. Its size counts only those whose main topic it is. ",
    found.covered < status.rows && [
      `From a sample of ${number(found.covered)} rows. `,
      !order.disabled &&
        button(`File all ${number(status.rows)}`, () => job("file-all").then(() => list()), {
          class: "link",
        }),
    ],
  );
  fill(cards, found.texts.map(card), !found.total && html("p", { class: "empty" }, "No text matches."));
  cards.scrollTop = 0;
  cards.firstChild.tabIndex = found.total ? 0 : -1;
  if (hadFocus) cards.firstChild.focus();
}

function card(text) {
  const quote = html(
    "p",
    { ...THEIRS, class: "text" },
    text.pieces.length ? marked(text.pieces) : html("i", {}, "(blank)"),
  );
  const filing = html("span", { class: "filing" });
  async function more(event) {
    event.target.remove();
    fill(quote, marked((await call("text", { key: text.key })).pieces));
  }
  const small = { class: "link", tabindex: -1 };
  const element = html(
    "article",
    {
      role: "listitem",
      tabindex: -1,
      "data-key": text.key,
      style: `--colour: ${state.tree.colour(text.topics[0] ?? ROOT)}`,
    },
    quote,
    html(
      "div",
      { class: "about" },
      filing,
      text.isCut && button("Show all", more, small),
      text.isHeld && html("span", { class: "badge" }, "in the audit"),
      !text.isHeld &&
        text.pieces.length > 0 &&
        button("Change topic", () => (element.focus(), correct(text.key)), small),
    ),
    cells(text.cells),
  );
  element.showLabel = (label) => {
    const [first, ...rest] = (label ?? text.topics).map((id) =>
      html("span", {}, dot(id), words(state.tree.path(id))),
    );
    const sure =
      !label &&
      text.confidence !== null &&
      html("span", { class: "figure" }, `${percent(text.confidence)} sure`);
    const whose = text.byModel && label === text.label ? "model-labelled" : "yours";
    fill(
      filing,
      first ?? html("span", {}, "No topic"),
      sure,
      rest,
      label && html("span", { class: "badge" }, whose),
    );
  };
  element.showLabel(text.label);
  return element;
}

function onCardKey(event) {
  const here = event.target.closest("article");
  const action = {
    ArrowDown: () => here.nextSibling?.focus(),
    ArrowUp: () => here.previousSibling?.focus(),
    ArrowRight: () => later.click(),
    ArrowLeft: () => earlier.click(),
    Enter: () => correct(here.dataset.key),
    " ": () => [...here.querySelectorAll("button")].find((one) => one.textContent === "Show all")?.click(),
  }[event.key];
  if (!here || !action || event.altKey) return;
  event.preventDefault();
  action();
}

function addFilter() {
  const values = html("datalist", { id: "values" });
  const column = dropdown(
    { name: "column", autofocus: "", onchange: suggest },
    status.columns.map((name) => [name, name]),
  );
  async function suggest() {
    fill(
      values,
      (await call("values", { column: column.value })).map((value) => html("option", { value })),
    );
  }
  suggest();
  ask({
    title: "Show only rows where…",
    build: () => [
      field("Column", column),
      field("Test", dropdown({ name: "test" }, TESTS)),
      field("Value", textInput("value", "", { list: "values" })),
      hint("Leave it empty to mean a blank cell."),
      values,
    ],
    confirm: "Filter",
    async act(filter) {
      await call("texts", { topic: ROOT, filters: [condition(filter)] });
      setFilters([...filters, filter]);
    },
  });
}

function setFilters(wanted) {
  filters = wanted;
  const chip = (filter) => {
    const said = `${filter.column} ${new Map(TESTS).get(filter.test)} ${filter.value || "blank"}`;
    const drop = () => (setFilters(filters.filter((other) => other !== filter)), search.focus());
    return button([words(said), " ✕"], drop, { "aria-label": `Drop the filter: ${said}` });
  };
  fill(chips, filters.map(chip));
  list();
}

export function listIfStale() {
  if (!texts.checkVisibility()) return;
  const isSame =
    listed.topic === state.selected && listed.version === shown.version && listed.multi === status.multi;
  if (!isSame) list();
}

/** For when the user comes back from another screen. */
export const forgetList = () => (listed = {});

updates.addEventListener("update", () => queueMicrotask(listIfStale));
trees.addEventListener("tree", () => (stale.hidden = !(status.fits > listed.fits)));
labels.addEventListener("label", ({ detail: { key, label } }) => {
  for (const element of cards.children) if (element.dataset.key === key) element.showLabel(label);
});
