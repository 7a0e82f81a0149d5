// Elements are built here and nowhere else, never from markup, so that a user's text stays text.

import { data } from "./data.js";

export const byId = (id) => document.getElementById(id);

/** `html("p", { class: "note", onclick }, "words", child)`. Whatever is null or false is left out. */
export const html = (tag, ...rest) => filled(document.createElement(tag), ...rest);
export const svg = (tag, ...rest) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

function filled(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** What holds the user's words. Their language chooses a screen reader's voice, and Chinese or Japanese glyphs. */
export const THEIRS = {
  get lang() {
    return data.language;
  },
  dir: "auto",
};
export const words = (text) => html("bdi", THEIRS, text);

export const picture = (width, height, attributes, ...children) =>
  svg(
    "svg",
    {
      class: "picture",
      lang: data.language,
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      ...attributes,
    },
    children,
  );

/** The attributes that make a shape act as a button. */
export const pressable = (label, press, inTabOrder = true) => ({
  role: "button",
  "aria-label": label,
  tabindex: inTabOrder ? 0 : -1,
  onclick: press,
  onkeydown(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  },
});

export function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

const spoken = html("div", { id: "spoken", role: "status" });
document.body.append(spoken);

/** Words for a screen reader alone. */
export const speak = (text) => fill(spoken, text);
