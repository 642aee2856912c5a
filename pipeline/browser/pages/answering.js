// A game at a real board: tap in each answer or correct an earlier one, and see the chances and the next shot.
import { answerName, asChances, Board, COMING, legend, squareName } from "./board.js";
import { address, aside, button, counted, el, enable, fill, link, row, show, statusLine } from "./elements.js";
import { noteProgress } from "./memory.js";
import { ask, attempt, inOrder, newest, tell } from "./server.js";
import { roster } from "./ships.js";

export function answering(game) {
  const path = `/advice/${game.id}`, { rules } = game, status = statusLine(), [askChances, askAim, askWhy] = [newest(), newest(), newest()];
  const board = new Board(rules, "Their waters", pick);
  const [answers, fleet, remark, words] = [el("div", { class: "answers", role: "group", "aria-label": "Answers" }), el("div"), el("div", { class: "remark" }), aside()];
  // `chosen` is the square that the person has tapped, and `advice` is what has come from the server for this position.
  // `refused` holds answers that can't be true as things stand, until an answer that they conflict with is corrected.
  let chosen = null, advice = {}, refused = null;
  const indexOf = (square) => game.hunt.shots.findIndex((shot) => squareName(shot.square) === squareName(square));
  const isInConflict = (square) => Boolean(refused?.squares.some((each) => squareName(each) === squareName(square)));

  const act = inOrder(async (message) => {
    tell(message);
    await attempt(async () => {
      const now = await ask(path);
      if (now.step !== game.step) take(now);
    }, () => {});
  });

  function pick(square) {
    if (game.over && indexOf(square) < 0) return;
    tell("");
    if (!isInConflict(square)) refused = null;
    chosen = square;
    draw();
  }

  // An answer is for the square that was framed when it was given, so a second tap can't land on the next one.
  function answer(text) {
    const square = chosen ?? advice.aim, { step } = game;
    if (!square) return tell("First choose the square that you called.");
    const waiting = isInConflict(square) ? refused.heard.filter((each) => each.square !== squareName(square)) : [];
    const heard = [...waiting, { square: squareName(square), answer: text }];
    act(async () => {
      if (step !== game.step) return;
      try {
        take(await ask(`${path}/answers`, { step, heard }));
      } catch (error) {
        refused = error.squares?.length ? { heard, squares: [...error.squares, square], message: error.message } : null;
        draw();
        throw error;
      }
    });
  }

  function cancel() {
    [chosen, refused] = [null, null];
    tell("");
    draw();
  }

  function take(now) {
    [game, chosen, advice, refused] = [now, null, {}, null];
    noteProgress("advice", game.id, game.over);
    fill(fleet, roster(rules, game.hunt), game.shots_left != null && !game.over && aside(`You have ${counted(game.shots_left, "shot")} left.`));
    askChances(!game.over && `/games/${game.id}/1/yours/chances?after=${game.hunt.shots.length}`, (outlook) => learn({ outlook }));
    askWhy(null);
    askAim(!game.over && `${path}/aim`, ({ square }) => {
      if (!board.grid.contains(document.activeElement)) board.moveTo(square);
      learn({ aim: square });
      askWhy(address(`${path}/why`, { square: squareName(square) }), learn);
    }, (fault) => learn({ fault }));
    draw();
  }

  function learn(more) {
    Object.assign(advice, more);
    draw();
  }

  function draw() {
    const square = chosen ?? advice.aim, earlier = square ? indexOf(square) : -1;
    board.draw(game.hunt, { tint: game.over ? null : (asChances(advice.outlook ?? {}) ?? COMING), picked: square, doubted: refused?.squares });
    words.textContent = advice.outlook ? `Each number is a chance of a hit, in percent, and the best are underlined. ${advice.outlook.words.join(" ")}` : "";
    if (refused) fill(remark, el("p", { class: "fault conflict" }, refused.message));
    else if (advice.fault) fill(remark, el("p", { class: "fault" }, advice.fault));
    else fill(remark, earlier < 0 && aside(advice.why));
    sayStatus(square, earlier);
    offerAnswers(earlier, (square && game.wrecks[squareName(square)]) ?? []);
  }

  function sayStatus(square, earlier) {
    const { shots } = game.hunt, number = shots.length + 1, name = square && squareName(square);
    const others = refused?.heard.filter((each) => each.square !== name).map((each) => each.square) ?? [];
    if (earlier >= 0) {
      status.say(`Correct shot ${earlier + 1}, at ${name}`, `It was "${answerName(rules, shots[earlier])}". Tap the right answer.`,
        others.length ? `Your answer for ${others.join(" and ")} is then taken too.` : "The later shots are kept.");
    } else if (game.sunk) status.say(`The fleet is sunk, in ${counted(shots.length, "shot")}!`, "You can still tap a shot to correct it.");
    else if (game.over) status.say(`The shots have run out, after ${shots.length}`, "The fleet is not sunk. You can still tap a shot to correct it.");
    else if (refused) status.say(`Shot ${number}: that can't be true`, `Give another answer for ${name}, or tap a marked square to correct an earlier one.`);
    else if (!square) status.say(advice.fault ? `Shot ${number}: the adviser has failed` : `Shot ${number}`, "Tap the square that you call.");
    else if (chosen) status.say(`Shot ${number}: you call ${name}`, "Tap the answer.", advice.aim && `The advice was ${squareName(advice.aim)}.`);
    else status.say(`Shot ${number}: call ${name}`, "Tap the answer, or tap another square first.", advice.chance && `The chance of a hit is ${advice.chance}.`);
  }

  // The buttons are replaced only when they change, so that one can't vanish under a finger.
  // Where a sunk ship is shown and could lie in several ways, each of those `wrecks` has a button.
  let offered = null;
  function offerAnswers(earlier, wrecks) {
    const state = String([game.step, earlier, Boolean(refused), wrecks]);
    if (offered === state) return;
    offered = state;
    const focused = [...answers.children].indexOf(document.activeElement);
    const choices = game.answers.at(earlier).flatMap((each) => (each.mark === "sunk" && wrecks.length
      ? wrecks.map((wreck) => button(`Sunk: ${wreck}`, () => answer(`sunk ${wreck}`), { class: each.mark }))
      : button(answerName(rules, each), () => answer(each.answer), { class: each.mark })));
    const undo = button("Undo", () => act(async () => take(await ask(`${path}/undo`, { step: game.step }))));
    enable(undo, game.hunt.shots.length);
    if (earlier >= 0) fill(answers, choices, button("Remove this shot", () => answer(null)), button("Cancel", cancel));
    else if (refused) fill(answers, choices, button("Cancel", cancel));
    else if (game.over && !game.sunk) fill(answers, undo);
    else fill(answers, game.over ? link("Review this game", address("/review", { of: game.id }), { class: "button main" }) : choices, undo);
    if (focused >= 0) (answers.children[focused] ?? answers.firstChild).focus();
  }

  show("Advice at a real board", el("div", { class: "desk answering" }, status.node, board.node, el("div", { class: "panel" },
    answers, remark, fleet, aside(`The adviser is ${game.shooter}, under the ${game.rules_name} rules. To correct an earlier answer, tap its square.`), words,
    row(link("New game", "/advise"), legend("miss", "hit", "sunk", "dead")))));
  take(game);
}
