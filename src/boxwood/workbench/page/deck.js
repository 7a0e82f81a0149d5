// One text at a time with a picker below it, for labelling and for the audit.

import { THEIRS, fill, html, speak } from "../report/dom.js";
import { button, cells, isAsking, key, marked } from "./controls.js";
import { picker } from "./picker.js";
import { shown } from "./tree.js";

/** `answer(text, topics, version)` and `skip()` save, and move on. `back()` returns to the text before. */
export function deck({ answer, back, skip }) {
  const element = html("section", { class: "deck" });
  let [choices, isSaving] = [null, false];

  /** A key pressed while the last answer is on its way was not meant for the next text. */
  async function once(work) {
    if (isSaving) return;
    isSaving = true;
    try {
      await work();
    } finally {
      isSaving = false;
    }
  }

  function show(text, { place, given, canGoBack }) {
    const { version } = shown;
    const onPick = (topics) => once(() => answer(text, topics, version));
    choices = picker({ likely: text.likely, given, none: "No topic", onPick });
    const quote = html(
      "blockquote",
      { ...THEIRS, tabindex: 0, "aria-label": "The text", "data-key": text.key },
      marked(text.pieces),
    );
    fill(
      element,
      html(
        "div",
        { class: "toolbar quiet" },
        button([key("←"), "Back"], () => once(back), { disabled: !canGoBack && "" }),
        html("span", { class: "count", dir: "auto" }, place),
        skip && button(["Skip", key("→")], () => once(skip)),
      ),
      html("div", { class: "asked" }, quote, cells(text.cells)),
      choices.element,
    );
    if (!isAsking()) choices.focus();
    speak(quote.textContent.slice(0, 500));
  }

  function showMessage(...message) {
    choices = null;
    fill(element, html("div", { class: "empty", tabindex: -1 }, message)).firstChild.focus();
  }

  addEventListener("keydown", (event) => {
    if (!choices || isAsking() || !element.checkVisibility() || choices.onKey(event)) return;
    const move = { ArrowLeft: back, ArrowRight: skip }[event.key];
    if (move && !event.altKey && !event.metaKey && !event.target.matches("[type=search]")) once(move);
  });

  return { element, show, showMessage };
}
