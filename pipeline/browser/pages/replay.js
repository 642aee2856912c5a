// A stored game, shot by shot, with the shooter's heat map, and another strategy on the same fleet beside it.
import { after, asHeat, Board, COMING, narrate, squareName } from "./board.js";
import { address, aside, card, counted, details, el, fill, keepInAddress, lead, pair, show } from "./elements.js";
import { field, form, strategyChoice } from "./fields.js";
import { ask, attempt, newest, tell } from "./server.js";
import { stepper } from "./stepper.js";

const MOST_LISTED = 300, TITLE = "Replay a stored game";
const NONE = { name: "", about: "Another strategy can hunt the same fleet, on a second board" };

export async function open(keys) {
  const { store, cells, beside: strategiesByRules } = await ask("/cells");
  if (!cells.length) {
    return show(TITLE, card(null, el("p", {}, `${store} holds no games to replay yet. Play some with a command like this one, and then load this page again.`),
      el("code", {}, "python -m pipeline sweep games=1000")));
  }
  const filter = el("input", { type: "search", oninput: list }), cell = el("select", { required: true, onchange: followCell }), listed = aside();
  const game = el("input", { value: keys.get("game") ?? "0", list: "games", required: true, pattern: "[0-9]{1,11}|longest|shortest" });
  const chosen = () => cells.find((each) => each.id === cell.value), linked = cells.find((each) => each.id === keys.get("cell"));
  const offered = (of) => [NONE, ...(strategiesByRules[of?.rules] ?? [])];
  const beside = strategyChoice("Beside it", offered(linked), [keys.get("beside")], keys.get("exponent")), stage = el("div", { hidden: true });

  function followCell() {
    if (chosen()) beside.offer(offered(chosen()));
  }

  function list() {
    const wanted = filter.value.toLowerCase().split(/\s+/), kept = cell.value || linked?.id;
    const found = cells.filter(({ label }) => wanted.every((word) => label.toLowerCase().includes(word)));
    const shown = found.filter(({ id }, index) => index < MOST_LISTED || id === kept);
    fill(cell, shown.map(({ id, label, games }) => el("option", { value: id, selected: id === kept }, `${label}: ${counted(games, "game")}`)));
    listed.textContent = `A cell is one setting that a sweep played. The store ${store} has ${cells.length}${shown.length < cells.length ? `, and this list shows ${shown.length}` : ""}.`;
    followCell();
  }

  async function replay(shot = 0) {
    const { strategy, exponent } = beside.value(), extra = { beside: strategy, exponent }, { id, label } = chosen();
    const found = await ask(address(`/cells/${id}/${encodeURIComponent(game.value)}`, extra));
    keepInAddress({ cell: id, game: found.game, ...extra });
    const heatPath = (count) => address(`/cells/${id}/${found.game}/heat`, { after: count, code: found.code, ...extra });
    const steps = fillStage(stage, found, label, heatPath);
    [stage.hidden, intro.hidden, chooser.open] = [false, true, false];
    steps.go(shot);
    steps.next.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  const intro = lead("Step through any game of a sweep, and see how much the shooter favoured each square.");
  const chooser = details("Choose a game", form("Replay", replay, pair(
    el("div", {}, field("Find a cell", filter), field("Cell", cell, listed)),
    el("div", {}, field("Game", game, aside("Give a game's number, counted from 0, or the word longest or shortest.")), beside.node)),
  el("datalist", { id: "games" }, ["longest", "shortest"].map((each) => el("option", { value: each })))));
  chooser.open = true;
  list();
  show(TITLE, intro, chooser, stage);
  if (linked) await attempt(() => replay(Number(keys.get("shot"))));
  else if (keys.has("cell")) tell(`This link is cut off, or its games are not in ${store}. Choose a game from the list.`);
}

// Returns the stepper, whose place is the number of shots that have landed.
function fillStage(stage, { game, rules, hunts, shooters }, label, heatPath) {
  const askHeat = newest();
  const sides = hunts.map((hunt, side) => {
    const name = hunts.length === 1 ? shooters[side] : `${side ? "Played now" : "Stored"}: ${shooters[side]}`;
    return { hunt, name, board: new Board(rules, name), said: el("p", { role: "status" }) };
  });
  const steps = stepper(0, Math.max(...hunts.map((hunt) => hunt.shots.length)), (count) => {
    const draw = (heats) => sides.forEach(({ board, hunt }, side) =>
      board.draw(after(hunt, count), { picked: hunt.shots[count]?.square, tint: !hunt.shots[count] ? null : heats ? asHeat(heats[side]) : COMING }));
    for (const { said, hunt } of sides) said.textContent = progress(rules, hunt, count);
    draw(null);
    askHeat(heatPath(count), ({ shades }) => draw(shades));
  });
  fill(stage, el("section", { class: "staged" },
    el("div", { class: "hunts" }, sides.map(({ name, hunt, board, said }) => el("div", {}, el("h2", {}, `${name}, ${counted(hunt.shots.length, "shot")}`), said, board.node))),
    steps.node,
    aside(`This is game ${game} of ${label}. Each number says how much the shooter favours a square, from 0 to 9, and its next shot is framed. It can't see the ships.`)));
  return steps;
}

function progress(rules, { shots, ships }, count) {
  const afloat = ships.filter((ship) => !ship.sunk_at).length;
  if (count >= shots.length && afloat) return `The shots ran out, with ${counted(afloat, "ship")} afloat.`;
  if (count >= shots.length) return `Shot ${shots.length}, at ${squareName(shots.at(-1).square)}, sank the last ship.`;
  const last = count ? narrate(rules, shots[count - 1], `Shot ${count}`, "the") : "No shot has been fired.";
  return `${last} Next is ${shots[count].square ? squareName(shots[count].square) : "a wasted shot"}.`;
}
