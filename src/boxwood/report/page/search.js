// Search over names, terms and the model's vocabulary, whatever their case, accents and endings.

import { ROOT, data } from "./data.js";
import { largest, wordsOf } from "./text.js";

const MOST_FOUND = 10;
const LONGEST_PHRASE = 3;
const LONG_STEM = 6;

const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
const plainWords = (text) => wordsOf(folded(text)).filter((word) => /[\p{L}\p{N}]/u.test(word));

/** For each topic that the query finds, best first, the terms of its own that did. Null without a query. */
export function matching(tree, query) {
  const typed = plainWords(query);
  if (!query.trim()) return null;
  if (!typed.length) return new Map();
  const vocabulary = vocabularyOf(data.index);
  const stems = (words) => words.map(vocabulary.stem).filter(Boolean);
  const wanted = stems(typed).length ? stems(typed) : typed;
  const scores = vocabulary.scores(wanted);
  // From best to worst: the very word, a word that starts so, and any part of a word.
  const fits = [
    (words, i) => stems(words).includes(wanted[i]) || words.includes(wanted[i]),
    (words, i) => words.some((word) => word.startsWith(typed[i])),
    (words, i) => words.join("").includes(typed[i]),
  ];
  const topics = tree.subtree(ROOT).slice(1);
  const holding = (fit, withTerms = true) =>
    topics.flatMap(({ id, name, terms }) => {
      const texts = [name, ...(withTerms ? terms.map(([term]) => term) : [])];
      const words = texts.map(vocabulary.words);
      const asked = [...(fit === fits[0] ? wanted : typed).keys()];
      const places = asked.map((i) => words.findIndex((text) => fit(text, i)));
      if (places.includes(-1)) return [];
      const hits = texts.filter((_, place) => place > 0 && asked.some((i) => fit(words[place], i)));
      const whole = words.findIndex((text) => stems(text).join() === wanted.join());
      const grade = whole === 0 ? 0 : largest(places) === 0 ? 1 : whole > 0 ? 2 : 3;
      return { id, hits, grade, place: largest(places), score: scores.get(id) ?? 0 };
    });
  const best = (found) => found.sort((a, b) => a.grade - b.grade || b.score - a.score || a.place - b.place);
  const used = [...scores.keys()].filter(tree.get).map((id) => ({ id, hits: [] }));
  let found = [...best(holding(fits[0])), ...used];
  // A word that is half typed is still found in a name, and anywhere if nothing else is.
  found = found.length ? [...found, ...best(holding(fits[1], false))] : best(holding(fits[1]));
  if (!found.length) found = best(holding(fits[2]));
  const matches = new Map();
  for (const { id, hits } of found) if (!matches.has(id)) matches.set(id, hits);
  return matches;
}

const NO_INDEX = { terms: [], exceptions: {}, least: 0 };
const vocabularies = new WeakMap();

function vocabularyOf(index) {
  index ??= NO_INDEX;
  if (!vocabularies.has(index)) vocabularies.set(index, new Vocabulary(index));
  return vocabularies.get(index);
}

/** The page has no stemmer. It learns which endings give way to which from the model's words and their stems. */
class Vocabulary {
  #terms = new Map();
  #stems = new Map();
  #endings = new Map([["s ", ["s", ""]]]);
  #words = new Map();

  constructor({ terms, exceptions, least }) {
    this.least = least;
    for (const [stems, spelling, weight, topics] of terms) {
      const [stem, form] = [folded(stems), folded(spelling)];
      if (!this.#terms.has(stem)) this.#terms.set(stem, { weight, topics });
      if (form.includes(" ")) continue;
      this.#stems.set(form, stem);
      let shared = 0;
      while (shared < form.length && form[shared] === stem[shared]) shared++;
      const rule = [form.slice(shared), stem.slice(shared)];
      if (shared > 2 && rule[0]) this.#endings.set(rule.join(" "), rule);
    }
    for (const [form, stem] of Object.entries(exceptions)) this.#stems.set(folded(form), folded(stem));
  }

  words = (text) => this.#words.get(text) ?? this.#words.set(text, plainWords(text)).get(text);

  /** A word's stem, which is empty for a stop word. A word that the model does not know is its own. */
  stem = (word) => {
    if (!this.#stems.has(word)) {
      const known = [["", ""], ...this.#endings.values()]
        .filter(([ending]) => word.endsWith(ending) && word.length > ending.length + 2)
        .map(([ending, instead]) => word.slice(0, word.length - ending.length) + instead)
        .map((form) => (this.#terms.has(form) ? form : this.#stems.get(form)))
        .filter((stem) => this.#terms.has(stem));
      // After an ending that is new, what is left must be long to be trusted.
      for (let end = word.length - 1; end >= LONG_STEM && !known.length; end--)
        if (this.#terms.has(word.slice(0, end))) known.push(word.slice(0, end));
      this.#stems.set(word, known.sort((a, b) => b.length - a.length)[0] ?? word);
    }
    return this.#stems.get(word);
  };

  /** The topics whose texts use these stems and their phrases most, best first, as `boxwood show --find` has it. */
  scores(stems) {
    const scores = new Map();
    for (let start = 0; start < stems.length; start++) {
      for (let end = start + 1; end <= Math.min(start + LONGEST_PHRASE, stems.length); end++) {
        const { weight, topics = [] } = this.#terms.get(stems.slice(start, end).join(" ")) ?? {};
        for (let i = 0; i < topics.length; i += 2)
          scores.set(topics[i], (scores.get(topics[i]) ?? 0) + weight * topics[i + 1]);
      }
    }
    const least = this.least * largest([...scores.values()]);
    const ranked = [...scores].filter(([, score]) => score > least).sort((a, b) => b[1] - a[1]);
    return new Map(ranked.slice(0, MOST_FOUND));
  }
}
