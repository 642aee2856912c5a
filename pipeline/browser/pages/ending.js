// The end of a game: who won, how close it was, and what to do next.
import { address, button, counted, el, link, range, styled } from "./elements.js";
import { oneAtATime } from "./fields.js";
import { beginMatch, gamesWon, hitsIn, hitsToWin, opponentName } from "./matches.js";
import { record } from "./memory.js";
import { drawing, isSunk } from "./ships.js";

const CONFETTI = 60;
const VERDICTS = { yours: ["victory", "Victory!"], theirs: ["defeat", "Defeat"], nobody: ["draw", "Draw"] };

export function outcome({ game, results }) {
  const shots = counted(results.at(-1).shots, "shot");
  if (!game.winner) return `Neither fleet was sunk in ${shots} each.`;
  return game.winner === "yours" ? `You sank their fleet in ${shots}.` : `They sank your fleet in ${shots}.`;
}

export function whatNext(match, toPlacing) {
  const again = oneAtATime(() => beginMatch(match.choices)), isOver = match.results.length === match.length;
  return [
    isOver ? button("Play again", again, { class: "main" }) : button("Next game", () => toPlacing(match), { class: "main" }),
    link("Review this game", address("/review", { of: match.id, game: match.game.number })),
    isOver && link("Change opponent", "/"),
  ];
}

// Shows the result over the boards. `closed` is called if the person goes back to them.
export function celebrate(match, toPlacing, closed) {
  const { rules, game: { winner, hunts } } = match, hasWon = winner === "yours";
  const margin = hitsToWin(rules) - hitsIn(hunts[hasWon ? "theirs" : "yours"]), [look, verdict] = VERDICTS[winner ?? "nobody"];
  const figures = [
    [hunts.yours.shots.length, "Shots fired"],
    [`${Math.round((100 * hitsIn(hunts.yours)) / (hunts.yours.shots.length || 1))}%`, "On target"],
    hasWon ? [rules.ships.filter((_, number) => !isSunk(hunts.theirs, number)).length, "Ships left"] : [rules.ships.filter((_, number) => isSunk(hunts.yours, number)).length, "Ships sunk"],
  ];
  const dialog = el("dialog", { class: `ending ${look}`, "aria-labelledby": "verdict", onclose: closed },
    hasWon && confetti(),
    el("div", { class: "emblem" }, drawing({ length: 4 })),
    el("h2", { id: "verdict", tabindex: -1, autofocus: true }, verdict),
    el("p", {}, `${outcome(match)} ${hasWon ? "They" : "You"} needed ${counted(margin, "more hit")}.`),
    el("dl", {}, figures.map(([figure, name]) => el("div", {}, el("dt", {}, name), el("dd", {}, figure)))),
    el("p", { class: "standing" }, standing(match)),
    el("div", { class: "row" }, whatNext(match, toPlacing), button("See the boards", () => dialog.close())));
  document.querySelector("main").append(dialog);
  dialog.showModal();
}

// How the match stands or, after a single game, the person's record at its level.
function standing(match) {
  const [yours, theirs] = [gamesWon(match, "yours"), gamesWon(match, "theirs")], isOver = match.results.length === match.length;
  if (match.length > 1) {
    if (yours === theirs) return `The match is ${isOver ? "drawn" : "level"} at ${yours} each.`;
    return `${yours > theirs ? "You" : "They"} ${isOver ? "win" : "lead"} the match by ${counted(Math.max(yours, theirs), "game")} to ${Math.min(yours, theirs)}.`;
  }
  if (!match.level) return "";
  const { played, won, fewestShots } = record(match.level, match.choices), against = `against ${opponentName(match)}`;
  if (yours && won === 1) return `That is your first win ${against}.`;
  return `You have won ${won} of ${played} ${against}.${yours && match.results[0].shots === fewestShots ? " No win of yours was quicker." : ""}`;
}

function confetti() {
  const piece = () => styled(el("i"), { across: Math.random(), delay: Math.random(), hue: Math.round(360 * Math.random()) });
  return el("div", { class: "confetti", "aria-hidden": "true" }, range(CONFETTI).map(piece));
}
