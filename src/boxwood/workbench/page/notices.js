// What the page tells the user: passing notes, failures that stay, and the progress of long work.

import { byId, fill, html } from "../report/dom.js";

const MOST_TOASTS = 3;

const closer = (onclick) => html("button", { class: "link", "aria-label": "Dismiss", onclick }, "✕");

/** A `lasting` note stays until it is dismissed. `undo` adds a button. */
export function toast(text, { lasting = false, undo } = {}) {
  const list = byId("toasts");
  const close = () => note.remove();
  const note = html(
    "div",
    { class: lasting ? "toast lasting" : "toast" },
    html("span", { dir: "auto" }, text),
    undo && html("button", { class: "link", onclick: () => (close(), undo()) }, "Undo"),
    lasting && closer(close),
  );
  if (!lasting) setTimeout(close, 6000);
  for (const old of [...list.children])
    if (!old.matches(".lasting") || old.firstChild.textContent === text) old.remove();
  list.append(note);
  if (list.children.length > MOST_TOASTS) list.firstChild.remove();
}

export const clearToasts = () => void fill(byId("toasts"));
addEventListener("keydown", ({ key }) => key === "Escape" && clearToasts());

/** Says across the top of the page that something has failed; or, given nothing, stops saying so. */
export function alarm(text) {
  fill(byId("alarm"), text ? [html("span", { dir: "auto" }, text), closer(() => alarm())] : []).hidden =
    !text;
}

const [title, doing] = [html("b"), html("span")];
const bar = html("progress", { "aria-label": "Progress" });
const cancel = html("button", { type: "button" }, "Cancel");
const progress = html("div", { id: "progress", role: "status" }, html("p", {}, title, doing), bar, cancel);

/** It goes in an open dialog, or in a screen's own place for it, or else in the corner. */
export function showProgress(job, onCancel) {
  if (!job) return progress.remove();
  const places = [...document.querySelectorAll(".progress-place")].filter((place) => place.checkVisibility());
  const place = places.at(-1) ?? byId("corner");
  if (progress.parentNode !== place) {
    place.append(progress);

    progress.scrollIntoView({ block: "nearest" });
  }
  const words = job.progress ? `${job.progress.doing}…` : job.note;
  if (title.textContent !== job.title) fill(title, job.title);
  if (doing.textContent !== words) fill(doing, words);
  if (job.progress?.total > 1) bar.value = job.progress.done / job.progress.total;
  else bar.removeAttribute("value");
  cancel.onclick = onCancel;
}
