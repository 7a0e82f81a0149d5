// How topics lie to each other in the model's own space.

import { ROOT, cosine, vectorOf } from "./data.js";

/** Every other topic with its cosine to this one, nearest first. */
export function nearest(tree, id) {
  const here = vectorOf(tree.get(id).point);
  const others = tree.topics.filter((topic) => topic.id !== id && topic.id !== ROOT);
  const pairs = others.map((topic) => ({ topic, nearness: cosine(here, vectorOf(topic.point)) }));
  return pairs.sort((a, b) => b.nearness - a.nearness);
}

/** A box is a `[low, high]` for each dimension. Where two do not meet, the side has no length. */
export const intersection = (a, b) =>
  a.map(([low, high], i) => [Math.max(low, b[i][0]), Math.min(high, b[i][1])]);

const sideOf = ([low, high]) => Math.max(high - low, 0);

/** The share of a box's volume that lies within another, with hard edges. */
export const shareWithin = (box, other) =>
  intersection(box, other).reduce(
    (share, side, i) => share * (sideOf(box[i]) ? sideOf(side) / sideOf(box[i]) : 1),
    1,
  );

/** Of the parent's peers the one with the median overlap, where the paper draws one at random. */
export function unrelatedTo(tree, id) {
  const { box, parent } = tree.get(id);
  const peers = tree.topics.filter(
    (topic) => topic.id !== parent && tree.level(topic.id) === tree.level(parent),
  );
  const overlaps = peers.map((topic) => ({ topic, share: shareWithin(box, topic.box) }));
  return overlaps.sort((a, b) => b.share - a.share)[(peers.length - 1) >> 1]?.topic;
}
