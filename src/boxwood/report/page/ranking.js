// A ranking of topics: as a table that flows with the page and the paper, and as one picture to download.
//
// A ranking is `{ plotted, columns, blocks, height }`. `plotted` heads the plots, `columns` the figures, and a block is
// `{ heading, rows }`. A row has a `topic` and its `context`, `figures` as pairs of a figure and a detail, a `tone`,
// perhaps a `note` or `quotation`, and `plot(at)`, which draws shapes `height` tall. `at` turns a fraction into a length.

import { THEIRS, html, picture, pressable, svg, words } from "./dom.js";
import { clipped, label, wrapped } from "./text.js";
import { shakyMark } from "./tree.js";

const inPercent = (fraction) => `${(100 * fraction).toFixed(2)}%`;

export function rankingTable({ plotted, columns, blocks, height }, name, { onTopic, quoteActions }) {
  const row = ({ topic, context, note, figures, tone, quotation, key, plot, isStepped }) =>
    html(
      "tr",
      { class: tone },
      html(
        "th",
        { scope: "row" },
        topicName(topic, context, onTopic),
        note && html("small", {}, note),
        quotation && html("p", { class: "quotation" }, html("q", THEIRS, quotation), quoteActions?.(key)),
      ),
      html(
        "td",
        { class: "plot" },
        svg(
          "svg",
          {
            class: "picture",
            width: "100%",
            height,
            ...(isStepped
              ? { role: "group", tabindex: 0, "aria-label": plotted }
              : { "aria-hidden": "true" }),
          },
          plot(inPercent),
        ),
      ),
      figures.map(([figure, detail], i) =>
        html("td", { "data-name": columns[i][0] }, html("strong", {}, figure), html("small", {}, detail)),
      ),
    );
  const heads = [["Topic"], [plotted], ...columns].map(([name, detail]) =>
    html("th", { scope: "col" }, name, detail && html("small", {}, detail)),
  );
  const block = ({ heading, rows }) =>
    html(
      "tbody",
      {},
      heading &&
        html("tr", { class: "block" }, html("th", { scope: "rowgroup", colspan: heads.length }, heading)),
      rows.map(row),
    );
  return html(
    "table",
    { class: "ranking", "aria-label": name, style: `--figures: ${columns.length}` },
    html("thead", {}, html("tr", {}, heads)),
    blocks.map(block),
  );
}

/** A link and not a button, since a long name must wrap. It has no address, which a PDF would keep. */
export function topicName({ id, name, shaky }, context, onTopic) {
  const link = onTopic && { ...pressable(null, () => onTopic(id)), role: "link" };
  return [
    html("a", { class: "topic", ...link }, words(name)),
    shaky && shakyMark(),
    context && [" ", html("small", { class: "context" }, words(context))],
  ];
}

const [NAME_WIDTH, PLOT_WIDTH, FIGURE_WIDTH] = [300, 280, 140];
const [STRONG, SMALL_PRINT] = [{ size: 13, weight: 600 }, { size: 11 }];

export function rankingPicture({ plotted, columns, blocks, height }) {
  const width = NAME_WIDTH + PLOT_WIDTH + FIGURE_WIDTH * columns.length;
  const right = (i) => NAME_WIDTH + PLOT_WIDTH + FIGURE_WIDTH * (i + 1);
  const [quiet, ending] = [{ class: "quiet" }, { "text-anchor": "end" }];
  const shapes = [
    label(clipped(plotted, PLOT_WIDTH, SMALL_PRINT), NAME_WIDTH, 11, SMALL_PRINT, quiet),
    columns.map((lines, i) =>
      lines.map((line, j) => label(line, right(i), 11 + 13 * j, SMALL_PRINT, { ...quiet, ...ending })),
    ),
  ];
  let y = 30;
  for (const { heading, rows } of blocks) {
    if (heading) {
      shapes.push(label(clipped(heading, width, STRONG), 0, y + 22, { ...STRONG, weight: 700 }));
      y += 30;
    }
    for (const { topic, figures, tone, plot, note, context: within } of rows) {
      const context = note ?? within;
      const lines = wrapped(topic.name + (topic.shaky ? " (shaky)" : ""), NAME_WIDTH - 16, 2, STRONG);
      const tall = Math.max(16 * (lines.length + Boolean(context)), height, 32) + 12;
      const [top, middle] = [y + tall / 2 - 8 * (lines.length + Boolean(context)) + 12, y + tall / 2];
      shapes.push(
        svg(
          "g",
          { class: tone },
          svg("rect", { class: "rule", y, width, height: 1 }),
          context &&
            label(
              clipped(context, NAME_WIDTH - 16, SMALL_PRINT),
              0,
              top + 16 * lines.length - 1,
              SMALL_PRINT,
              quiet,
            ),
          lines.map((line, i) => label(line, 0, top + 16 * i, STRONG)),
          svg(
            "g",
            { transform: `translate(${NAME_WIDTH} ${middle - height / 2})` },
            plot((part) => part * PLOT_WIDTH),
          ),
          figures.map(([figure, detail], i) => [
            label(figure, right(i), middle - 2, STRONG, ending),
            label(detail ?? "", right(i), middle + 12, SMALL_PRINT, { ...quiet, ...ending }),
          ]),
        ),
      );
      y += tall;
    }
  }
  return picture(width, y, {}, shapes);
}
