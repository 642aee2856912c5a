// One side's half of a battle: a board, the fleet that is hidden on it, and on request numbers for its squares.
import { Board, COMING } from "./board.js";
import { button, el, fill } from "./elements.js";
import { newest } from "./server.js";
import { isSunk, roster } from "./ships.js";

export class Waters {
  // `side` is the one that fires here. `enlarge` is called when a person taps the small board of a narrow screen.
  constructor(rules, side, title, enlarge, pick = null) {
    Object.assign(this, { rules, askTint: newest(), board: new Board(rules, title, pick) });
    this.fleet = el("div", { class: "fleet" });
    this.callout = el("div", { class: "callout", "aria-hidden": "true" });
    this.node = el("section", { class: `waters ${side}` }, el("h2", {}, title), this.fleet,
      el("div", { class: "sea" }, this.board.node, this.callout, button("", enlarge, { class: "enlarge", "aria-label": `Show ${title.toLowerCase()}` })));
  }

  // `tinting` may have the `path` of the numbers, and `read`, which turns the server's answer into a tint.
  // `aimed` are the squares that are marked for a blind volley.
  draw(hunt, tinting, aimed = []) {
    const drawBoard = (tint) => this.board.draw(hunt, { tint, aimed, picked: hunt.shots.at(-1)?.square });
    drawBoard(tinting ? COMING : null);
    fill(this.fleet, roster(this.rules, hunt));
    this.askTint(tinting?.path, (found) => drawBoard(tinting.read(found)));
  }

  // Calls out the ship that the hunt's last shot sank, and returns whether there was one.
  announceSinking(hunt) {
    const before = { ...hunt, shots: hunt.shots.slice(0, -1) };
    const ship = this.rules.ships.find((_, number) => isSunk(hunt, number) && !isSunk(before, number));
    const name = ship?.name ?? (hunt.shots.at(-1).mark === "sunk" && "Ship");
    if (name) fill(this.callout, el("span", {}, `${name} sunk!`));
    return Boolean(name);
  }
}
