// A stored game, shot by shot, with the shooter's heat map, and another strategy on the same fleet beside it.
import { asHeat, Board, COMING, legend, squareName } from "./board.js";
import { address, aside, card, counted, el, fill, lead, pair, show, stack } from "./elements.js";
import { field, form, strategyChoice } from "./fields.js";
import { ask, attempt, newest } from "./server.js";
import { stepper } from "./stepper.js";

const MOST_LISTED = 300;

export async function open(keys) {
  const [menu, { store, cells }] = await Promise.all([ask("/menu"), ask("/cells")]);
  if (!cells.length) {
    return show("Replay a stored game", card(null, el("p", {}, `${store} holds no games to replay. Play some, and then load this page again:`),
      el("code", {}, "python -m pipeline sweep strategy=density,posterior placement=uniform games=1000")));
  }
  const filter = el("input", { type: "search", oninput: list }), cell = el("select", { required: true }), listed = aside();
  const game = el("input", { value: keys.get("game") ?? "0", list: "games", required: true, pattern: "[0-9]{1,11}|longest|shortest" });
  const others = [{ name: "", about: "Another strategy, to hunt the same fleet." }, ...menu.strategies];
  const beside = strategyChoice("Beside it", others, keys.get("beside") ?? "", keys.get("exponent")), stage = el("div");

  function list() {
    const wanted = filter.value.toLowerCase().split(/\s+/), kept = cell.value || keys.get("cell");
    const found = cells.filter(({ label }) => wanted.every((word) => label.toLowerCase().includes(word)));
    const shown = found.filter(({ id }, index) => index < MOST_LISTED || id === kept);
    fill(cell, shown.map(({ id, label, games }) => el("option", { value: id, selected: id === kept }, `${label}: ${counted(games, "game")}`)));
    listed.textContent = `${shown.length < cells.length ? `${shown.length} of ` : ""}${counted(cells.length, "cell")} in ${store}.`;
  }

  async function replay() {
    const { strategy, exponent } = beside.value(), extra = { beside: strategy, exponent }, id = cell.value;
    const found = await ask(address(`/cells/${id}/${encodeURIComponent(game.value)}`, extra));
    history.replaceState(null, "", address("/replay", { cell: id, game: found.game, ...extra }));
    const label = cells.find((each) => each.id === id).label;
    if (exponent && found.hunts[1]) found.hunts[1].shooter += ` (exponent ${exponent})`;
    fill(stage, staged(found, label, (after) => address(`/cells/${id}/${found.game}/heat`, { after, code: found.code, ...extra })));
    stage.querySelector("button.main").focus({ preventScroll: true });
    stage.scrollIntoView();
  }

  list();
  show("Replay a stored game", lead("Step through any game of a sweep, and see how much the shooter favoured each square."), stack(
    form("Replay", replay, pair(
      el("div", {}, field("Find a cell", filter), field("Cell", cell, listed)),
      el("div", {}, field("Game", game, aside("A number from 0, or longest, or shortest.")), beside.node)),
    el("datalist", { id: "games" }, ["longest", "shortest"].map((each) => el("option", { value: each })))), stage));
  if (cell.value === keys.get("cell")) await attempt(replay);
}

function staged({ game, rules, fleet, hunts }, label, heatPath) {
  const askHeat = newest();
  const sides = hunts.map((hunt) => ({ ...hunt, board: new Board(rules, `The shots of ${hunt.shooter}`), said: el("p", { role: "status" }) }));
  if (sides.length > 1) sides.forEach(({ board }) => board.node.classList.add("small"));
  const steps = stepper(Math.max(...hunts.map((hunt) => hunt.shots.length)), (shot) => {
    const draw = (heats) => sides.forEach(({ board, shots }, side) =>
      board.draw({ ships: fleet, shots: shots.slice(0, shot - 1), picked: shots[shot - 1]?.square, tint: heats ? asHeat(heats[side]) : COMING }));
    for (const { said, shots } of sides) {
      const now = shots[shot - 1];
      said.textContent = now ? `Shot ${shot}, ${squareName(now.square)}: ${now.words}` : "It has sunk the fleet.";
    }
    draw(null);
    askHeat(heatPath(shot - 1), ({ shades }) => draw(shades));
  });
  steps.go(1);
  const boards = sides.map(({ shooter, shots, board, said }) => el("div", {}, el("h2", {}, `${shooter}: ${counted(shots.length, "shot")}`), said, board.node));
  return el("section", { class: "card staged" }, el("h2", {}, `Game ${game}`), aside(label), steps.node, boards.length > 1 ? pair(boards) : el("div", { class: "narrow" }, boards), legend(),
    aside("Numbers say how much the shooter favours each square, from 0 to 9, before the framed shot. It can't see the outlined ships."));
}
