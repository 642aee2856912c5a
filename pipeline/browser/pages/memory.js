// What this browser remembers between visits. The games themselves are kept by the server.
import { ask, attempt } from "./server.js";

export const recall = (name, otherwise) => JSON.parse(localStorage.getItem(name)) ?? otherwise;
export const remember = (name, value) => localStorage.setItem(name, JSON.stringify(value));

const MOST_IN_PROGRESS = 3;

// `kind` is "matches" or "advice". The newest comes first.
const inProgress = (kind) => recall(`${kind} in progress`, []);

// Asks the server for each of them. One that it no longer has is left out.
export async function stillKept(kind) {
  const kept = [];
  for (const id of inProgress(kind)) await attempt(async () => kept.push(await ask(`/${kind}/${id}`)), () => {});
  return kept;
}

export function noteProgress(kind, id, isOver) {
  const others = inProgress(kind).filter((each) => each !== id);
  remember(`${kind} in progress`, isOver ? others : [id, ...others].slice(0, MOST_IN_PROGRESS));
}

// A rule set that was changed has a record of its own.
const nameOf = ({ rules, changes: { size, feedback, shot_limit: limit } }) => [rules, size && `size=${size}`, feedback, limit].filter(Boolean).join(" ");

export function noteResult(match) {
  const result = { ...match.results.at(-1), level: match.level, rules: nameOf(match.choices) };
  remember("results", { ...recall("results", {}), [`${match.id} ${match.game.number}`]: result });
}

// How this browser's games have gone at one level, under the rules of these choices.
export function record(level, choices) {
  const games = Object.values(recall("results", {})).filter((each) => each.level === level && each.rules === nameOf(choices));
  const wins = games.filter((each) => each.winner === "yours").map((each) => each.shots);
  return { played: games.length, won: wins.length, fewestShots: Math.min(...wins) };
}
