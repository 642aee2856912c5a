// The first screen: three levels, any game in progress, and the other options a step away.
import { address, aside, button, counted, details, el, fill, lead, pair, show } from "./elements.js";
import { choice, field, form, leftOut, oneAtATime, strategyChoice, tick } from "./fields.js";
import { beginMatch, hitsIn, opponentName, termsOf } from "./matches.js";
import { inProgress, recall, record, remember } from "./memory.js";
import { ask, attempt } from "./server.js";
import { drawing } from "./ships.js";

const EMBLEM_LENGTHS = [2, 4, 5];

export async function lobby() {
  const [menu, ...unfinished] = await Promise.all([ask("/menu"), ...inProgress("matches").map(wayBack)]);
  const { first } = menu, last = recall("choices", {});
  const player = el("input", { maxlength: 40, autocomplete: "nickname", value: sessionStorage.getItem("player") });
  const games = el("input", { type: "number", min: 1, max: 100, value: last.games ?? 1, required: true });
  const rules = choice("Rules", menu.rules, last.rules, first.rules), salvo = tick("Salvo: each turn has a shot for each of your ships afloat", last.salvo);
  const usualOpponent = () => (games.valueAsNumber > 1 ? first.opponent_in_a_match : first.opponent);
  const opponent = strategyChoice("Opponent", rules.entry().strategies, [usualOpponent()]);
  const hiding = choice("Where it hides", rules.entry().placements, first.placement);
  const [levels, terms, missing] = [el("div", { class: "levels", role: "group", "aria-label": "Levels" }), el("span"), el("div")];
  const table = () => ({ rules: rules.select.value, salvo: salvo.box.checked, games: games.valueAsNumber || 1 });

  async function begin(against) {
    if (!games.checkValidity()) {
      options.open = true;
      return games.reportValidity();
    }
    remember("choices", table());
    sessionStorage.setItem("player", player.value);
    await beginMatch({ ...table(), ...against, player: player.value });
  }
  const beginLevel = oneAtATime((level) => begin({ strategy: level.strategy, placement: first.placement }));

  function followRules() {
    const { name, strategies, placements, left_out: reasons } = rules.entry();
    opponent.offer(strategies);
    hiding.offer(placements);
    fill(missing, leftOut(reasons.strategies, reasons.placements, menu.left_out));
    fill(levels, menu.levels.map((level, rank) =>
      strategies.some((each) => each.name === level.strategy) && levelCard(level, rank, record(level.title, name), () => beginLevel(level))));
  }

  const sayTerms = () => { terms.textContent = `You will play ${termsOf(table())}.`; };
  let isOpponentChosen = false;
  opponent.select.addEventListener("change", () => { isOpponentChosen = true; });
  games.addEventListener("input", () => isOpponentChosen || opponent.set(usualOpponent()));
  rules.select.addEventListener("change", followRules);
  const options = details([el("strong", {}, "More options"), " ", terms], form("Play this opponent", () => begin({ ...opponent.value(), placement: hiding.select.value }), pair(
    el("div", {}, el("h2", {}, "For any level or opponent"), rules.node,
      field("Games", games, aside("Two or more games make a match, in which some opponents learn your habits.")), salvo.node,
      field("Your name", player, aside("A name is optional. It is kept with your games on this computer, so that a study of people's fleets can count you once."))),
    el("div", {}, el("h2", {}, "Choose a strategy instead of a level"), opponent.node, hiding.node, missing))));
  options.addEventListener("input", sayTerms);
  options.addEventListener("change", sayTerms);
  followRules();
  sayTerms();
  show("Sink their fleet", el("div", { class: "lobby" }, lead("Hide your ships, and find theirs before they find yours. How good an opponent do you want?"),
    el("div", { class: "ways-back" }, unfinished), levels, options));
}

function levelCard({ title, about }, rank, { played, won, fewestShots }, begin) {
  const history = won ? `You have won ${won} of ${played}. Your best win took ${counted(fewestShots, "shot")}.` : played > 0 && `You have won 0 of ${played}.`;
  return button([
    el("span", { class: "emblem" }, drawing({ length: EMBLEM_LENGTHS[rank] })),
    el("strong", {}, title), el("span", { id: `about-${rank}` }, about, history && el("small", {}, history)),
  ], begin, { class: `level rank-${rank}`, "aria-label": title, "aria-describedby": `about-${rank}` });
}

// A link to a match in progress. There is none if it has been finished elsewhere, or the server no longer has it.
async function wayBack(id) {
  let match = null;
  await attempt(async () => { match = await ask(`/matches/${id}`); }, () => {});
  if (!match?.game || match.results.length === match.length) return null;
  const { hunts, winner } = match.game;
  const standing = winner ? `Game ${match.results.length + 1} of ${match.length} is next.` : `You have ${counted(hitsIn(hunts.yours), "hit")}, and they have ${hitsIn(hunts.theirs)}.`;
  return el("a", { class: "way-back", href: address("/", { match: id }) }, el("strong", {}, `Go on against ${opponentName(match)}`), " ", el("span", {}, standing));
}
