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
import { narrateVolley, Volley } from "./volley.js";
import { Waters } from "./waters.js";

const AIMING_MS = 400, LANDING_MS = 650, SINKING_MS = 1300;
const SIDES = ["yours", "theirs"];
const DEEDS = { miss: "missed", hit: "hit!", wasted: "wasted a shot" }, RESULTS = { yours: "You win!", theirs: "You lose", nobody: "It is a draw" };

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
  const volley = match.game.blind ? new Volley(() => act(fireVolley)) : null;

  // `settled` is the match as it was when the page last came to rest, so that the score gives nothing away early.
  // `landed` counts each side's shots on the boards, and `landing` ends when the last of them has been seen.
  let settled = match, landed = {}, landing = null, lastToFire = null, mayFire = false;
  const hunts = () => Object.fromEntries(SIDES.map((side) => [side, huntSoFar(side)]));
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

  // While a volley is landing, their waters show no ship that its later shots will bring to light.
  function huntSoFar(side) {
    const whole = match.game.hunts[side], part = after(whole, landed[side]);
    if (part === whole || side === "theirs") return part;
    const ships = whole.ships.map((ship) => (ship?.sunk_at && ship.sunk_at <= landed.yours ? ship : null));
    return { ...settled.game.hunts.yours, shots: part.shots, ships };
  }

  // A tap counts only in the turn in which it was made, so a double tap never spends the next one.
  function pick(square) {
    const replies = landed.theirs;
    if (mayFire) act(() => mayFire && replies === landed.theirs && fire(square));
  }

  async function fire(square) {
    const name = squareName(square);
    if (match.game.hunts.yours.shots.some((shot) => squareName(shot.square) === name)) return score.say(yourTurn(), `You have already fired at ${name}.`);
    if (volley) return mark(square);
    await land(await ask(`${path}/shot`, { step: match.step, square: name }));
    await playOn();
  }

  function mark(square) {
    if (!volley.toggle(square)) return score.say(yourTurn(), "The volley is full. Fire it, or choose a marked square to unmark it.");
    draw();
    say(yourTurn());
  }

  async function fireVolley() {
    if (!mayFire || !volley.isFull) return;
    await land(await ask(`${path}/volley`, { step: match.step, squares: volley.squares.map(squareName) }));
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
        const deed = hasSunk ? "sank a ship!" : DEEDS[hunt.shots.at(-1).mark];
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
      say(match.game.again ? "They fire again…" : "They are aiming…");
      const [next] = await Promise.all([ask(`${path}/reply`, { step: match.step }), isNewTurn && pause(AIMING_MS)]);
      await land(next);
    }
    if (match.game.over || (showsOneBoard() && arena.dataset.facing === "theirs")) await landing;
    const hasJustEnded = match.game.over && !settled.game.over;
    settle();
    if (hasJustEnded) celebrate(match, toPlacing, () => actions.firstChild.focus());
  }

  // Comes to rest, at the person's turn or at the end of the game.
  function settle() {
    const { over } = match.game, winner = match.game.winner ?? "nobody";
    // A volley that could not be sent keeps its marks.
    if (!volley?.size || settled.step !== match.step) volley?.begin(match.game.volley[1]);
    [settled, mayFire] = [match, !over];
    noteProgress("matches", match.id, match.results.length === match.length);
    face("yours");
    draw();
    if (!over) return say(yourTurn());
    noteResult(match);
    score.say(RESULTS[winner], outcome(match));
    score.node.dataset.winner = winner;
    tools.hidden = true;
    volley?.node.remove();
    fill(actions, whatNext(match, toPlacing));
    fill(learned, match.length > 1 && lessonsCard(match));
  }

  function catchUp() {
    lastToFire = null;
    landed = Object.fromEntries(SIDES.map((side) => [side, match.game.hunts[side].shots.length]));
    draw();
  }

  function yourTurn() {
    const { again, volley: [shot, of] } = match.game;
    if (volley) return `Your volley${again ? " again" : ""}: ${volley.squares.length} of ${of} marked`;
    return `Your shot${again ? " again" : ""}${match.choices.salvo ? `${again ? "," : ""} ${shot} of ${of}` : ""}`;
  }

  function say(headline) {
    const calls = [latest("yours", "You", "their"), lastToFire !== "yours" && latest("theirs", "They", "your")];
    const help = volley ? "Mark squares in their waters. Choose one again to unmark it." : "Choose a square in their waters.";
    score.say(headline, calls.some(Boolean) ? calls : mayFire && help);
  }

  // Tells of a side's last shot or, once it has all landed, of its last blind volley.
  function latest(side, subject, owner) {
    const { shots } = hunts()[side], isLanding = !mayFire && side === lastToFire;
    if (!shots.length) return null;
    if (!volley || isLanding) return narrate(rules, shots.at(-1), subject, owner);
    return narrateVolley(rules, shots.slice(-match.game.last_turns[side]), subject, owner);
  }

  function draw() {
    const now = hunts(), wantsHints = hints.box.checked && !match.game.over, wantsThoughts = thoughts.box.checked && !match.game.over;
    const chances = { path: `/games/${match.id}/${match.game.number}/yours/chances?after=${landed.yours}`, read: asChances };
    const heat = { path: mayFire && `${path}/thoughts`, read: readThoughts };
    waters.yours.draw(now.yours, wantsHints ? chances : null, volley?.squares);
    volley?.draw(mayFire);
    waters.theirs.draw(now.theirs, wantsThoughts ? heat : null);
    waters.yours.board.node.classList.toggle("live", mayFire);
    score.draw(settled, now);
    hintWords.textContent = wantsHints ? "In their waters, each number is your chance of a hit in percent, if every layout that fits the answers is equally likely." : "";
    thoughtWords.textContent = wantsThoughts ? "In your waters, each number says how much they favour that square for their next shot, from 0 to 9. They can't see your ships." : "";
  }

  function readThoughts({ shades }) {
    if (!shades) thoughtWords.textContent = "This opponent is an outside program, which can't be asked where it may fire without disturbing its game.";
    return asHeat(shades);
  }

  show(`${match.choices.player || "You"} against ${opponentName(match)}`, el("div", { class: "battle" },
    score.node, arena, volley?.node, actions, tools, hintWords, thoughtWords, learned));
  face("yours");
  catchUp();
  noteProgress("matches", match.id, false);
  if (!match.game.over) {
    waters.yours.board.moveTo([0, 0], { focus: true });
    wake(match, () => {}); // Whatever is wrong is said when the opponent has to fire.
  }
  act(playOn);
}
