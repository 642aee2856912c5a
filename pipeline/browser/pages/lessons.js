// What an opponent has made of the match's finished games, shown on request.
import { Board } from "./board.js";
import { aside, counted, details, el, fill, pair } from "./elements.js";
import { opponentName } from "./matches.js";
import { ask, attempt } from "./server.js";

export function lessonsCard(match) {
  const body = el("div"), node = details(`What has ${opponentName(match)} learned?`, body);
  node.classList.add("lessons");
  node.addEventListener("toggle", () => node.open && attempt(async () => fill(body, said(match, await ask(`/matches/${match.id}/lessons`)))));
  return node;
}

function said(match, { lessons, shares }) {
  if (!lessons) return el("p", {}, `${opponentName(match)} has no lessons to show. You can choose an opponent that learns under More options, on the first screen.`);
  const board = new Board(match.rules, "Where it expects your ships"), most = Math.max(...shares.flat());
  const each = (change) => shares.map((row) => row.map(change));
  board.draw({}, { tint: { shades: each((share) => share / most), numbers: each((share) => (100 * share).toFixed(0)), unit: "%" } });
  const habits = lessons.map(({ words, trust }) =>
    el("div", { class: "habit" }, el("meter", { value: trust, "aria-hidden": "true" }), `${(100 * trust).toFixed(0)}% ${words}`));
  return pair(
    el("div", {}, el("p", {}, `After ${counted(match.results.length, "game")}, this is how far it trusts each guess about your habits.`), habits),
    el("div", {}, board.node, aside("Each number is roughly the chance, in percent, that it gives to a ship of yours on that square.")));
}
