// The games that have been played here, and the files that the pipeline reads.
import { address, aside, card, counted, el, lead, link, row, show, stack } from "./elements.js";
import { variedBy } from "./matches.js";
import { ask } from "./server.js";

const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
const playerOf = (game) => el("bdi", {}, game.player || "anonymous");
const against = (game) => (game.kind === "match" ? `against ${game.shooter}` : "at a real board");
const rulesOf = (game) => `${game.rules_name} rules${variedBy(game)}`;
const download = (name, path, attributes) => link(`Download ${name}`, `/api${path}`, { download: true, ...attributes });

export async function open() {
  const { folder, faults, total, games, unfinished, files } = await ask("/collection");
  show("Collect people's games", lead(`Every game played here is kept in ${folder}. You can download the finished ones as files that the commands read.`),
    faults.map((fault) => el("p", { class: "fault" }, `A game is left out. ${fault}`)),
    stack(
      unfinished.length > 0 && card("Games in progress", el("ul", { class: "games-list scrolls" }, unfinished.map(resumable))),
      files.length > 0 && card("People's fleets", files.map(fleets)),
      card("Finished games", total ? finished(total, games) : el("p", {}, "No game has been finished yet. ", el("a", { href: "/" }, "Play one.")))));
}

function fleets({ name, rules_name, changes, layouts, owned, command }) {
  return el("div", { class: "fleets-file" },
    row(download(name, `/collection/${name}`, { class: "button main" }), `It has ${counted(layouts, "fleet")} from games under the ${rules_name} rules${variedBy({ changes })}.`),
    el("code", {}, command),
    aside(`This command plays against the file. What it says of people rests only on the fleets that a named player placed by hand, which here is ${owned} of ${layouts}. Each player counts once.`));
}

function finished(total, games) {
  const listed = total > games.length ? ` The newest ${games.length} are listed here.` : "";
  return [
    row(download("games.zip", "/collection/games.zip"), `It has the fleets and shots of ${counted(total, "game")}.${listed}`),
    el("ul", { class: "games-list" }, games.map(finishedGame)),
  ];
}

function finishedGame(game) {
  const shots = counted(game.shots[game.winner ?? "yours"], "shot"), part = game.length > 1 ? `, game ${game.number} of ${game.length}` : "";
  const result = game.kind !== "match" ? `sank the fleet in ${shots}` : `${{ yours: "won in", theirs: "lost in" }[game.winner] ?? "drew after"} ${shots}`;
  const caveat = game.salvo === "blind" ? " The file has no volleys, so it grades each as if all the answers before it had been known. Review does not." : "";
  const files = Object.entries(game.files).map(([side, name]) => download(name, `/games/${game.id}/${game.number}/${side}/shots.csv`));
  return el("li", {},
    el("div", {}, el("strong", {}, `Game ${game.order}: `, playerOf(game)), ` ${result} ${against(game)}.`, aside(`${when(game.ended)}, ${rulesOf(game)}${part}`)),
    link("Review", address("/review", { of: game.id, game: game.number })),
    el("details", {}, el("summary", {}, "Files"), row(files), aside(`This command grades the player's shots.${caveat}`), el("code", {}, game.command)));
}

function resumable(game) {
  const href = game.kind === "match" ? address("/", { match: game.id }) : address("/advise", { game: game.id });
  const part = game.length > 1 ? `, ${game.finished} of ${game.length} games played` : "";
  return el("li", {}, el("div", {}, el("strong", {}, playerOf(game)), ` is playing ${against(game)}.`, aside(`${when(game.began)}, ${rulesOf(game)}${part}`)), link("Go on", href));
}
