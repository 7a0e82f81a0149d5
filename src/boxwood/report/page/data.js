// What `boxwood report` wrote into the page. It never changes: edits are made to a `Tree`.

export const data = JSON.parse(document.getElementById("data").textContent);
export const ROOT = 0;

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
