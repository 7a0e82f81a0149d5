// Choosing topics: the likeliest are on the number keys, and typing searches the rest.

import { ROOT } from "../report/data.js";
import { THEIRS, fill, html, speak, words } from "../report/dom.js";
import { state } from "../report/state.js";
import { percent, wordsOf } from "../report/text.js";
import { button, dot, key, named } from "./controls.js";

export const NUMBERED = 9;
const MOST_ROWS = 200;
let made = 0;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** The topics with every word of the query: at the start of a word in the name, or anywhere in it, or in a term. */
function search(topics, query) {
  const wanted = folded(query).split(/\s+/).filter(Boolean);
  function rank({ id, name, code, seeds = [], terms }) {
    const starts = wordsOf(folded(name));
    const texts = [
      `${code ?? ""} ${state.tree.path(id)}`,
      seeds.join(" "),
      terms.map(([term]) => term).join(" "),
    ];
    const places = wanted.map((word) =>
      starts.some((start) => start.startsWith(word))
        ? 0
        : texts.findIndex((text) => folded(text).includes(word)) + 1 || Infinity,
    );
    if ([name, code ?? ""].map(folded).includes(wanted.join(" "))) return -1;
    return Math.max(...places) + (state.tree.isLeaf(id) ? 0 : 0.5);
  }
  const ranked = topics.map((topic) => [rank(topic), topic.id]).filter(([place]) => place < Infinity);
  return ranked.sort((a, b) => a[0] - b[0]).map(([, id]) => id);
}

/**
 * `likely` has pairs of an id and its probability; without it all topics are listed. `given` is the answer so far.
 * `none` names the choice of no topic, if there is one. `onPick` gets the ids. Keys go to the result's `onKey`.
 */
export function picker({ onPick, likely, given, none, several = true, allows = () => true }) {
  const { tree } = state;
  const topics = tree.topics.filter(({ id }) => id !== ROOT && allows(id));
  const chances = new Map(likely?.filter(([id]) => tree.get(id)));
  const unasked = likely ? [...chances.keys()] : topics.map(({ id }) => id);
  // The keys stay with the likeliest, and whatever else was answered follows them.
  const offered = [...new Set([...unasked, ...(given ?? [])])].filter(tree.get);
  const name = `picker-${made++}`;
  const ticked = new Set();
  let [shown, active] = [offered, -1];

  const input = html("input", {
    ...THEIRS,
    type: "search",
    role: "combobox",
    autocomplete: "off",
    placeholder: likely ? "Type to find another topic" : "Type to find a topic",
    "aria-label": "Find a topic to choose",
    "aria-controls": name,
    "aria-expanded": "true",
    oninput: () => (input.value ? draw(search(topics, input.value), 0) : reset()),
  });
  const list = html("div", {
    id: name,
    role: "listbox",
    tabindex: 0,
    autofocus: "",
    "aria-label": "Topics to choose from",
    "aria-multiselectable": String(several),
  });
  const foot = html("div", { class: "picker-foot" });
  const isNumbered = (place) => !input.value && place < NUMBERED && unasked.length <= NUMBERED;

  function reset() {
    input.value = "";
    draw(offered, -1);
    list.focus({ preventScroll: true });
  }
  function tick(id) {
    if (!ticked.delete(id)) ticked.add(id);
    speak(`Ticked: ${named([...ticked])}.`);
    if (input.value) reset();
    else draw();
  }
  const choose = (id, adds) => (adds && several ? tick(id) : onPick([...new Set([...ticked, id])]));

  function row(id, place) {
    const { parent, name: own } = tree.get(id);
    const attributes = {
      id: `${name}-${place}`,
      role: "option",
      class: place === active && "active",
      style: `--chance: ${chances.get(id) ?? 0}; --colour: ${tree.colour(id)}`,
      "aria-selected": String(ticked.has(id)),
      "aria-keyshortcuts": isNumbered(place) && place + 1,
      onclick: (event) => choose(id, event.shiftKey || event.target.matches(".box")),
    };
    return html(
      "div",
      attributes,
      isNumbered(place) ? key(place + 1) : dot(id),
      html(
        "span",
        { class: "name" },
        words(own),
        parent !== ROOT && html("small", {}, words(tree.path(parent))),
      ),
      given?.includes(id) && html("span", { class: "badge" }, "yours"),
      chances.has(id) &&
        html("span", { class: "figure" }, chances.get(id) < 0.01 ? "" : percent(chances.get(id))),
      several && html("span", { class: "box", "data-tip": "Tick several" }),
    );
  }

  function draw(rows = shown, place = active) {
    [shown, active] = [rows.slice(0, MOST_ROWS), place];
    fill(list, shown.map(row), !shown.length && html("p", { class: "hint" }, "No topic has these words."));
    list.classList.toggle("long", !likely && !input.value && shown.length > NUMBERED);
    for (const owner of [input, list]) owner.setAttribute("aria-activedescendant", `${name}-${active}`);
    list.querySelector(".active")?.scrollIntoView({ block: "nearest" });
    const kept = ticked.size ? [...ticked] : given;
    const keep = [key("Enter"), `${ticked.size ? "Choose" : "Keep"}: `, words(named(kept ?? []))];
    fill(
      foot,
      none && button([key(0), none], () => onPick([])),
      kept && button(keep, () => onPick(kept), { class: "primary" }),
      several && !kept && html("span", { class: "hint" }, html("kbd", {}, "Shift"), " ticks several"),
    );
  }

  /** Whether the key was one of ours. */
  function onKey(event) {
    const { target, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return false;
    if (target !== input && target.matches("[type=search], select, textarea")) return false;
    if (target.matches("button, a, [type=checkbox]") && [" ", "Enter"].includes(event.key)) return false;
    // By the key's place, since Shift and some layouts change what it types.
    const digit = target !== input && (/^Digit(\d)$/.exec(event.code) ?? /^(\d)$/.exec(event.key))?.[1];
    if (digit === "0") none && onPick([]);
    else if (digit) isNumbered(digit - 1) && shown[digit - 1] && choose(shown[digit - 1], shiftKey);
    else if (event.key === "ArrowDown") draw(shown, Math.min(active + 1, shown.length - 1));
    else if (event.key === "ArrowUp") draw(shown, Math.max(active - 1, input.value ? 0 : -1));
    else if (event.key === " " && target !== input && shown[active]) choose(shown[active], true);
    else if (event.key === "Enter" && shown[active]) choose(shown[active], shiftKey);
    else if (event.key === "Enter")
      !input.value && (ticked.size || given) && onPick([...(ticked.size ? ticked : given)]);
    else if (event.key === "Escape" && (input.value || ticked.size)) (input.value || ticked.clear(), reset());
    else if (event.key === "/" && target !== input) input.focus();
    else return /^\p{L}$|^Process$|^Dead$/u.test(event.key) && void input.focus();
    event.preventDefault();
    return true;
  }

  draw();
  const element = html("div", { class: "picker" }, input, list, foot);
  return { element, onKey, focus: () => list.focus({ preventScroll: true }) };
}

/** A picker that takes the keys pressed in its dialog. */
export function pickerInDialog(options) {
  const { element, onKey } = picker(options);
  element.addEventListener("keydown", onKey);
  return element;
}
