// The findings, in any element of any page: the headlines, and then a section for each question.

import { changesPart, commonPart, differencesPart, driversPart } from "./answers.js";
import { segments } from "./charts.js";
import { fill, html, words } from "./dom.js";
import { saveButtons } from "./download.js";
import { rankingPicture, rankingTable, topicName } from "./ranking.js";
import { largest, number, sum } from "./text.js";
import { hideTip } from "./tips.js";
import { SHAKY, Tree } from "./tree.js";

/** The commonest topics are first ranked at the finest level that has no more than this. */
const RANKED = 60;
const KINDS = { filed: "filed in a topic", unfiled: "unfiled", "non-answer": "non-answer", blank: "blank" };

/**
 * Fills `host` from `boxwood.report.page_data` with a corpus. `onTopic(id)` is called when a topic's name is chosen,
 * and `quoteActions(key)` gives elements to go beside the quotation of the text with that key.
 */
export function showFindings(host, report, hooks = {}) {
  const tree = new Tree(report.topics);
  const { findings } = report;
  const depth = largest(findings.common.map((row) => row.level));
  const levels = Array.from({ length: depth }, (_, i) => i + 1);
  const upTo = (level) => findings.common.filter((row) => row.level === level).length;
  let level = levels.findLast((level) => upTo(level) <= RANKED) ?? 1;
  /** The parts that are shown whole. */
  const unfolded = new Set();

  function figure(key, make, controls) {
    const part = make(unfolded.has(key));
    if (!part) return null;
    const { title, lead, caption, blocks, inAll } = part;
    const shown = sum(blocks.map((block) => block.rows.length));
    const describe = () => ({
      drawn: rankingPicture(part),
      title,
      caption: [lead, ...caption].join(" ").trim(),
      source: report.title,
    });
    function onclick() {
      if (!unfolded.delete(key)) unfolded.add(key);
      draw(`more ${key}`);
    }
    const more = unfolded.has(key) ? "Show fewer" : shown < inAll && `Show all ${number(inAll)}`;
    const element = html(
      "figure",
      {},
      html(
        "div",
        { class: "figure-head" },
        html("h3", {}, title),
        controls,
        shown > 0 && saveButtons(title, describe),
      ),
      lead && html("p", { class: "lead" }, lead),
      shown > 0 && rankingTable(part, title, hooks),
      more && html("button", { class: "link", "data-key": `more ${key}`, onclick }, more),
    );
    return { ...part, element };
  }

  function levelSwitch() {
    const names = levels.map((level) => (depth === 2 ? ["Broad", "Detailed"][level - 1] : `Level ${level}`));
    const choose = (name) => {
      level = names.indexOf(name) + 1;
      draw(`level ${name}`);
    };
    const buttons = segments("level", names, names[level - 1], choose);
    return (
      depth > 1 && html("div", { class: "segments small", role: "group", "aria-label": "Level" }, buttons)
    );
  }

  function draw(focus) {
    const questions = [
      [
        "What comes up most?",
        [figure("common", (whole) => commonPart(tree, report, level, whole), levelSwitch())],
      ],
      [
        "What is rising and falling?",
        (findings.changes ? ["overall", "latest"] : []).map((comparison) =>
          figure(comparison, (whole) => changesPart(tree, report, comparison, whole)),
        ),
        findings.changes ? null : findings.notes.changes?.concat(findings.notes.periods ?? []),
      ],
      [
        `What goes with a low or high ${findings.mean}?`,
        [findings.drivers && figure("drivers", (whole) => driversPart(tree, report, whole))],
      ],
      [
        "How do the groups differ?",
        report.splits.map((split) =>
          figure(`by ${split.name}`, (whole) => differencesPart(tree, report, split, whole)),
        ),
      ],
    ].map(([question, parts, excuse]) => ({ question, parts: parts.filter(Boolean), excuse }));
    const headlines = questions
      .map(({ parts }) => parts.find((part) => part.headline)?.headline)
      .filter(Boolean);
    const article = html(
      "article",
      { class: "findings" },
      report.title && html("h2", { class: "report-title" }, words(report.title)),
      baseStrip(findings),
      html(
        "ul",
        { class: "headlines", "aria-label": "In brief" },
        headlines.map((headline) => card(headline, hooks)),
      ),
      questions.map(section),
    );
    if (article.querySelector(".badge")) article.append(html("p", { class: "small-print" }, SHAKY));
    fill(host, article).classList.add("findings-host");
    hideTip();
    if (focus) [...host.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === focus)?.focus();
  }
  draw();
}

/** What several parts' captions share is said once. */
function section({ question, parts, excuse }) {
  if (!parts.length && !excuse) return null;
  const notes = new Set(parts.flatMap((part) => part.caption));
  return html(
    "section",
    {},
    html("h2", {}, question),
    parts.map((part) => part.element),
    excuse
      ? html("p", { class: "lead" }, excuse.join(" "))
      : html("p", { class: "small-print" }, [...notes].join(" ")),
  );
}

/** All the rows, by kind. */
function baseStrip({ base, where }) {
  const rows = sum(Object.values(base));
  const kinds = Object.entries(base).filter(([, n]) => n);
  const texts = base.filed + base.unfiled;
  const apart = texts < rows ? ` Shares are of the ${number(texts)} that say something, filed or not.` : "";
  return html(
    "div",
    { class: "base" },
    html(
      "p",
      {},
      `${number(rows)} ${texts < rows ? "rows" : "texts"} ${where ? `where ${where}` : "in all"}.${apart}`,
    ),
    html(
      "div",
      { class: "strip", "aria-hidden": "true" },
      kinds.map(([kind, n]) => html("i", { class: kind, style: `flex-grow: ${n}` })),
    ),
    html(
      "ul",
      {},
      kinds.map(([kind, n]) =>
        html(
          "li",
          {},
          html("i", { class: kind }),
          html("strong", {}, number(n)),
          ` ${KINDS[kind]}`,
          kind === "non-answer" && n > 1 && "s",
        ),
      ),
    ),
  );
}

const card = ({ kind, topic, context, tone, figure, text }, { onTopic }) =>
  html(
    "li",
    { class: tone },
    html("p", { class: "kind" }, kind),
    html("p", {}, topicName(topic, context, onTopic)),
    html("p", { class: "big" }, figure),
    html("small", {}, text),
  );
