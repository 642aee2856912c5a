// Advice at a real board: choosing the rules and an adviser. `answering.js` has the game itself.
import { answering } from "./answering.js";
import { address, card, counted, el, fill, lead, show } from "./elements.js";
import { choice, form, leftOut, strategyChoice } from "./fields.js";
import { stillKept } from "./memory.js";
import { ask } from "./server.js";

export async function open(keys) {
  if (keys.has("game")) return answering(await ask(`/advice/${encodeURIComponent(keys.get("game"))}`));
  const [menu, kept] = await Promise.all([ask("/menu"), stillKept("advice")]);
  const rules = choice("Rules", menu.rules, menu.first.rules_at_a_board), missing = el("div");
  const adviser = strategyChoice("Adviser", rules.entry().strategies, [menu.first.adviser]);

  function followRules() {
    adviser.offer(rules.entry().strategies);
    fill(missing, leftOut(rules.entry().left_out.strategies, menu.left_out));
  }

  async function begin() {
    const game = await ask("/advice", { ...adviser.value(), rules: rules.select.value });
    location.assign(address("/advise", { game: game.id }));
  }

  rules.select.addEventListener("change", followRules);
  followRules();
  show("Advice at a real board", el("div", { class: "narrow" },
    lead("Are you playing a friend? Tap in the answer to each of your shots, and this page shows where to fire next."),
    el("div", { class: "ways-back" }, kept.map(wayBack)), card(null, form("Start", begin, rules.node, adviser.node, missing))));
}

// A link to a game in progress. There is none if it has been finished elsewhere.
function wayBack(game) {
  if (!game.hunt.shots.length || game.over) return null;
  return el("a", { class: "way-back", href: address("/advise", { game: game.id }) },
    el("strong", {}, "Go on with your game"), " ", el("span", {}, `It has ${counted(game.hunt.shots.length, "shot")} under the ${game.rules_name} rules.`));
}
