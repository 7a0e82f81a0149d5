// Numbers as words, and words fitted into a picture.

import { svg } from "./dom.js";

export const number = new Intl.NumberFormat("en").format;
export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);

export function percent(share) {
  if (!share) return "0%";
  return share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;
}

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
/** The text with its periods as people say them: Q3 2024, Jul 2024 or 1 Jul 2024, each kept on one line. */
export const spelled = (text) =>
  text
    .replace(/(\d{4})-(?:(Q\d)|(\d\d)(?:-(\d\d))?)/g, (_, year, quarter, month, day) =>
      [day && Number(day), quarter ?? MONTHS[month - 1], year].filter(Boolean).join("\u00a0"),
    )
    .replace(/\u00a0(\d{4})( to [^ ]+\u00a0\1)/g, "$2");

/** A number with its sign and this many decimals. */
export const signed = (value, digits) =>
  value
    .toLocaleString("en", {
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
      signDisplay: "exceptZero",
    })
    .replace("-", "−");

const ruler = document.createElement("canvas").getContext("2d");
const family = getComputedStyle(document.body).fontFamily;
const wordBreaks = new Intl.Segmenter("en", { granularity: "word" });
const letterBreaks = new Intl.Segmenter("en");
const pieces = (text, breaks) => Array.from(breaks.segment(text), (piece) => piece.segment);

export const wordsOf = (text) => pieces(text, wordBreaks);

/** A font is `{ size, weight }`. */
export function widthOf(text, { size, weight = 400 }) {
  ruler.font = `${weight} ${size}px ${family}`;
  return ruler.measureText(text).width;
}

/** The font, made up to a sixth smaller if one of the texts is too wide in it. */
export function fitted(texts, width, font) {
  const fit = (0.98 * width) / largest(texts.map((text) => widthOf(text, font)));
  return { ...font, size: Math.max(font.size * Math.min(Math.max(fit, 5 / 6), 1), 10) };
}

/** The text, cut short with an ellipsis if it is too wide. */
export function clipped(text, width, font) {
  if (widthOf(text, font) <= width) return text;
  let kept = "";
  for (const letter of pieces(text, letterBreaks)) {
    if (widthOf(`${kept}${letter}…`, font) > width) break;
    kept += letter;
  }
  return kept && `${kept.trimEnd()}…`;
}

/** The text broken between words into at most this many lines. */
export function wrapped(text, width, most, font) {
  const lines = [""];
  for (const word of wordsOf(text)) {
    const line = lines.at(-1);
    const breaks =
      line && lines.length < most && /^[\p{L}\p{N}&(]/u.test(word) && widthOf(line + word, font) > width;
    if (breaks) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => clipped(line.trim(), width, font));
}

export const label = (text, x, y, { size, weight }, attributes = {}) =>
  svg("text", { x, y, "font-size": size, "font-weight": weight, ...attributes }, text);
