// Advice at a real board: tap in each answer, and see the chances and the next shot.
import { asChances, Board, COMING, legend, roster, squareName } from "./board.js";
import { address, aside, button, card, counted, el, enable, fill, lead, pair, row, show, statusLine } from "./elements.js";
import { choice, form, strategyChoice } from "./fields.js";
import { ask, attempt, inOrder, newest, tell } from "./server.js";

export async function open(keys) {
  if (keys.has("game")) return advise(await ask(`/advice/${encodeURIComponent(keys.get("game"))}`));
  const menu = await ask("/menu");
  const rules = choice("Rules", menu.rules, "house"), adviser = strategyChoice("Adviser", menu.strategies, "posterior");
  async function begin() {
    const game = await ask("/advice", { ...adviser.value(), rules: rules.select.value });
    location.assign(address("/advise", { game: game.id }));
  }
  show("Advice at a real board", lead("Playing a friend? Tap in the answer to each of your shots, and see every square's chance and where to fire next."),
    el("div", { class: "narrow" }, form("Start", begin, rules.node, adviser.node)));
}

function advise(game) {
  const path = `/advice/${game.id}`, status = statusLine(), [askChances, askAim] = [newest(), newest()];
  const board = new Board(game.rules, "Their waters", pick);
  const [answers, fleet, words] = [el("div", { class: "row answers", role: "group", "aria-label": "Answers" }), el("div"), el("div")];
  const undo = button("Undo", () => act(() => change("undo", {})));
  let chosen = null, aim = null, outlook = {}, fault = null;

  const act = inOrder(async (message) => {
    tell(message);
    await attempt(async () => {
      const now = await ask(path);
      if (now.step !== game.step) take(now);
    }, () => {});
  });

  function pick(square) {
    const name = squareName(square);
    if (game.over) return;
    if (game.shots.some((shot) => squareName(shot.square) === name)) return tell(`${name} has been called. Choose another square, or undo.`);
    tell("");
    chosen = square;
    draw();
  }

  // An answer is for the square that was framed when it was given, so a second tap can't land on the next one.
  function answer(text) {
    const square = chosen ?? aim, { step } = game;
    if (!square) return tell("First choose the square that you called.");
    act(() => step === game.step && change("answer", { square: squareName(square), answer: text }));
  }

  async function change(action, body) {
    take(await ask(`${path}/${action}`, { step: game.step, ...body }));
  }

  function take(now) {
    [game, chosen, aim, outlook, fault] = [now, null, null, {}, null];
    const focused = [...answers.children].indexOf(document.activeElement);
    fill(answers, game.over
      ? el("a", { class: "button main", href: address("/review", { of: game.id }) }, "Review this game")
      : game.answers.map((each) => button(each.label, () => answer(each.answer))));
    if (focused >= 0) (answers.children[focused] ?? answers.firstChild).focus();
    fill(fleet, roster(game.rules, game.shots));
    enable(undo, game.shots.length);
    askChances(!game.over && `/games/${game.id}/1/yours/chances?after=${game.shots.length}`, (found) => { outlook = found; draw(); });
    askAim(!game.over && `${path}/aim`, ({ square }) => {
      aim = square;
      if (!board.grid.contains(document.activeElement)) board.moveTo(aim);
      draw();
    }, (message) => { fault = message; draw(); });
    draw();
  }

  function draw() {
    const square = chosen ?? aim, last = game.shots.at(-1), number = game.shots.length + 1;
    board.draw({ shots: game.shots, tint: game.over ? null : (asChances(outlook) ?? COMING), picked: square });
    fill(words, fault && el("p", { class: "fault" }, fault), outlook.words && aside(`Numbers are the chances of a hit, in percent. ${outlook.words.join(" ")}`));
    const before = last && `${squareName(last.square)}: ${last.words}`;
    if (game.over) status.say(`The fleet is sunk, in ${counted(game.shots.length, "shot")}.`, before);
    else if (!square) status.say(`Shot ${number}`, before, "Choose the square that you call.");
    else if (chosen) status.say(`Shot ${number}: you call ${squareName(square)}`, "Tap the answer.", aim && `${game.shooter} would call ${squareName(aim)}.`);
    else status.say(`Shot ${number}: call ${squareName(square)}`, before, "Tap the answer, or another square.");
  }

  show("Advice at a real board", aside(`From ${game.shooter}. Rules: ${game.rules_name}.`), status.node,
    pair(card(null, board.node), card(null, answers, row(undo, el("a", { class: "button", href: "/advise" }, "New game")), fleet, legend(), words)));
  take(game);
}
