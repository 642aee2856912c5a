// What the lobby, the battle and the ending all say of a match, and how one is begun.
import { address, counted } from "./elements.js";
import { ask, attempt } from "./server.js";

export const opponentName = (match) => match.level ?? match.shooter;
export const hitsToWin = (rules) => rules.ships.reduce((sum, ship) => sum + ship.length, 0);
export const hitsIn = (hunt) => hunt.shots.filter((shot) => shot.mark === "hit" || shot.mark === "sunk").length;
export const gamesWon = (match, side) => match.results.filter((each) => each.winner === side).length;

const salvoName = (salvo) => (salvo === "blind" ? "blind Salvo" : "Salvo");

export function termsOf({ rules, salvo, again, changes, games }) {
  const name = rules.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()), varied = variedBy({ again, changes });
  return `${games > 1 ? counted(games, "game") : "one game"}${salvo ? ` of ${salvoName(salvo)}` : ""} under the ${name} rules${varied && `,${varied}`}`;
}

// Returns words such as " with Salvo and a limit of 40 shots", or none if the rule set was not varied.
export function variedBy({ salvo, again, changes: { size, feedback, shot_limit: limit } }) {
  const ways = [
    salvo && salvoName(salvo), again && "another shot for a hit", feedback && `"${feedback}" answers`,
    size && `a board of ${size} by ${size}`, limit && `a limit of ${counted(limit, "shot")}`,
  ].filter(Boolean);
  return ways.length ? ` with ${new Intl.ListFormat("en-GB").format(ways)}` : "";
}

// Starts the opponent's process ahead of its first move. `failed` is told why, if it can't play.
export const wake = (match, failed) => attempt(() => ask(`/matches/${match.id}/ready`, null, { isQuiet: true }), failed);

export async function beginMatch(choices) {
  const match = await ask("/matches", choices);
  location.assign(address("/", { match: match.id }));
}
