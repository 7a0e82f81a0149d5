// The squarified treemap of Bruls, Huizing and van Wijk.

import { sum } from "./text.js";

/** Rectangles that tile `area` in proportion to the weights, which come largest first. */
function squarify(weights, area) {
  const scale = (area.width * area.height) / sum(weights);
  const areas = weights.map((weight) => weight * scale);
  const tiles = [];
  let { x, y, width, height } = area;
  while (tiles.length < areas.length) {
    const upright = width >= height;
    const side = upright ? height : width;
    const row = squarestRow(areas.slice(tiles.length), side);
    const thickness = sum(row) / side;
    let along = 0;
    for (const length of row.map((part) => part / thickness)) {
      if (upright) tiles.push({ x, y: y + along, width: thickness, height: length });
      else tiles.push({ x: x + along, y, width: length, height: thickness });
      along += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return tiles;
}

/** Words run across, so a tile a little wider than it is tall holds them best. */
export function wideTiles(weights, { x, y, width, height }, stretch = 1.5) {
  const tiles = squarify(weights, { x: 0, y, width: width / stretch, height });
  return tiles.map((tile) => ({ ...tile, x: x + tile.x * stretch, width: tile.width * stretch }));
}

function squarestRow(areas, side) {
  function worstAspect(count) {
    const square = (sum(areas.slice(0, count)) / side) ** 2;
    return Math.max(areas[0] / square, square / areas[count - 1]);
  }
  let count = 1;
  while (count < areas.length && worstAspect(count + 1) <= worstAspect(count)) count++;
  return areas.slice(0, count);
}
