// Files made in the page: any picture, as SVG.

import { html, svg } from "./dom.js";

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

export function save(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A button that saves the picture within an element. */
export const saveButton = (name, holder) =>
  html(
    "button",
    {
      class: "link",
      "aria-label": `Download ${name} as SVG`,
      "data-key": `save ${name}`,
      onclick: () => savePicture(name, holder),
    },
    "↓ SVG",
  );

/** The page's styles stay behind, so each shape takes its paint along as attributes. */
function savePicture(name, holder) {
  const drawn = holder.querySelector("svg");
  if (!drawn) return;
  const copy = drawn.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  drawn.querySelectorAll("*").forEach((shape, i) => {
    const style = getComputedStyle(shape);
    for (const property of PAINT) copies[i].setAttribute(property, style.getPropertyValue(property));
    for (const attribute of ["class", "tabindex", "role", "data-key", "data-tip"])
      copies[i].removeAttribute(attribute);
  });
  const { fontFamily, backgroundColor } = getComputedStyle(document.body);
  copy.setAttribute("font-family", fontFamily);
  copy.prepend(
    svg("style", {}, "text { unicode-bidi: plaintext }"),
    svg("rect", { width: "100%", height: "100%", fill: backgroundColor }),
  );
  const text = new XMLSerializer().serializeToString(copy).replace(NOT_XML, "\ufffd");
  save(`${name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")}.svg`, "image/svg+xml", text);
}
