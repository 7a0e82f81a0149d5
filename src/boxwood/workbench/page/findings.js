// The report's findings, for the model as it is now.

import { byId, fill, html } from "../report/dom.js";
import { showFindings } from "../report/findings.js";
import { select } from "../report/state.js";
import { correct } from "./changes.js";
import { button, dropdown, field, severalSwitch } from "./controls.js";
import { alarm } from "./notices.js";
import { job, status, statuses } from "./server.js";
import { trees } from "./tree.js";

const screen = byId("findings-screen");
const host = html("div");
const form = html("form", { class: "toolbar questions", onchange: ({ target }) => target.name && count() });
/** What the findings on show were counted from. */
let counted = null;

/** The questions that the findings on show answer, as `Questions` takes them. The downloaded report answers the same. */
export let questions = {};

export async function enter() {
  if (!form.isConnected) {
    const columns = (name, unset) =>
      dropdown({ name }, [["", unset], ...status.columns.map((column) => [column, column])]);
    fill(
      form,
      field("Compare groups by", columns("by", "Nothing")),
      field("Explain the average of", columns("mean", "Nothing")),
      field("Dates in", columns("date_column", "The obvious column")),
      severalSwitch(),
    );
    fill(screen, form, html("div", { class: "progress-place" }), host);
  }
  form.querySelector("select").focus();
  if (counted !== status.revision) await count();
}

async function count() {
  host.ariaBusy = "true";
  const asked = Object.fromEntries([...new FormData(form)].filter(([, column]) => column));
  const data = await job("findings", { asked }).catch((error) => {
    // Without a message, a newer question has taken its place.
    if (error.message) {
      for (const select of form.querySelectorAll("select")) select.value = questions[select.name] ?? "";
      host.ariaBusy = "false";
    }
    throw error;
  });
  alarm();
  host.ariaBusy = "false";
  [counted, questions] = [status.revision, asked];
  function onTopic(id) {
    select(id);
    location.hash = "topics";
  }
  showFindings(host, data, {
    onTopic,
    quoteActions: (key) => button("Change topic", () => correct(key), { class: "link" }),
  });
}

trees.addEventListener("tree", ({ detail: isNew }) => isNew && !screen.hidden && counted && count());
statuses.addEventListener(
  "status",
  ({ detail: before }) => status.multi !== before.multi && !screen.hidden && counted && count(),
);
