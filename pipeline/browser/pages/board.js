// One board, for a pointer, a finger, the arrow keys or a screen reader.
import { el, fill, range, styled } from "./elements.js";
import { drawing, squaresOf } from "./ships.js";

const letter = (row) => String.fromCharCode(65 + row);
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -99], End: [0, 99] };
const MARKS = { miss: "Miss", hit: "Hit", sunk: "Sunk" }, VERBS = { miss: "missed", hit: "hit", sunk: "sank" };
const WIDEST_UNSCROLLED = 14;

export const squareName = ([row, column]) => `${letter(row)}${column + 1}`;
export const within = (value, count) => Math.max(0, Math.min(value, count - 1));
export const answerName = (rules, { mark, ship }) => (ship == null ? MARKS[mark] : `${MARKS[mark]}: ${rules.ships[ship].name}`);

// A shot as a sentence, such as "You hit their Carrier at E8."
export function narrate(rules, { square, mark, ship }, subject, owner) {
  if (mark === "wasted") return `${subject} ${subject === "They" ? "wasted a shot" : "was wasted"}.`;
  const object = ship == null ? (mark === "miss" ? "" : " a ship") : ` ${owner} ${rules.ships[ship].name}`.replace(" the Ship", " Ship");
  return `${subject} ${VERBS[mark]}${object} at ${squareName(square)}.`;
}

// A hunt as it stood after so many shots. What the later answers showed about the water is left out.
export function after(hunt, count) {
  return count === hunt.shots.length ? hunt : { ships: hunt.ships, shots: hunt.shots.slice(0, count) };
}

// Tints: numbers for the squares, with a shade for each. Heat is how much a shooter favours a square, from 0 to 9.
export const asHeat = (shades) => shades && { shades, numbers: shades.map((row) => row.map((each) => (each ? String(Math.round(9 * each)) : ""))), unit: " of 9" };
export const asChances = (outlook) => outlook.percents && { shades: outlook.shades, numbers: outlook.percents, unit: "%", best: outlook.likeliest };

// The numbers go at once, since they are out of date. The shading stays until the new one comes, or it would flicker.
export const COMING = {};

export class Board {
  constructor(rules, label, pick = null) {
    Object.assign(this, { rules, pick, shotsDrawn: null });
    this.squares = range(rules.rows).map((row) => range(rules.columns).map((column) =>
      el("div", { class: "square", role: "gridcell", tabindex: -1, "data-square": squareName([row, column]), "data-row": row, "data-column": column })));
    const heading = (text) => el("div", { class: "heading", "aria-hidden": "true" }, text);
    this.berths = rules.ships.map(() => el("div", { class: "berth", "aria-hidden": "true" }));
    this.grid = el("div", { role: "grid", "aria-label": label, onkeydown: (event) => this.#onKey(event) },
      ["", ...range(rules.columns).map((column) => String(column + 1))].map(heading),
      this.squares.map((squares, row) => el("div", { role: "row" }, heading(letter(row)), squares)), this.berths);
    this.node = styled(el("div", { class: "board", tabindex: -1, "data-repeats": true }, this.grid), { rows: rules.rows, columns: rules.columns });
    this.node.classList.toggle("wide", rules.columns > WIDEST_UNSCROLLED);
    this.node.classList.toggle("live", Boolean(pick));
    this.grid.addEventListener("click", (event) => {
      const square = this.squareOf(event.target);
      if (square) this.#take(square);
    });
    this.moveTo([0, 0]);
    this.draw({});
    this.shotsDrawn = null;
  }

  squareOf(node) {
    return this.grid.contains(node) && node.dataset.square ? [Number(node.dataset.row), Number(node.dataset.column)] : null;
  }

  // The one square that Tab stops at.
  moveTo([row, column], { focus = this.grid.contains(document.activeElement) } = {}) {
    if (this.cursor) this.squares[this.cursor[0]][this.cursor[1]].tabIndex = -1;
    this.cursor = [row, column];
    this.squares[row][column].tabIndex = 0;
    if (focus) this.squares[row][column].focus();
  }

  #take(square) {
    this.moveTo(square);
    this.pick?.(square);
  }

  #onKey(event) {
    const step = STEPS[event.key], [row, column] = this.cursor;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) this.moveTo([within(row + step[0], this.rules.rows), within(column + step[1], this.rules.columns)]);
    else if (event.key === "Enter" || event.key === " ") this.#take(this.cursor);
    else return;
    event.preventDefault();
  }

  // Draws a hunt, whose `ships` may have gaps. `tint` is from `asHeat` or `asChances`, or is COMING. `picked` is a square
  // to frame, `doubted` are squares whose answers conflict, and `aimed` are those of a blind volley. If there is one shot
  // more than last time, it is seen to land. A wasted shot has no square.
  draw({ ships = [], shots = [], wreckage = [], dead = [] }, { tint = null, picked = null, doubted = [], aimed = [] } = {}) {
    const landing = shots.length - 1 === this.shotsDrawn ? shots.at(-1) : null;
    const hasSunk = (ship) => Boolean(ship?.sunk_at) && ship.sunk_at <= shots.length;
    const shotAt = new Map(shots.filter((shot) => shot.square).map((shot) => [squareName(shot.square), shot]));
    const shipAt = new Map(ships.flatMap((ship, number) => (ship ? squaresOf(ship).map((each) => [squareName(each), number]) : [])));
    const [best, wrecked, empty, suspect, marked] = [tint?.best ?? [], wreckage, dead, doubted, aimed].map((squares) => new Set(squares.map(squareName)));
    this.shotsDrawn = shots.length;
    this.shades = tint === COMING ? this.shades : tint?.shades;
    this.node.classList.toggle("tinted", Boolean(this.shades));

    for (const node of this.squares.flat()) {
      const { square: name, row, column } = node.dataset, shot = shotAt.get(name), ship = shipAt.get(name);
      const isOpen = !shot && !empty.has(name), number = isOpen && tint?.numbers?.[row][column], shade = isOpen ? (this.shades?.[row][column] ?? 0) : 0;
      const isWreck = shot?.mark === "sunk" || wrecked.has(name) || hasSunk(ships[ship]);
      const looks = {
        open: !shot, ship: ship != null, dead: empty.has(name), shaded: number || shade, bright: shade > 0.64,
        best: number && best.has(name), picked: picked && squareName(picked) === name, doubted: suspect.has(name), aimed: !shot && marked.has(name),
      };
      for (const [look, isOn] of Object.entries(looks)) node.classList.toggle(look, Boolean(isOn));
      styled(node, { shade });
      const kind = isWreck ? "sunk" : shot?.mark, badge = kind === "hit" && ship == null ? this.#badge(shot.ship) : null;
      redraw(node, [kind, badge, number], () => (shot ? [mark(kind, badge), shot === landing && el("i", { class: `landing ${shot.mark}` })] : number && el("span", {}, number)));
      node.ariaLabel = [
        name, this.rules.ships[ship]?.name, shot && answerName(this.rules, shot), isWreck && shot.mark !== "sunk" && "sunk",
        looks.dead && "no ship can be here", number && number + tint.unit, looks.doubted && "in conflict", looks.aimed && "marked",
      ].filter(Boolean).join(", ");
    }
    if (landing?.square) this.#bringIntoView(landing.square);
    this.berths.forEach((berth, number) => {
      const ship = ships[number], looks = [hasSunk(ship) && "sunk", ship?.look];
      redraw(berth, [ship?.row, ship?.column, ship?.vertical, looks], () => ship && this.hull(number, ship, [...looks, landing && hasSunk(ship) && "sinking"]));
    });
  }

  // A wide board scrolls sideways on a phone.
  #bringIntoView([row, column]) {
    const { offsetLeft: left, offsetWidth: width } = this.squares[row][column], { scrollLeft, clientWidth } = this.node;
    if (left < scrollLeft || left + width > scrollLeft + clientWidth) this.node.scrollLeft = left - clientWidth / 2;
  }

  hull(number, ship, looks) {
    const node = el("div", { class: ["hull", ...looks].filter(Boolean).join(" ") }, drawing(this.rules.ships[number], ship.vertical));
    const [down, across] = ship.vertical ? [ship.length, 1] : [1, ship.length];
    node.style.gridArea = `${ship.row + 2} / ${ship.column + 2} / span ${down} / span ${across}`;
    return node;
  }

  #badge(ship) {
    const name = this.rules.ships[ship]?.name;
    return name && (name.match(/\d+$/) ?? name)[0];
  }
}

// Leaves a node alone if it already shows this state, so that its animation is not cut short or played twice.
const states = new WeakMap();
function redraw(node, state, content) {
  if (states.get(node) === String(state)) return;
  states.set(node, String(state));
  fill(node, content() || null);
}

const mark = (kind, badge) => el("span", { class: `mark ${kind}` }, badge);

export function legend(...kinds) {
  const words = { miss: "Miss", hit: "Hit", sunk: "Sunk", dead: "No ship can be here" };
  return el("div", { class: "legend" }, kinds.map((kind) => el("span", {}, el("i", { class: `swatch ${kind}` }, kind !== "dead" && mark(kind)), words[kind])));
}
