// What an opponent has made of the match's finished games, shown on request.
import { Board } from "./board.js";
import { aside, counted, el, fill, pair } from "./elements.js";
import { ask, attempt } from "./server.js";

export function lessonsCard(match) {
  const body = el("div");
  const ontoggle = () => node.open && attempt(async () => fill(body, said(match, await ask(`/matches/${match.id}/lessons`))));
  const node = el("details", { class: "card", ontoggle }, el("summary", {}, `What has ${match.shooter} learned?`), body);
  return node;
}

function said({ shooter, rules, results }, { lessons, shares }) {
  if (!lessons) return el("p", {}, `${shooter} has no lessons to show. Play learner to see some.`);
  const board = new Board(rules, "Where it expects your ships"), most = Math.max(...shares.flat());
  board.node.classList.add("small");
  board.draw({
    tint: { shades: shares.map((row) => row.map((each) => each / most)), numbers: shares.map((row) => row.map((each) => (100 * each).toFixed(0))), unit: "%" },
  });
  const habits = lessons.map(({ words, trust }) =>
    el("div", {}, el("meter", { value: trust, "aria-hidden": "true" }), `${(100 * trust).toFixed(0)}% ${words}`));
  return pair(
    el("div", {}, el("p", {}, `How far it trusts each habit, after ${counted(results.length, "game")}:`), habits),
    el("div", {}, board.node, aside("Roughly the chance, in percent, that it gives to a ship of yours on each square.")));
}
