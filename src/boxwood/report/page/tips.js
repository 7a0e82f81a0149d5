// The figures behind a shape, for a pointer, a finger or the keyboard. A tip's first line is its heading.

import { THEIRS, fill, html, speak } from "./dom.js";

const tip = html("div", { id: "tip", "aria-hidden": "true", hidden: true });
document.body.append(tip);
/** The bar or cell whose figure is being read. */
let step = null;

export function hideTip() {
  tip.hidden = true;
  step?.classList.remove("read");
  step = null;
}

function showTip(shape, x, y) {
  hideTip();
  if (!shape) return;
  tip.hidden = false;
  fill(
    tip,
    shape.dataset.tip.split("\n").map((line) => html("p", THEIRS, line)),
  );
  const left = Math.max(Math.min(x + 14, innerWidth - tip.offsetWidth - 8), 4);
  const below = y + 18 + tip.offsetHeight < innerHeight;
  tip.style.translate = `${left}px ${below ? y + 18 : y - tip.offsetHeight - 10}px`;
}

/** Shows a shape's tip beside it, until something else is done. */
function pin(shape) {
  const { left, width, bottom } = shape.getBoundingClientRect();
  showTip(shape, left + Math.min(width / 2, 60), bottom - 12);
  step = shape;
  step.classList.add("read");
}

const tipped = (target) => target.closest?.("[data-tip]");

addEventListener("pointermove", ({ target, clientX, clientY, pointerType }) => {
  if (pointerType !== "touch") showTip(tipped(target), clientX, clientY);
});
addEventListener("focusin", ({ target }) =>
  target.matches("[data-tip]:focus-visible") ? pin(target) : hideTip(),
);
addEventListener("scroll", () => (step?.isConnected ? pin(step) : hideTip()), {
  capture: true,
  passive: true,
});

// A finger on a bar reads it. The row around the bar is chosen by its name.
addEventListener(
  "click",
  (event) => {
    if (event.pointerType !== "touch") return;
    const shape = tipped(event.target);
    if (!shape || shape.matches("[role=button], button, .dot")) return hideTip();
    event.stopPropagation();
    pin(shape);
  },
  { capture: true },
);

// In a chart or row that has the focus, the arrows go from one `.step` to the next.
addEventListener("keydown", (event) => {
  if (event.key === "Escape") return hideTip();
  const steps = event.target.matches("[tabindex]") ? [...event.target.querySelectorAll(".step")] : [];
  const at = steps.indexOf(step);
  const next = {
    ArrowRight: Math.min(at + 1, steps.length - 1),
    ArrowLeft: at < 0 ? steps.length - 1 : Math.max(at - 1, 0),
    Home: 0,
    End: steps.length - 1,
  }[event.key];
  if (!steps[next] || event.altKey) return;
  event.preventDefault();
  steps[next].scrollIntoView({ block: "nearest", inline: "center" });
  pin(steps[next]);
  speak(step.dataset.tip.replaceAll("\n", ". "));
});
