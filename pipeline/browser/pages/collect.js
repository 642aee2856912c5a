// The games that have been played here, and the files that the pipeline reads.
import { address, aside, card, counted, el, lead, row, show, stack, table } from "./elements.js";
import { ask } from "./server.js";

const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
const against = (game) => (game.kind === "match" ? `against ${game.shooter}` : "at a real board");
const rulesOf = (game) => `${game.rules_name}${game.salvo ? ", Salvo" : ""}`;
const cells = (...texts) => texts.map((text) => el("td", {}, text));
const file = (path, label, more) => el("a", { href: `/api${path}`, download: true, ...more }, label);

export async function open() {
  const { folder, faults, total, games, unfinished, files } = await ask("/collection");
  show("Collect people's games", lead(`Every game played here is kept, in ${folder}. Finished ones download as the files that the pipeline reads.`),
    faults.map((fault) => el("p", { class: "fault" }, `Left out: ${fault}`)),
    stack(
      files.length > 0 && card("People's fleets", files.map(fleets)),
      card("Finished games", total ? finished(total, games) : el("p", {}, "None yet. ", el("a", { href: "/" }, "Play one."))),
      unfinished.length > 0 && card("Unfinished", table(["Began", "Player", "Game", "Rules", ""], el("tbody", {}, unfinished.map(resumable)), { class: "folds" }))));
}

function fleets({ name, rules_name, layouts, owned, command }) {
  return [
    row(file(`/collection/${name}`, `Download ${counted(layouts, "fleet")}`, { class: "button main" }), `Rules: ${rules_name}`),
    el("code", {}, command),
    aside(`What the sweep says of people rests only on fleets that a named player is known to have placed by hand, which here is ${owned} of ${layouts}. Each player counts once.`),
  ];
}

function finished(total, games) {
  return [
    row(file("/collection/games.zip", "Download everything", { class: "button" }), `${counted(total, "game")}${total > games.length ? `; the newest ${games.length} are listed` : ""}`),
    table(["Player", "Game", "Rules", "Result", "Ended", ""], el("tbody", {}, games.map(listed)), { class: "folds" }),
    aside("To grade a file of shots, run this with the game's rules:"), el("code", {}, `python -m pipeline advise position=FILE grade=true rules=${games[0].rules_name}`),
  ];
}

function listed(game) {
  const path = `/games/${game.id}/${game.number}`, isMatch = game.kind === "match";
  const result = `${!isMatch ? "sunk in" : game.winner === "yours" ? "won in" : "lost; its win took"} ${counted(game.shots[game.winner], "shot")}`;
  return el("tr", {},
    el("th", { scope: "row" }, `${game.order} `, el("bdi", {}, game.player || "anonymous")),
    cells(against(game) + (game.length > 1 ? `, game ${game.number} of ${game.length}` : ""), rulesOf(game), result, when(game.ended)),
    el("td", { class: "wide" }, el("a", { href: address("/review", { of: game.id, game: game.number }) }, "Review"), " ",
      file(`${path}/yours/shots.csv`, "Shots"), " ", isMatch && file(`${path}/theirs/shots.csv`, "Opponent's shots")));
}

function resumable(game) {
  const href = game.kind === "match" ? address("/", { match: game.id }) : address("/advise", { game: game.id });
  return el("tr", {}, cells(when(game.began), el("bdi", {}, game.player || "anonymous"),
    against(game) + (game.length > 1 ? `, ${game.finished} of ${game.length} played` : ""), rulesOf(game), el("a", { href }, "Go on")));
}
