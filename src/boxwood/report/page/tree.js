// The tree of topics, and the texts in each.

import { ROOT } from "./data.js";
import { html } from "./dom.js";
import { counted, sum } from "./text.js";

const PALETTE = [
  "#3f9e6b",
  "#4b86d6",
  "#e08a2e",
  "#a06cd5",
  "#dd5a63",
  "#22a5b0",
  "#b5a221",
  "#d967ad",
  "#6a70dc",
  "#7fab35",
  "#b57a55",
  "#6c8ca0",
];
export const nthColour = (position) => PALETTE[position % PALETTE.length];

// Kept when new data comes, so that removing one branch does not repaint the others.
const branchColours = new Map();

export class Tree {
  #topics = new Map();
  #children = new Map();

  /** Each topic has `size`, the texts filed in it or below. */
  constructor(topics) {
    this.topics = topics;
    for (const topic of topics) {
      this.#topics.set(topic.id, topic);
      this.#children.set(topic.id, []);
    }
    for (const topic of topics) this.#children.get(topic.parent)?.push(topic);
    for (const { id } of this.children(ROOT)) {
      if (!branchColours.has(id)) branchColours.set(id, nthColour(branchColours.size));
    }
  }

  get = (id) => this.#topics.get(id);
  children = (id) => this.#children.get(id);
  size = (id) => this.get(id).size;
  /** The texts that a topic has beyond those of its subtopics. */
  own = (id) => Math.max(this.size(id) - sum(this.children(id).map((child) => child.size)), 0);
  isLeaf = (id) => this.children(id).length === 0;

  /** From the root down to this topic. */
  lineage = (id) => (id === ROOT ? [this.get(id)] : [...this.lineage(this.get(id).parent), this.get(id)]);

  /** This topic and all below it, in outline order. */
  subtree = (id) => [this.get(id), ...this.children(id).flatMap((child) => this.subtree(child.id))];

  holds = (id, other) => this.lineage(other).some((topic) => topic.id === id);
  level = (id) => this.lineage(id).length - 1;
  path = (id) =>
    this.lineage(id)
      .slice(1)
      .map((topic) => topic.name)
      .join(" › ") || this.get(id).name;
  colour = (id) => branchColours.get(this.lineage(id)[1]?.id) ?? nthColour(0);
  sizeInWords = (id) => `${this.get(id).estimated ? "about " : ""}${counted(this.size(id), "text")}`;

  /** The texts in or below a topic, for each period or value of a breakdown. */
  counts = (id, breakdown) => breakdown.counts[id] ?? breakdown.labels.map(() => 0);
}

export const SHAKY = "Shaky: another sample of the texts might well not give this topic.";
export const shakyMark = () => html("span", { class: "badge", "data-tip": SHAKY }, "shaky");
