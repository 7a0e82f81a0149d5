// What `boxwood.report.page_data` gave. The page only reads it.

export const ROOT = 0;
export let data = {};
export const setData = (given) => (data = given);

/** A packed row of the model's geometry, as a unit vector. */
export function vectorOf(packed) {
  const row = Float32Array.from(Int8Array.from(atob(packed), (byte) => byte.charCodeAt(0)));
  const length = Math.hypot(...row) || 1;
  return row.map((value) => value / length);
}

export function cosine(a, b) {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}
