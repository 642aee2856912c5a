// Ships as seen from above, and the list of a fleet. A square is 100 units wide, and the bow points to the right.
import { el, range, styled } from "./elements.js";

const box = (x, y, width, height, rx, look) => el("rect", { x, y, width, height, rx, class: look });
const disc = (cx, cy, r, look) => el("circle", { cx, cy, r, class: look });
const path = (d, look) => el("path", { d, class: look });
const turret = (x, way) => [path(`M${x} 44h${32 * way}M${x} 56h${32 * way}`, "gun"), disc(x, 50, 15, "tower")];

// `half` is half of the ship's width, and `bow` is the length over which it narrows to a point.
function plating(end, half, bow) {
  const [top, bottom] = [50 - half, 50 + half];
  return path(`M26 ${top}H${end - bow}Q${end - bow / 3} ${top} ${end - 5} 50Q${end - bow / 3} ${bottom} ${end - bow} ${bottom}H26Q8 ${bottom} 8 50Q8 ${top} 26 ${top}Z`, "plating");
}

function carrier(end) {
  const deck = `M10 24L34 12H${end - 130}L${end - 100} 24L${end - 8} 32V68L${end - 100} 76L${end - 130} 88H34L10 76Z`;
  const plane = (x) => path(`M${x + 22} 27L${x} 18L${x + 5} 27L${x} 36Z`, "top");
  return [path(deck, "plating"), path(`M24 50H${end - 22}`, "runway"), [56, 96, 136].map(plane), box(end / 2, 64, 84, 19, 6, "tower"), box(end / 2 + 44, 68, 26, 11, 4, "top")];
}

function warship(end) {
  const middle = end / 2 - 14, guns = [turret(62, -1), turret(end - 84, 1), end >= 400 && turret(end - 136, 1)];
  return [plating(end, end >= 400 ? 36 : 31, 96), guns, box(middle - 56, 32, 88, 36, 10, "tower"), disc(middle - 34, 50, 8, "funnel"), box(middle - 4, 38, 24, 24, 5, "top")];
}

function submarine(end) {
  const body = `M12 50Q50 24 110 24H${end - 56}Q${end - 6} 24 ${end - 6} 50T${end - 56} 76H110Q50 76 12 50Z`;
  return [path("M12 26L44 50L12 74Z", "tower"), path(body, "plating"), path(`M60 50H${end - 34}`, "gun"), box(end / 2 + 22, 16, 12, 68, 5, "tower"), box(end / 2 - 14, 38, 70, 24, 12, "top")];
}

function boat(end) {
  return [plating(end, end > 100 ? 27 : 24, 0.45 * end), box(0.26 * end, 36, 0.26 * end, 28, 7, "tower"), box(0.4 * end, 40, 0.09 * end, 20, 3, "top"), end > 100 && turret(0.66 * end, 0.8)];
}

export function drawing({ name, length }, vertical = false) {
  const parts = name === "Submarine" ? submarine : length >= 5 ? carrier : length >= 3 ? warship : boat, end = 100 * length;
  return el("svg", { class: "drawing", viewBox: vertical ? `0 0 100 ${end}` : `0 0 ${end} 100`, "aria-hidden": "true" },
    el("g", { transform: vertical && `translate(0 ${end}) rotate(-90)` }, parts(end)));
}

// A small drawing, as long as the ship.
export const model = (ship) => styled(el("span", { class: "model" }, drawing(ship)), { length: ship.length });

export const squaresOf = (ship) => range(ship.length).map((k) => (ship.vertical ? [ship.row + k, ship.column] : [ship.row, ship.column + k]));

// Whether a ship had sunk by the last of these shots. Its place may be unknown although its sinking was announced.
export function isSunk({ ships, shots }, number) {
  return (ships[number]?.sunk_at ?? Infinity) <= shots.length || shots.some((shot) => shot.ship === number && shot.mark === "sunk");
}

function hitsOn({ ships, shots }, number) {
  const own = ships[number] && new Set(squaresOf(ships[number]).map(String));
  return shots.filter((shot) => (own ? own.has(String(shot.square)) : shot.ship === number)).length;
}

// The fleet and its damage, as far as the hunt shows them.
export function roster(rules, hunt) {
  return el("ul", { class: `roster${rules.ships.length > 6 ? " long" : ""}` }, rules.ships.map((ship, number) => {
    const sunk = isSunk(hunt, number), hits = sunk ? ship.length : hitsOn(hunt, number);
    const label = `${ship.name}, length ${ship.length}${sunk ? ", sunk" : hits ? `, ${hits} hit` : ""}`;
    const pegs = el("span", { class: "pegs" }, range(hits).map(() => el("i")));
    const picture = model(ship);
    picture.append(pegs);
    return el("li", { class: sunk && "sunk", "aria-label": label, title: label }, picture, el("span", { class: "name" }, ship.name));
  }));
}
