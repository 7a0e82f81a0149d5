// Search over names and terms, whatever their case and accents.

import { ROOT } from "./data.js";

const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** For each topic that holds every word of the query, best first, its terms that do. Null without a query. */
export function matching(tree, query) {
  const wanted = folded(query).split(/\s+/).filter(Boolean);
  if (!wanted.length) return null;
  // "art" means "artist" sooner than "start", but a word's middle is better than nothing.
  const atStart = (text, word) =>
    text
      .split(word)
      .slice(0, -1)
      .some((before) => !/[a-z]$/.test(before));
  const found = ranked(tree, wanted, atStart);
  return found.size ? found : ranked(tree, wanted, (text, word) => text.includes(word));
}

function ranked(tree, wanted, holds) {
  const found = [];
  for (const { id, name, terms } of tree.subtree(ROOT).slice(1)) {
    const texts = [name, ...terms.map(([term]) => term)];
    const plain = texts.map(folded);
    const places = wanted.map((word) => plain.findIndex((text) => holds(text, word)));
    if (places.includes(-1)) continue;
    const hits = texts.filter((_, place) => place > 0 && wanted.some((word) => holds(plain[place], word)));
    found.push({ id, hits, rank: plain[0] === wanted.join(" ") ? -1 : Math.max(...places) });
  }
  return new Map(found.sort((a, b) => a.rank - b.rank).map(({ id, hits }) => [id, hits]));
}
