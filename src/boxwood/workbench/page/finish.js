// The downloads.

import { byId, fill, html } from "../report/dom.js";
import { button, heading, hint, severalSwitch } from "./controls.js";
import { questions } from "./findings.js";
import { toast } from "./notices.js";
import { call, job, status } from "./server.js";

const screen = byId("finish-screen");

async function download(what, format) {
  const { folder, name } = await job("export", { what, format, asked: questions });
  html("a", { href: `download/${folder}/${encodeURIComponent(name)}`, download: name }).click();
  toast(`Downloaded ${name}.`);
}

function offer(what, title, about, formats) {
  const buttons = Object.entries(formats).map(([format, name]) =>
    button(name, () => download(what, format), { "aria-label": `${title}: ${name}` }),
  );
  return html(
    "section",
    { class: "offer" },
    html("div", {}, html("h3", {}, title), hint(about)),
    html("div", { class: "toolbar" }, buttons),
  );
}

export async function enter() {
  const { answered, least } = await call("audit");
  const tables = { xlsx: "Excel", csv: "CSV" };
  const counts =
    answered >= least
      ? "Each topic’s share, corrected by your audit, with a 95% interval."
      : [
          "Each topic’s share as the model sees it. ",
          html("a", { href: "#check" }, "Check"),
          " first, to have them corrected.",
        ];
  fill(
    screen,
    html(
      "div",
      { class: "sheet" },
      heading("Take your results"),
      html("p", { class: "lead" }, "Each download is made afresh, with every label and edit so far."),
      severalSwitch(),
      offer(
        "labelled",
        "Labelled table",
        "Every row of your file, with your topics for it, or else the model’s and how sure it is.",
        { ...tables, parquet: "Parquet" },
      ),
      offer("counts", "Counts", counts, tables),
      offer(
        "report",
        "Report",
        "The findings and the tree, to share or print. It quotes some of your texts.",
        { html: "Web page", xlsx: "Excel" },
      ),
      offer(
        "model",
        "Model",
        "For filing next month’s texts with boxwood classify. It holds none of your texts.",
        { boxwood: "Model file", txt: "Outline" },
      ),
      html("div", { class: "progress-place" }),
      hint(
        "Your work is saved in ",
        html("code", {}, status.folder),
        ". Close this tab whenever you like: the same command brings you back.",
      ),
    ),
  );
  screen.querySelector("h2").focus();
}
