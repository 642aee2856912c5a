// Play opens at the choice of an opponent, at the placing of a fleet, or in the battle, as far as the match has come.
import { battle } from "./battle.js";
import { lobby } from "./lobby.js";
import { place, wasPlacing } from "./placing.js";
import { ask } from "./server.js";

export async function open(keys) {
  if (!keys.has("match")) return lobby();
  const match = await ask(`/matches/${encodeURIComponent(keys.get("match"))}`);
  const toBattle = (begun) => battle(begun, (ended) => place(ended, toBattle));
  return match.game && !wasPlacing(match) ? toBattle(match) : place(match, toBattle);
}
