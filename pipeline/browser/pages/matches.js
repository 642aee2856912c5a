// What the lobby, the battle and the ending all say of a match, and how one is begun.
import { address, counted } from "./elements.js";
import { ask, attempt } from "./server.js";

export const opponentName = (match) => match.level ?? match.shooter;
export const hitsToWin = (rules) => rules.ships.reduce((sum, ship) => sum + ship.length, 0);
export const hitsIn = (hunt) => hunt.shots.filter((shot) => shot.mark !== "miss").length;
export const gamesWon = (match, side) => match.results.filter((each) => each.winner === side).length;

export function termsOf({ rules, salvo, games }) {
  const name = rules.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
  return `${games > 1 ? counted(games, "game") : "one game"}${salvo ? " of Salvo" : ""} under the ${name} rules`;
}

// Starts the opponent's process ahead of its first move. `failed` is told why, if it can't play.
export const wake = (match, failed) => attempt(() => ask(`/matches/${match.id}/ready`, null, { isQuiet: true }), failed);

export async function beginMatch(choices) {
  const match = await ask("/matches", choices);
  location.assign(address("/", { match: match.id }));
}
