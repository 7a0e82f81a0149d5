// Small parts that the screens share, and dialogs.

import { THEIRS, fill, html, words } from "../report/dom.js";
import { state } from "../report/state.js";
import { Cancelled, call, status } from "./server.js";

export const key = (name) => html("kbd", { "aria-hidden": "true" }, name);
export const hint = (...text) => html("p", { class: "hint" }, text);
export const heading = (text) => html("h2", { tabindex: -1 }, text);
export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);
export const field = (label, control, explanation) =>
  html("label", { class: "field" }, html("span", {}, label), control, explanation && hint(explanation));
export const textInput = (name, value = "", attributes = {}) =>
  html("input", { name, value, autocomplete: "off", ...THEIRS, ...attributes });

/** Each option is a value and its words. */
export const dropdown = (attributes, options) =>
  html(
    "select",
    attributes,
    options.map(([value, label]) => html("option", { value }, label)),
  );

export const dot = (id) => html("i", { class: "swatch", style: `--colour: ${state.tree.colour(id)}` });
export const named = (ids) => ids.map(state.tree.path).join("; ") || "no topic";

/** A text comes as pieces, each with the names of its marks. */
export const marked = (pieces) =>
  pieces.map(([text, marks]) => (marks ? html("mark", { class: marks }, text) : text));

/** A row's other columns. */
export const cells = (values) =>
  html(
    "p",
    { class: "cells" },
    values.map(([name, value]) => html("span", {}, words(name), " ", html("b", THEIRS, value))),
  );

/** Whether counts and downloads give a text all of its topics. */
export function severalSwitch() {
  const box = html("input", { type: "checkbox", class: "several", checked: status.multi && "" });
  box.onchange = () => call("multi", { multi: box.checked });
  return html("label", { class: "tick" }, box, "A text can have several topics");
}

/**
 * Opens a dialog. `build(submit)` gives its contents, and `act` is what submitting does: with the form's values,
 * or with what `submit` was given. The dialog stays open, and keeps what was typed, until that has succeeded.
 */
export function ask({ title, build, act, confirm, isDanger = false }) {
  const problem = html("p", { class: "problem", role: "alert", dir: "auto" });
  const fields = html("fieldset");
  async function submit(chosen) {
    if (fields.disabled) return;
    const [focused, values] = [document.activeElement, Object.fromEntries(new FormData(form))];
    fields.disabled = true;
    fill(problem);
    try {
      await act(chosen ?? values);
      dialog.close();
    } catch (error) {
      fill(problem, error instanceof Cancelled ? null : error.message);
      fields.disabled = false;
      focused.focus();
    }
  }
  const form = html(
    "form",
    { onsubmit: (event) => (event.preventDefault(), submit()) },
    html("h2", { id: "dialog-title" }, title),
    fields,
    problem,
    html("div", { class: "progress-place" }),
  );
  const dialog = html("dialog", { "aria-labelledby": "dialog-title" }, form);
  const confirmation = confirm && html("button", { class: isDanger ? "danger" : "primary" }, confirm);
  const closing = button(act ? "Cancel" : "Close", () => dialog.close());
  fill(fields, build(submit), html("div", { class: "buttons" }, closing, confirmation));
  const opener = document.activeElement;
  // What opened it may have been drawn anew meanwhile.
  const region = opener.closest("#outline, #panel, #texts") ?? opener;
  dialog.onclose = () => {
    dialog.remove();
    if (opener.isConnected || document.activeElement !== document.body) return;
    const same = opener.dataset.key && region.querySelector(`[data-key="${CSS.escape(opener.dataset.key)}"]`);
    (same || region.querySelector("h2, [tabindex='0']"))?.focus();
  };
  dialog.oncancel = (event) => {
    if (!fields.disabled) return;
    event.preventDefault();
    if (status.job) call("cancel", { job: status.job.id });
  };
  document.body.append(dialog);
  dialog.showModal();
  const first =
    fields.querySelector("[autofocus]") ?? fields.querySelector("input, textarea") ?? confirmation;
  first?.focus();
  first?.select?.();
}

export const isAsking = () => document.querySelector("dialog[open]") !== null;

// A held key acts once, unless it types or moves; and so does a double click, whatever comes to lie under it.
addEventListener(
  "keydown",
  (event) => {
    const isTyping =
      event.target.matches("textarea") || (event.target.matches("input") && event.key !== "Enter");
    if (!event.repeat || isTyping || /^(Tab|Arrow(Up|Down)|Page)/.test(event.key)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button:not(.repeats), [role=option]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);
