// Play: choosing an opponent, and placing a fleet. `battle.js` has the game itself.
import { battle } from "./battle.js";
import { Editor } from "./editor.js";
import { address, aside, button, card, el, enable, lead, pair, row, show, stack } from "./elements.js";
import { choice, field, form, strategyChoice, tick } from "./fields.js";
import { lessonsCard } from "./lessons.js";
import { ask, tell } from "./server.js";

export async function open(keys) {
  if (!keys.has("match")) return choose(await ask("/menu"));
  const match = await ask(`/matches/${encodeURIComponent(keys.get("match"))}`);
  const wasPlacing = match.game?.winner && sessionStorage.getItem(`placing ${match.id}`) === String(match.step);
  return match.game && !wasPlacing ? battle(match, place) : place(match);
}

function choose(menu) {
  const player = el("input", { maxlength: 40, autocomplete: "nickname", value: sessionStorage.getItem("player") });
  const games = el("input", { type: "number", min: 1, max: 100, value: 1, required: true });
  const opponent = strategyChoice("Opponent", menu.strategies, "posterior");
  const rules = choice("Rules", menu.rules, "hasbro"), hiding = choice("Where it hides", menu.placements, "random");
  const salvo = tick("Salvo: a shot for each of your ships afloat");
  let isChosen = false;
  opponent.select.addEventListener("change", () => { isChosen = true; });
  games.addEventListener("input", () => isChosen || opponent.set(games.valueAsNumber > 1 ? "learner" : "posterior"));

  async function begin() {
    const match = await ask("/matches", {
      ...opponent.value(), player: player.value, games: games.valueAsNumber, rules: rules.select.value,
      placement: hiding.select.value, salvo: salvo.box.checked,
    });
    sessionStorage.setItem("player", player.value);
    location.assign(address("/", { match: match.id }));
  }

  show("Play a strategy", lead("Hide a fleet, and sink theirs before they sink yours. Afterwards, each of your shots is graded."),
    el("div", { class: "narrow" }, form("Start", begin,
      field("Your name", player, aside("Optional. It is kept with your games, on this computer. A study of people's fleets counts only those with a name.")),
      field("Games", games, aside("Two or more make a match, in which the opponent can learn your habits.")),
      opponent.node, rules.node, hiding.node, row(salvo.node))));
}

function place(match) {
  let layout = null;
  sessionStorage.setItem(`placing ${match.id}`, match.step);
  const ready = button("Start the game", () => editor.act(setSail), { class: "main" });
  const editor = new Editor(match.rules, { match: match.id }, (text) => enable(ready, (layout = text)));
  enable(ready, false);

  async function setSail() {
    if (!layout) return;
    enable(ready, false);
    try {
      const begun = await ask(`/matches/${match.id}/fleet`, { step: match.step, layout, by_hand: editor.byHand });
      layout = null;
      editor.forget();
      battle(begun, place);
    } catch (error) {
      enable(ready, true);
      const now = await ask(`/matches/${match.id}`);
      if (now.step !== match.step) battle(now, place);
      throw error;
    }
  }

  tell("");
  const again = match.game && button("The same fleet again", () => editor.take(match.game.fleets.yours.map((ship) => ({ ...ship, byHand: match.game.by_hand }))));
  const number = match.length > 1 ? `Game ${match.results.length + 1} of ${match.length}` : "One game";
  show("Place your fleet", aside(`${number} against ${match.shooter}. Rules: ${match.rules_name}${match.salvo ? ", Salvo" : ""}.`),
    pair(card(null, editor.board.node), stack(card(null, editor.tools, row(ready, again), editor.help), match.game && lessonsCard(match))));
}
