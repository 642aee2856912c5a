// A game against a strategy, from the first shot to the last. The server's shots are shown one at a time.
import { after, asChances, asHeat, legend, narrate, squareName } from "./board.js";
import { aside, button, el, fill, row, show } from "./elements.js";
import { celebrate, outcome, whatNext } from "./ending.js";
import { tick } from "./fields.js";
import { lessonsCard } from "./lessons.js";
import { opponentName, wake } from "./matches.js";
import { noteProgress, noteResult, recall, remember } from "./memory.js";
import { scoreboard } from "./scoreboard.js";
import { ask, attempt, inOrder, tell } from "./server.js";
import { Waters } from "./waters.js";

const AIMING_MS = 400, LANDING_MS = 650, SINKING_MS = 1300;
const SIDES = ["yours", "theirs"];

// `toPlacing` is called with the match, for its next game.
export function battle(match, toPlacing) {
  const path = `/matches/${match.id}`, { rules } = match, score = scoreboard();
  const waters = {
    yours: new Waters(rules, "yours", "Their waters", () => face("yours"), pick),
    theirs: new Waters(rules, "theirs", "Your waters", () => face("theirs")),
  };
  const hints = tick("Show my chances", false, draw), thoughts = tick("Show where they may fire", false, draw);
  const quick = tick("No pauses", recall("quick", false), () => remember("quick", quick.box.checked));
  const [tools, hintWords, thoughtWords] = [el("div", { class: "tools" }), aside(), aside()];
  fill(tools, row(hints.node, thoughts.node, quick.node), legend("miss", "hit", "sunk", "dead"));
  const [actions, learned] = [el("div", { class: "row actions" }), el("div", {}, match.length > 1 && lessonsCard(match))];
  const arena = el("div", { class: "arena" }, waters.yours.node, waters.theirs.node);

  // `settled` is the match as it was when the page last came to rest, so that the score gives nothing away early.
  // `landed` counts each side's shots on the boards, and `landing` ends when the last of them has been seen.
  let settled = match, landed = {}, landing = null, lastToFire = null, mayFire = false;
  const hunts = () => Object.fromEntries(SIDES.map((side) => [side, after(match.game.hunts[side], landed[side])]));
  const pause = (milliseconds) => new Promise((done) => (quick.box.checked ? done() : setTimeout(done, milliseconds)));
  const showsOneBoard = () => getComputedStyle(arena).getPropertyValue("--boards").trim() === "1";

  // Another tab may have moved, so a refusal is followed by a fresh look.
  const act = inOrder(async (message) => {
    tell(message);
    await attempt(async () => { match = await ask(path); }, () => {});
    catchUp();
    if (match.game.turn !== "theirs") return settle();
    say("They could not fire");
    fill(actions, button("Let them try again", () => act(playOn), { class: "main" }));
  });

  function face(side) {
    arena.dataset.facing = side;
  }

  // A tap counts only in the turn in which it was made, so a double tap never spends the next one.
  function pick(square) {
    const replies = landed.theirs;
    if (mayFire) act(() => mayFire && replies === landed.theirs && fire(square));
  }

  async function fire(square) {
    const name = squareName(square);
    if (match.game.hunts.yours.shots.some((shot) => squareName(shot.square) === name)) return score.say(yourTurn(), `You have already fired at ${name}.`);
    await land(await ask(`${path}/shot`, { step: match.step, square: name }));
    await playOn();
  }

  // Shows each shot that is new in this state of the match.
  async function land(next) {
    [match, mayFire] = [next, false];
    let isFirst = true;
    for (const side of SIDES) {
      while (landed[side] < match.game.hunts[side].shots.length) {
        if (!isFirst) await landing;
        isFirst = false;
        landed[side] += 1;
        lastToFire = side;
        face(side);
        draw();
        const hunt = hunts()[side], hasSunk = waters[side].announceSinking(hunt);
        const deed = hasSunk ? "sank a ship!" : hunt.shots.at(-1).mark === "miss" ? "missed" : "hit!";
        say(`${side === "yours" ? "You" : "They"} ${deed}`);
        landing = pause(hasSunk ? SINKING_MS : LANDING_MS);
      }
    }
  }

  // Lets the opponent fire for as long as it is their turn.
  async function playOn() {
    fill(actions);
    while (match.game.turn === "theirs") {
      await landing;
      const isNewTurn = arena.dataset.facing !== "theirs";
      face("theirs");
      say("They are aiming…");
      const [next] = await Promise.all([ask(`${path}/reply`, { step: match.step }), isNewTurn && pause(AIMING_MS)]);
      await land(next);
    }
    if (match.game.winner || (showsOneBoard() && arena.dataset.facing === "theirs")) await landing;
    const hasJustEnded = match.game.winner && !settled.game.winner;
    settle();
    if (hasJustEnded) celebrate(match, toPlacing, () => actions.firstChild.focus());
  }

  // Comes to rest, at the person's turn or at the end of the game.
  function settle() {
    const { winner } = match.game;
    [settled, mayFire] = [match, !winner];
    noteProgress("matches", match.id, match.results.length === match.length);
    face("yours");
    draw();
    if (!winner) return say(yourTurn());
    noteResult(match);
    score.say(winner === "yours" ? "You win!" : "You lose", outcome(match));
    score.node.dataset.winner = winner;
    tools.hidden = true;
    fill(actions, whatNext(match, toPlacing));
    fill(learned, match.length > 1 && lessonsCard(match));
  }

  function catchUp() {
    lastToFire = null;
    landed = Object.fromEntries(SIDES.map((side) => [side, match.game.hunts[side].shots.length]));
    draw();
  }

  function yourTurn() {
    const [shot, of] = match.game.volley;
    return match.choices.salvo ? `Your shot ${shot} of ${of}` : "Your shot";
  }

  function say(headline) {
    const [yours, theirs] = SIDES.map((side) => hunts()[side].shots.at(-1));
    const calls = [yours && narrate(rules, yours, "You", "their"), theirs && lastToFire !== "yours" && narrate(rules, theirs, "They", "your")];
    score.say(headline, calls.some(Boolean) ? calls : mayFire && "Choose a square in their waters.");
  }

  function draw() {
    const now = hunts(), wantsHints = hints.box.checked && !match.game.winner, wantsThoughts = thoughts.box.checked && !match.game.winner;
    const chances = { path: `/games/${match.id}/${match.game.number}/yours/chances?after=${landed.yours}`, read: asChances };
    const heat = { path: mayFire && `${path}/thoughts`, read: ({ shades }) => asHeat(shades) };
    waters.yours.draw(now.yours, wantsHints ? chances : null);
    waters.theirs.draw(now.theirs, wantsThoughts ? heat : null);
    waters.yours.board.node.classList.toggle("live", mayFire);
    score.draw(settled, now);
    hintWords.textContent = wantsHints ? "In their waters, each number is your chance of a hit in percent, if every layout that fits the answers is equally likely." : "";
    thoughtWords.textContent = wantsThoughts ? "In your waters, each number says how much they favour that square for their next shot, from 0 to 9. They can't see your ships." : "";
  }

  show(`${match.choices.player || "You"} against ${opponentName(match)}`, el("div", { class: "battle" },
    score.node, arena, actions, tools, hintWords, thoughtWords, learned));
  face("yours");
  catchUp();
  noteProgress("matches", match.id, false);
  if (!match.game.winner) {
    waters.yours.board.moveTo([0, 0], { focus: true });
    wake(match, () => {}); // Whatever is wrong is said when the opponent has to fire.
  }
  act(playOn);
}
