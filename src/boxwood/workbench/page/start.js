// The first screen: which column holds the texts, and where the tree comes from.

import { byId, fill, html, words } from "../report/dom.js";
import { changeTree } from "./changes.js";
import { heading, hint } from "./controls.js";
import { Cancelled, call, job, status } from "./server.js";

const EXAMPLE = `billing
  refunds: money back, charged twice
  prices
delivery: late, courier, parcel`;

const screen = byId("start-screen");

function option(type, name, value, isChecked, title, ...about) {
  const control = html("input", { type, name, value, checked: isChecked && "" });
  return html("label", { class: "option" }, control, html("span", {}, html("b", {}, title), about));
}

export async function enter() {
  const { columns, hasModel, largestUpload } = await call("preview");
  const columnOption = ({ name, isChosen, examples }) =>
    option(
      "checkbox",
      "column",
      name,
      isChosen,
      words(name),
      examples.map((text) => html("small", { dir: "auto" }, text)),
    );
  const [likely, others] = [true, false].map((wanted) =>
    columns.filter(({ isLikely }) => isLikely === wanted),
  );
  const outline = html("textarea", {
    name: "outline",
    rows: 8,
    dir: "auto",
    placeholder: EXAMPLE,
    "aria-label": "Your topics",
    spellcheck: "false",
  });
  const file = html("input", { type: "file", name: "file", "aria-label": "A file with your tree" });
  const own = html(
    "div",
    { class: "own", hidden: true },
    outline,
    hint("A topic on each line. Indent subtopics with spaces, and put any keywords after a colon."),
    html("label", { class: "tick" }, "Or upload an outline, a codebook, JSON or YAML: ", file),
  );
  outline.oninput = () => (file.value = "");
  const problem = html("p", { class: "problem", role: "alert", dir: "auto" });
  const start = html("button", { class: "primary large" }, "Start");
  const fields = html(
    "fieldset",
    {},
    !status.version &&
      html(
        "section",
        { role: "group", "aria-label": "Text column" },
        html("h3", {}, "Which column holds the texts?"),
        html("div", { class: "options" }, likely.map(columnOption)),
        others.length > 0 &&
          html(
            "details",
            {},
            html("summary", {}, "Other columns"),
            html("div", { class: "options" }, others.map(columnOption)),
          ),
        likely.length > 1 && hint("Tick several to read them as one text."),
      ),
    (status.version || !hasModel) &&
      html(
        "section",
        { role: "radiogroup", "aria-label": "Topics" },
        html("h3", {}, "Where do the topics come from?"),
        html(
          "div",
          { class: "options" },
          option(
            "radio",
            "source",
            "discover",
            true,
            "Discover them",
            html("span", {}, "Boxwood reads the texts and proposes a tree, which you can then edit."),
          ),
          option(
            "radio",
            "source",
            "own",
            false,
            "Use my own",
            html("span", {}, "Paste a list of names, or upload your codebook."),
          ),
        ),
        own,
      ),
    html(
      "div",
      { class: "toolbar" },
      start,
      status.version && html("a", { href: "#topics" }, "Keep the tree that I have"),
    ),
  );

  async function onsubmit(event) {
    event.preventDefault();
    const given = new FormData(form);
    given.set("version", status.version ?? "");
    fill(problem);
    fields.disabled = true;
    try {
      if (!own.hidden && file.files[0]?.size > largestUpload)
        throw new Error(`A tree’s file can have ${largestUpload / 1e6} MB, and this one has more.`);
      if (own.hidden) given.delete("file");
      await changeTree(() => job("start", given));
      location.hash = "topics";
    } catch (error) {
      fill(problem, error instanceof Cancelled ? null : error.message);
      fields.disabled = false;
      start.focus();
    }
  }
  const onchange = () => (own.hidden = new FormData(form).get("source") !== "own");
  const form = html(
    "form",
    { onsubmit, onchange },
    fields,
    problem,
    html("div", { class: "progress-place" }),
  );
  const lead = status.version
    ? "Labels stay with the topics that keep their paths, and you can undo this."
    : "Your texts stay on this computer, and your file is never changed. Each step is saved as you take it.";
  fill(
    screen,
    html(
      "div",
      { class: "sheet" },
      heading(status.version ? "Start again with another tree" : "Turn these texts into topics"),
      html("p", { class: "lead" }, lead),
      form,
    ),
  );
  screen.querySelector("h2").focus();
}
