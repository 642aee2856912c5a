// A game against a strategy, from the first shot to the last.
import { asChances, asHeat, Board, COMING, legend, roster, squareName } from "./board.js";
import { address, aside, button, card, counted, el, fill, pair, row, show, stack, statusLine } from "./elements.js";
import { tick } from "./fields.js";
import { lessonsCard } from "./lessons.js";
import { ask, attempt, inOrder, newest, tell } from "./server.js";

const VOLLEY_PAUSE_MS = 250;

// `place` is called with the match, for its next game.
export function battle(match, place) {
  const path = `/matches/${match.id}`, { rules, shooter } = match, status = statusLine();
  const target = new Board(rules, "Their waters", (square) => isReplying || act(() => fire(square)));
  const home = new Board(rules, "Your waters");
  const hints = tick("Show my chances of a hit", draw), thoughts = tick(`Show what ${shooter} is thinking`, draw);
  const [theirRoster, yourRoster, hintWords, thoughtWords, actions] = [el("div"), el("div"), aside(), aside(), row()];
  const [askHints, askThoughts] = [newest(), newest()];
  let isReplying = false, recent = [];
  home.node.classList.add("small");
  status.node.classList.toggle("tall", match.salvo);

  // Another tab may have moved, so a refusal is followed by a fresh look.
  const act = inOrder(async (message) => {
    tell(message);
    const { step } = match;
    await attempt(async () => { match = await ask(path); }, () => {});
    if (match.step !== step) recent = [];
    draw();
    if (match.game.turn === "theirs") fill(actions, button(`Let ${shooter} move`, () => act(replies), { class: "main" })).hidden = false;
  });

  function heard(side) {
    const shot = match.game.shots[side].at(-1);
    return { side, text: `${squareName(shot.square)}: ${shot.words}` };
  }

  async function fire(square) {
    const opensTurn = match.game.volley[0] === 1;
    match = await ask(`${path}/shot`, { step: match.step, square: squareName(square) });
    recent = [...(opensTurn ? [] : recent), heard("yours")];
    await replies();
  }

  async function replies() {
    // A shot at a slow opponent's turn is dropped. One that is merely quick waits its turn.
    const slow = setTimeout(() => { isReplying = true; }, 400);
    try {
      for (draw(); match.game.turn === "theirs"; draw()) {
        if (match.game.volley[0] > 1 && !matchMedia("(prefers-reduced-motion)").matches) await new Promise((done) => setTimeout(done, VOLLEY_PAUSE_MS));
        match = await ask(`${path}/reply`, { step: match.step });
        recent.push(heard("theirs"));
      }
    } finally {
      clearTimeout(slow);
      isReplying = false;
    }
    if (match.game.winner) actions.querySelector("a, button").focus();
  }

  function sayStatus() {
    const { turn, winner, volley: [shot, of] } = match.game;
    const calls = [["yours", "You"], ["theirs", shooter]].map(([side, who]) => {
      const own = recent.filter((each) => each.side === side);
      return own.length && `${who} called ${own.map((each) => each.text).join(" ")}`;
    });
    if (!winner) {
      const headline = turn === "theirs" ? `${shooter} is aiming…` : match.salvo ? `Your shot ${shot} of ${of}` : "Your shot";
      return status.say(headline, recent.length ? calls : "Choose a square in their waters.");
    }
    const shots = counted(match.results.at(-1).shots, "shot");
    status.say(winner === "yours" ? `You win, in ${shots}.` : `${shooter} wins, in ${shots}.`, calls, match.length > 1 && score(match));
  }

  function offerEnding() {
    const hasMore = match.results.length < match.length;
    const review = address("/review", { of: match.id, game: match.game.number });
    fill(actions, hasMore && button("Next game", () => place(match), { class: "main" }),
      el("a", { class: hasMore ? "button" : "button main", href: review }, "Review this game"),
      !hasMore && el("a", { class: "button", href: "/" }, "Play again"));
    fill(learned, match.length > 1 && lessonsCard(match));
  }

  function draw() {
    const { number, fleets, shots, winner, turn } = match.game;
    const drawTarget = (tint) => target.draw({ ships: fleets.theirs, shots: shots.yours, tint, picked: shots.yours.at(-1)?.square });
    const drawHome = (tint) => home.draw({ ships: fleets.yours, shots: shots.theirs, tint, picked: shots.theirs.at(-1)?.square });
    const wantsHints = hints.box.checked && !winner, wantsThoughts = thoughts.box.checked && !winner;
    drawTarget(wantsHints ? COMING : null);
    drawHome(wantsThoughts ? COMING : null);
    status.node.classList.toggle("final", Boolean(winner));
    fill(theirRoster, roster(rules, shots.yours));
    fill(yourRoster, roster(rules, shots.theirs));
    hints.node.hidden = thoughts.node.hidden = Boolean(winner);
    actions.hidden = !winner;
    hintWords.hidden = !wantsHints;
    thoughtWords.textContent = wantsThoughts ? "How much it favours each square for its next shot, from 0 to 9. It can't see your ships." : "";
    askHints(wantsHints && `/games/${match.id}/${number}/yours/chances?after=${shots.yours.length}`, (outlook) => {
      drawTarget(asChances(outlook));
      hintWords.textContent = `Numbers are in percent. ${outlook.words.join(" ")}`;
    });
    askThoughts(wantsThoughts && turn === "yours" && `${path}/thoughts`, ({ shades }) => drawHome(asHeat(shades)));
    heading.textContent = `${match.length > 1 ? `Game ${number} of ${match.length}. ` : ""}Rules: ${match.rules_name}${match.salvo ? ", Salvo" : ""}.`;
    sayStatus();
    if (winner) offerEnding();
  }

  const heading = aside(), learned = el("div", {}, match.length > 1 && lessonsCard(match));
  show(`${match.player || "You"} against ${shooter}`, heading, status.node, actions, stack(
    pair(card("Their waters", target.node, theirRoster, hints.node, hintWords), card("Your waters", home.node, yourRoster, thoughts.node, thoughtWords)),
    legend(), learned));
  if (!match.game.winner) target.moveTo([0, 0], { focus: true });
  act(replies);
}

function score({ results, length, shooter }) {
  const yours = results.filter((each) => each.winner === "yours").length, theirs = results.length - yours;
  const verdict = yours > theirs ? "You win the match." : yours < theirs ? `${shooter} wins the match.` : "The match is drawn.";
  return `Games won: you ${yours}, ${shooter} ${theirs}. ${results.length === length ? verdict : ""}`;
}
