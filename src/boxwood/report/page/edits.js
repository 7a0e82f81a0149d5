// Rename, move, merge and remove. Each gives a new tree, or throws a `Refusal` that says why not.

import { ROOT, data } from "./data.js";
import { largest } from "./text.js";
import { Tree } from "./tree.js";

export class Refusal extends Error {}

export function renamed(tree, id, name) {
  if (!name.trim()) throw new Refusal("A topic’s name cannot be blank.");
  return changed(tree, (topic) => (topic.id === id ? { ...topic, name: name.trim(), line: null } : topic));
}

export function moved(tree, id, parent) {
  if (tree.holds(id, parent)) throw new Refusal("A topic cannot move into itself.");
  return checked([...tree.topics.filter((topic) => topic.id !== id), { ...tree.get(id), parent }]);
}

/** The other topic keeps its name, and takes this one's texts, seeds and children. */
export function merged(tree, id, into) {
  const [gone, kept] = [tree.get(id), tree.get(into)];
  const union = {
    ...kept,
    own: kept.own + gone.own,
    members: [...kept.members, ...gone.members],
    terms: takingTurns(kept.terms, gone.terms, ([term]) => term),
    texts: takingTurns(kept.texts, gone.texts, String),
    seeds: takingTurns(kept.seeds, gone.seeds, String),
    line: null,
  };
  return changed(tree, (topic) => {
    if (topic === gone) return [];
    if (topic === kept) return union;
    return topic.parent === id ? { ...topic, parent: into } : topic;
  });
}

/** The topic goes with all below it. Its texts count as unfiled until the tree is mined again. */
export function removed(tree, id) {
  const gone = tree.subtree(id);
  if (gone.length === tree.topics.length - 1) throw new Refusal("A tree needs at least one topic.");
  const members = gone.flatMap((topic) => topic.members);
  return changed(tree, (topic) => {
    if (topic.id === ROOT)
      return { ...topic, own: topic.own + tree.size(id), members: [...topic.members, ...members] };
    return gone.includes(topic) ? [] : topic;
  });
}

const changed = (tree, change) => checked(tree.topics.flatMap(change));

function checked(topics) {
  const tree = new Tree(topics);
  const seen = new Set();
  for (const { parent, name } of topics) {
    const key = `${parent} ${name.normalize()}`;
    if (seen.has(key))
      throw new Refusal(`Two topics in one place would be called “${name}”. Rename one first.`);
    seen.add(key);
  }
  if (largest(topics.map(({ id }) => tree.level(id))) > data.maxDepth) {
    throw new Refusal(`A tree can have ${data.maxDepth} levels.`);
  }
  return tree;
}

function takingTurns(first, second, key) {
  const turns = Array.from({ length: first.length + second.length }, (_, i) => [first[i], second[i]]);
  const items = turns.flat().filter((item) => item !== undefined);
  return items.filter((item, i) => items.findIndex((other) => key(other) === key(item)) === i);
}

export const MINING = "boxwood mine CORPUS --tree outline.txt --from MODEL -o NEW";

/** The tree as `mine --tree` reads it. A topic that kept its words has the line that `export` writes. */
export function outlineOf(tree) {
  const written = (text) => (/^\p{L}[\p{L}\p{M}\p{N} ]*(?<! )$/u.test(text) ? text : JSON.stringify(text));
  const line = ({ name, seeds }) =>
    `${written(name)}${seeds.length ? ": " : ""}${seeds.map(written).join(", ")}`;
  const topics = tree.subtree(ROOT).slice(1);
  return topics
    .map((topic) => `${"  ".repeat(tree.level(topic.id) - 1)}${topic.line ?? line(topic)}\n`)
    .join("");
}
