// The first screen: three levels, any game in progress, and the other options a step away.
import { address, aside, button, counted, details, el, fill, lead, pair, show } from "./elements.js";
import { choice, field, form, leftOut, oneAtATime, strategyChoice } from "./fields.js";
import { beginMatch, hitsIn, opponentName, termsOf } from "./matches.js";
import { recall, record, remember, stillKept } from "./memory.js";
import { ask, newest, tell } from "./server.js";
import { drawing } from "./ships.js";
import { variations } from "./variations.js";

const EMBLEM_LENGTHS = [2, 4, 5];

export async function lobby() {
  const [menu, kept] = await Promise.all([ask("/menu"), stillKept("matches")]);
  const { first } = menu, last = recall("choices", {});
  const player = el("input", { maxlength: 40, autocomplete: "nickname", value: sessionStorage.getItem("player") });
  const games = el("input", { type: "number", min: 1, max: 100, value: last.games ?? 1, required: true });
  const rules = choice("Rules", menu.rules, last.rules, first.rules), varied = variations(menu.changes, last), askOffers = newest();
  const usualOpponent = () => (games.valueAsNumber > 1 ? first.opponent_in_a_match : first.opponent);
  const opponent = strategyChoice("Opponent", rules.entry().strategies, [usualOpponent()]);
  const hiding = choice("Where it hides", rules.entry().placements, first.placement);
  const [levels, terms, missing] = [el("div", { class: "levels", role: "group", "aria-label": "Levels" }), el("span"), el("div")];
  const table = () => ({ rules: rules.select.value, ...varied.value(), games: games.valueAsNumber || 1 });

  async function begin(against) {
    const invalid = [games, varied.limit].find((input) => !input.checkValidity());
    if (invalid) {
      options.open = true;
      return invalid.reportValidity();
    }
    remember("choices", table());
    sessionStorage.setItem("player", player.value);
    await beginMatch({ ...table(), ...against, player: player.value });
  }
  const beginLevel = oneAtATime((level) => begin({ strategy: level.strategy, placement: first.placement }));

  // The menu says who can play under each rule set as it stands. Under a changed one, the server has to be asked.
  function followRules() {
    const { changes } = table(), isChanged = Object.values(changes).some(Boolean);
    tell("");
    askOffers(isChanged && address(`/menu/${encodeURIComponent(rules.select.value)}`, changes), offer);
    if (!isChanged || !levels.firstChild) offer(rules.entry());
  }

  function offer({ strategies, placements, left_out: reasons }) {
    opponent.offer(strategies);
    hiding.offer(placements);
    fill(missing, leftOut(reasons.strategies, reasons.placements, menu.left_out));
    fill(levels, menu.levels.map((level, rank) =>
      strategies.some((each) => each.name === level.strategy) && levelCard(level, rank, record(level.title, table()), () => beginLevel(level))));
  }

  const sayTerms = () => { terms.textContent = `You will play ${termsOf(table())}.`; };
  let isOpponentChosen = false;
  opponent.select.addEventListener("change", () => { isOpponentChosen = true; });
  games.addEventListener("input", () => isOpponentChosen || opponent.set(usualOpponent()));
  rules.select.addEventListener("change", followRules);
  varied.node.addEventListener("input", followRules);
  const options = details([el("strong", {}, "More options"), " ", terms], form("Play this opponent", () => begin({ ...opponent.value(), placement: hiding.select.value }), pair(
    el("div", {}, el("h2", {}, "For any level or opponent"), rules.node,
      field("Games", games, aside("Two or more games make a match, in which some opponents learn your habits.")),
      field("Your name", player, aside("A name is optional. It is kept with your games on this computer, so that a study of people's fleets can count you once."))),
    el("div", {}, el("h2", {}, "Choose a strategy instead of a level"), opponent.node, hiding.node, missing)), varied.node));
  options.addEventListener("input", sayTerms);
  options.addEventListener("change", sayTerms);
  followRules();
  sayTerms();
  show("Sink their fleet", el("div", { class: "lobby" }, lead("Hide your ships, and find theirs before they find yours. How good an opponent do you want?"),
    el("div", { class: "ways-back" }, kept.map(wayBack)), levels, options));
}

function levelCard({ title, about }, rank, { played, won, fewestShots }, begin) {
  const history = won ? `You have won ${won} of ${played}. Your best win took ${counted(fewestShots, "shot")}.` : played > 0 && `You have won 0 of ${played}.`;
  return button([
    el("span", { class: "emblem" }, drawing({ length: EMBLEM_LENGTHS[rank] })),
    el("strong", {}, title), el("span", { id: `about-${rank}` }, about, history && el("small", {}, history)),
  ], begin, { class: `level rank-${rank}`, "aria-label": title, "aria-describedby": `about-${rank}` });
}

// A link to a match in progress. There is none if it has been finished elsewhere.
function wayBack(match) {
  if (!match.game || match.results.length === match.length) return null;
  const { hunts, over } = match.game;
  const standing = over ? `Game ${match.results.length + 1} of ${match.length} is next.` : `You have ${counted(hitsIn(hunts.yours), "hit")}, and they have ${hitsIn(hunts.theirs)}.`;
  return el("a", { class: "way-back", href: address("/", { match: match.id }) }, el("strong", {}, `Go on against ${opponentName(match)}`), " ", el("span", {}, standing));
}
