// Any picture as a file, with a title and a caption, so that it can be understood away from the page.

import { data } from "./data.js";
import { html, svg } from "./dom.js";
import { label, wrapped } from "./text.js";

const PAINT = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-linejoin",
  "stroke-dasharray",
  "opacity",
  "paint-order",
];
const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const [MARGIN, LEAST_WIDTH] = [24, 420];
const [TITLE, CAPTION] = [{ size: 18, weight: 700 }, { size: 12 }];

export function save(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Buttons that save a picture. `describe()` gives `{ drawn, title, caption }`, and perhaps the report's name. */
export const saveButtons = (name, describe) =>
  html(
    "div",
    { class: "saving" },
    ["SVG", "PNG"].map((format) =>
      html(
        "button",
        {
          class: "link",
          "aria-label": `Download ${name} as ${format}`,
          "data-key": `save ${name} ${format}`,
          onclick: () => savePicture(format, describe()),
        },
        format === "SVG" ? "↓ SVG" : format,
      ),
    ),
  );

async function savePicture(format, { drawn, title, caption, source = data.title }) {
  if (!drawn) return;
  const figure = framed(drawn, title, [caption, source && `Source: ${source}.`].filter(Boolean).join(" "));
  const text = new XMLSerializer().serializeToString(figure).replace(NOT_XML, "\ufffd");
  const words = `${source ?? ""} ${title}`.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
  const name = [...words.join("-")].slice(0, 80).join("");
  if (format === "SVG") return save(`${name}.svg`, "image/svg+xml", text);
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.naturalWidth, 2 * image.naturalHeight);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  save(`${name}.png`, "image/png", await canvas.convertToBlob());
}

/** The picture between its title and its caption. */
function framed(drawn, title, caption) {
  const room = Math.max(drawn.width.baseVal.value, LEAST_WIDTH);
  const [above, below] = [wrapped(title, room, 4, TITLE), wrapped(caption, room, 20, CAPTION)];
  const top = MARGIN + 24 * above.length + 12;
  const bottom = top + drawn.height.baseVal.value + 24;
  const [width, height] = [room + 2 * MARGIN, bottom + 17 * below.length + MARGIN / 2];
  const { fontFamily, backgroundColor } = getComputedStyle(document.body);
  const figure = svg(
    "svg",
    { class: "picture", width, height, viewBox: `0 0 ${width} ${height}`, "font-family": fontFamily },
    svg("title", {}, title),
    svg("desc", {}, caption),
    svg("style", {}, "text { unicode-bidi: plaintext }"),
    svg("rect", { width, height, fill: backgroundColor }),
    above.map((line, i) => label(line, MARGIN, MARGIN + 16 + 24 * i, TITLE)),
    svg("g", { transform: `translate(${MARGIN} ${top})` }, [...drawn.cloneNode(true).children]),
    below.map((line, i) => label(line, MARGIN, bottom + 17 * i, CAPTION, { class: "quiet" })),
  );
  // The page's styles stay behind, so each shape takes its paint along as attributes.
  document.body.append(figure);
  const shapes = [...figure.querySelectorAll("g, rect, text, path, line, circle, polygon")];
  const paints = shapes.map((shape) => PAINT.map((name) => getComputedStyle(shape).getPropertyValue(name)));
  figure.remove();
  shapes.forEach((shape, i) => {
    PAINT.forEach((name, j) => shape.setAttribute(name, paints[i][j]));
    for (const name of ["class", "tabindex", "role", "data-key", "data-tip"]) shape.removeAttribute(name);
  });
  return figure;
}
