// Draws a fleet, by dragging, tapping or keys. The server says whether each change is legal.
import { Board, squareName, within } from "./board.js";
import { aside, button, counted, el, enable, fill, row } from "./elements.js";
import { ask, attempt, inOrder, tell } from "./server.js";
import { model, squaresOf } from "./ships.js";

const DRAG_PIXELS = 8;

export class Editor {
  // `table` names the rules to the server, and `memory` is the name under which this tab keeps the draft. `changed` is
  // given the layout as text, or null while a ship is missing, and whether it was placed by hand.
  constructor(rules, table, memory, changed) {
    Object.assign(this, { rules, table, memory, changed, ships: rules.ships.map(() => null), chosen: 0, vertical: false });
    this.act = inOrder();
    this.board = new Board(rules, "Your fleet", (square) => this.justDragged || this.act(() => this.#tap(square)));
    this.board.node.classList.add("editor");
    this.board.grid.addEventListener("pointerdown", (event) => this.#grabOnBoard(event));
    this.dock = rules.ships.map((ship, number) => {
      const node = button([model(ship), el("span", { class: "name" }, ship.name)], () => this.justDragged || this.act(() => this.#choose(number)));
      node.addEventListener("pointerdown", (event) => this.#drag(event, number, 0));
      return node;
    });
    this.turner = button("Turn", () => this.act(() => this.#turn()));
    this.prompt = el("p", { class: "prompt", role: "status" });
    this.tools = el("div", { "data-repeats": true }, this.prompt, el("div", { class: "dock", role: "group", "aria-label": "Ships" }, this.dock),
      row(this.turner, button("Roll a fleet", () => this.act(() => this.#roll())), button("Clear", () => this.take(rules.ships.map(() => null)))));
    this.help = aside("Drag a ship, or choose it and then a square. Tap the chosen ship to turn it. By keyboard: arrows move, Enter chooses or places, and R turns.");
    for (const node of [this.board.node, this.tools]) {
      node.addEventListener("keydown", (event) => {
        if (event.key.toLowerCase() === "r" && !(event.ctrlKey || event.metaKey || event.altKey)) this.act(() => this.#turn());
      });
    }
    this.#draw();
    changed(null, null);
  }

  // Brings back the tab's draft. If it was drawn under other rules, each ship that is legal under these is kept.
  restore({ orRoll = false } = {}) {
    return this.act(async () => {
      const draft = JSON.parse(sessionStorage.getItem(this.memory)) ?? [], spare = draft.filter(Boolean);
      const isSameFleet = this.rules.ships.every(({ length }, number) => draft[number] === null || draft[number]?.length === length);
      let ships = this.ships;
      for (const [number, { length }] of this.rules.ships.entries()) {
        const ship = isSameFleet ? draft[number] : spare.find((each) => each.length === length);
        if (ship && await attempt(() => this.#check(ships.with(number, ship)), () => {})) {
          ships = ships.with(number, ship);
          spare.splice(spare.indexOf(ship), 1);
        }
      }
      if (orRoll && ships.includes(null) && !draft.some((ship) => ship?.byHand)) return this.#roll();
      await this.#show(ships);
      if (spare.length) this.prompt.prepend(`${counted(spare.length, "ship")} did not fit these rules. `);
    });
  }

  take(ships) {
    return this.act(() => this.#set(ships));
  }

  // Whether a person put every ship where it is, or null if that is not known.
  get byHand() {
    const ways = this.ships.map((ship) => ship?.byHand ?? null);
    return ways.includes(false) ? false : ways.includes(null) ? null : true;
  }

  forget() {
    sessionStorage.removeItem(this.memory);
  }

  #check(ships) {
    const places = ships.map((ship) => ship && { row: ship.row, column: ship.column, vertical: ship.vertical });
    return ask("/fleets/check", { ...this.table, ships: places });
  }

  async #show(ships, moved = -1) {
    const { layout } = await this.#check(ships), isNew = !this.ships[moved];
    this.ships = ships;
    this.chosen = isNew ? ships.indexOf(null) : moved;
    this.#draw();
    this.changed(layout, this.byHand);
  }

  // Only a person's own change replaces the draft, so that a look at other rules loses nothing.
  async #set(ships, moved) {
    await this.#show(ships, moved);
    sessionStorage.setItem(this.memory, JSON.stringify(this.#whole()));
  }

  async #roll() {
    const { ships } = await ask("/fleets/roll", this.table);
    await this.#set(ships.map((ship) => ({ ...ship, byHand: false })));
  }

  #choose(number) {
    this.chosen = number;
    this.#draw();
  }

  #tap(square) {
    const [number] = this.#shipAt(square);
    if (number >= 0) return number === this.chosen ? this.#turn() : this.#choose(number);
    if (this.chosen < 0) return tell("Choose the ship to move, and then its new square.");
    return this.#put(this.chosen, square);
  }

  #turn() {
    const ship = this.ships[this.chosen];
    if (ship) return this.#put(this.chosen, [ship.row, ship.column], !ship.vertical);
    this.vertical = !this.vertical;
    this.#draw();
  }

  #isVertical(number) {
    return this.ships[number]?.vertical ?? this.vertical;
  }

  // Slid back from the edge, if it would stick out.
  #placed(number, [row, column], vertical = this.#isVertical(number)) {
    const { length } = this.rules.ships[number], [down, across] = vertical ? [length - 1, 0] : [0, length - 1];
    return { row: within(row, this.rules.rows - down), column: within(column, this.rules.columns - across), vertical, length };
  }

  #put(number, square, vertical) {
    return this.#set(this.ships.with(number, { ...this.#placed(number, square, vertical), byHand: true }), number);
  }

  #whole() {
    return this.ships.map((ship, number) => ship && { ...ship, ...this.rules.ships[number] });
  }

  // Its number, and how far along it the square lies.
  #shipAt(square) {
    const offsets = this.#whole().map((ship) => (ship ? squaresOf(ship).map(squareName).indexOf(squareName(square)) : -1));
    const number = offsets.findIndex((offset) => offset >= 0);
    return [number, offsets[number]];
  }

  #grabOnBoard(event) {
    const square = this.board.squareOf(event.target), [number, offset] = square ? this.#shipAt(square) : [-1];
    if (number >= 0) this.#drag(event, number, offset);
  }

  #drag(start, number, offset) {
    if (start.button) return;
    const over = new AbortController(), listen = (kind, handle) => addEventListener(kind, handle, { signal: over.signal });
    let ghost = null, target = null, hasMoved = false;
    listen("pointermove", ({ clientX, clientY }) => {
      hasMoved ||= Math.hypot(clientX - start.clientX, clientY - start.clientY) > DRAG_PIXELS;
      const under = hasMoved && this.board.squareOf(document.elementFromPoint(clientX, clientY));
      target = under && (this.#isVertical(number) ? [under[0] - offset, under[1]] : [under[0], under[1] - offset]);
      ghost?.remove();
      if (target) this.board.grid.append((ghost = this.board.hull(number, this.#placed(number, target), ["ghost"])));
    });
    const end = (isDropped) => () => {
      over.abort();
      ghost?.remove();
      if (isDropped && target) this.act(() => this.#put(number, target));
      // The click that follows a drag is no tap.
      this.justDragged = hasMoved;
      setTimeout(() => { this.justDragged = false; });
    };
    listen("pointerup", end(true));
    listen("pointercancel", end(false));
  }

  #draw() {
    const ships = this.#whole(), chosen = this.rules.ships[this.chosen];
    this.board.draw({ ships: ships.map((ship, number) => ship && { ...ship, look: number === this.chosen && "chosen" }) });
    this.rules.ships.forEach(({ name, length }, number) => {
      const node = this.dock[number];
      node.classList.toggle("placed", Boolean(ships[number]));
      const where = ships[number] ? `placed from ${squareName(squaresOf(ships[number])[0])}` : "not placed";
      Object.assign(node, { ariaLabel: `${name}, length ${length}, ${where}`, ariaPressed: String(number === this.chosen) });
    });
    enable(this.turner, chosen);
    const way = this.#isVertical(this.chosen) ? "down ↓" : "across →";
    fill(this.prompt, chosen ? [ships[this.chosen] ? "Move " : "Place ", el("strong", {}, chosen.name), `, running ${way}`] : "Your fleet is ready. Drag a ship to move it.");
  }
}
