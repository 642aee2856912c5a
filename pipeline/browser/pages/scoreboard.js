// The score of a battle, which stays in view: each side's hits, its games in a match, and what is happening now.
import { counted, el, fill, statusLine, styled } from "./elements.js";
import { gamesWon, hitsIn, hitsToWin, opponentName } from "./matches.js";

export function scoreboard() {
  const status = statusLine(), sides = { yours: el("div", { class: "score yours" }), theirs: el("div", { class: "score theirs" }) };
  const games = el("div", { class: "games" });

  // `hunts` are those that the boards show, which may be a shot or two behind the match.
  function draw(match, hunts) {
    const names = { yours: match.choices.player || "You", theirs: opponentName(match) }, needed = hitsToWin(match.rules);
    for (const [side, node] of Object.entries(sides)) {
      const hits = hitsIn(hunts[side]), { most_shots: limit } = match.game;
      fill(node, el("bdi", {}, names[side]), " ", el("span", {}, el("b", {}, hits), ` of ${needed} hits`), styled(el("i"), { part: hits / needed }),
        limit && el("small", {}, `${counted(limit - hunts[side].shots.length, "shot")} left`));
    }
    fill(games, match.length > 1 && `Game ${match.game.number} of ${match.length}. You have won ${gamesWon(match, "yours")}, and they have won ${gamesWon(match, "theirs")}.`);
  }

  return { draw, say: status.say, node: el("section", { class: "scoreboard", "aria-label": "Score" }, sides.yours, status.node, sides.theirs, games) };
}
