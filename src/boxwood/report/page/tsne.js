// Exact t-SNE (van der Maaten and Hinton, 2008). It is quick enough for the few hundred points of a map.

import { cosine } from "./data.js";

const STEPS = 350;
const EARLY_STEPS = 100;

/** An `[x, y]` for each unit vector. The same vectors always give the same map. */
export async function tsne(vectors) {
  const n = vectors.length;
  const chances = affinities(vectors, Math.max(Math.min(30, (n - 1) / 3), 1));
  const affinity = chances.map((row, i) => row.map((chance, j) => (chance + chances[j][i]) / (2 * n)));
  const places = Float64Array.from({ length: 2 * n }, (_, i) => 1e-4 * Math.sin(i * i + 1));
  const [speed, gain] = [new Float64Array(2 * n), new Float64Array(2 * n).fill(1)];
  for (let step = 0; step < STEPS; step++) {
    const [exaggeration, momentum] = step < EARLY_STEPS ? [8, 0.5] : [1, 0.8];
    gradient(places, affinity, exaggeration).forEach((slope, i) => {
      gain[i] = slope * speed[i] < 0 ? gain[i] + 0.2 : Math.max(gain[i] * 0.8, 0.01);
      speed[i] = momentum * speed[i] - (n / 8) * gain[i] * slope;
      places[i] += speed[i];
    });
    // The page stays alive while the map is worked out.
    if (step % 25 === 0) await new Promise((resume) => setTimeout(resume));
  }
  return vectors.map((_, i) => [places[2 * i], places[2 * i + 1]]);
}

/** For each point, the chance of picking each other as its neighbour, at a width that gives this perplexity. */
function affinities(vectors, perplexity) {
  return vectors.map((vector, i) => {
    const distances = Float64Array.from(vectors, (other, j) => (i === j ? 4 : 1 - cosine(vector, other)));
    const closest = Math.min(...distances);
    let [low, high, chances] = [-3, 10, null];
    while (high - low > 0.01) {
      const middle = (low + high) / 2;
      const precision = Math.exp(middle);
      let [total, spread] = [0, 0];
      chances = distances.map((distance, j) => {
        const odds = i === j ? 0 : Math.exp(precision * (closest - distance));
        total += odds;
        spread += odds * (distance - closest);
        return odds;
      });
      chances = chances.map((odds) => odds / total);
      if (Math.log(total) + (precision * spread) / total > Math.log(perplexity)) low = middle;
      else high = middle;
    }
    return chances;
  });
}

/** A quarter of the gradient of the Kullback-Leibler divergence, equation (5). */
function gradient(places, affinity, exaggeration) {
  const n = affinity.length;
  const [pull, push] = [new Float64Array(2 * n), new Float64Array(2 * n)];
  let total = 0;
  for (let i = 0; i < n; i++) {
    const [x, y, row] = [places[2 * i], places[2 * i + 1], affinity[i]];
    let [pullX, pullY, pushX, pushY] = [0, 0, 0, 0];
    for (let j = 0; j < n; j++) {
      const dx = x - places[2 * j];
      const dy = y - places[2 * j + 1];
      const kernel = 1 / (1 + dx * dx + dy * dy);
      total += kernel;
      pullX += row[j] * kernel * dx;
      pullY += row[j] * kernel * dy;
      pushX += kernel * kernel * dx;
      pushY += kernel * kernel * dy;
    }
    pull.set([pullX, pullY], 2 * i);
    push.set([pushX, pushY], 2 * i);
  }
  // Each point's kernel with itself is 1, and has no part in the total.
  return pull.map((force, i) => exaggeration * force - push[i] / (total - n || 1));
}
