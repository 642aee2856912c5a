// What one layout costs each strategy, and how that ranks among random layouts.
import { Editor } from "./editor.js";
import { address, aside, button, card, counted, el, enable, fill, keepInAddress, link, row, show, stack, styled, table } from "./elements.js";
import { choice } from "./fields.js";
import { ask, attempt } from "./server.js";

export async function open(keys) {
  const menu = await ask("/menu"), rules = choice("Rules", menu.rules, keys.get("rules"), menu.first.rules);
  const stage = el("div", { class: "desk placing" }), results = el("div");
  let layout = null, rolled = false, run = 0;
  const go = button("Try this layout", () => attempt(tryAll), { class: "main large" });

  function changed(text, byHand) {
    [layout, rolled] = [text, !byHand];
    run += 1;
    enable(go, layout);
    fill(results);
  }

  function setUp() {
    const { name } = rules.entry(), hadFocus = document.activeElement === rules.select;
    const editor = new Editor(rules.entry(), { rules: name }, "fleet to try", (...fleet) => rules.entry().name === name && changed(...fleet));
    editor.restore();
    keepInAddress({ rules: name });
    fill(stage, editor.board.node, el("div", { class: "panel" }, editor.tools, row(go), aside("Draw a fleet, and see how long each strategy takes to sink it."), rules.node, editor.help));
    if (hadFocus) rules.select.focus();
  }

  async function tryAll() {
    const own = ++run, asked = { rules: rules.entry().name, layout }, isWanted = () => own === run;
    const { strategies, command } = await ask(address("/fleets/plan", { rules: asked.rules }), null, { isWanted });
    const found = [], [body, progress, faults] = [el("tbody"), el("p", { role: "status" }), el("div")];
    fill(results, card("How long your layout lasts", progress,
      table(["Against", "Your layout", "Compared with a random layout", "Among the random layouts"], body, { class: "folds costs" }), faults,
      aside("Each figure is a mean number of shots, with the margin of its 95% interval. More shots are better for you. A random layout is too close to call if the games don't show whether it is easier or harder to sink than yours."),
      aside("For more games, tests and a report, download the layout and run this command."), el("code", {}, command),
      row(link("Download layout.csv", address("/api/fleets/layout.csv", { ...asked, rolled }), { download: true }))));
    results.scrollIntoView();
    for (const [done, strategy] of strategies.entries()) {
      progress.textContent = `Trying ${strategy}, which is ${done + 1} of ${strategies.length}…`;
      await attempt(async () => found.push({ strategy, ...(await ask(address("/fleets/cost", { ...asked, strategy }), null, { isWanted })) }),
        (message) => faults.append(el("p", { class: "fault" }, `There is no figure for ${strategy}. ${message}`)));
      if (!isWanted()) return;
      fill(body, found.sort((a, b) => a.mean - b.mean).map(tableRow));
    }
    progress.textContent = `Your layout was tried against ${found.length} of ${strategies.length} strategies. Those that sank it soonest come first.`;
  }

  rules.select.addEventListener("change", setUp);
  show("Try a layout", stack(stage, results));
  setUp();
}

// The margin is rounded up, so that an interval is never shown narrower than it is.
const figure = (mean, margin) => `${mean.toFixed(1)} ± ${(Math.ceil(10 * margin) / 10).toFixed(1)}`;

function tableRow(cost) {
  return el("tr", {},
    el("th", { scope: "row" }, cost.strategy),
    el("td", { title: counted(cost.games, "game") }, `${figure(cost.mean, cost.margin)} shots`),
    cost.unranked ? el("td", { colspan: 2, class: "wide" }, cost.unranked) : [comparison(cost), rank(cost)]);
}

function comparison({ mean, usual, usual_margin: margin, gain: [low, high] }) {
  const difference = Math.abs(mean - usual).toFixed(1);
  const [look, words] = low > 0 ? ["longer", `Yours lasts ${difference} shots longer.`] : high < 0 ? ["sooner", `Yours sinks ${difference} shots sooner.`] : ["level", "There is no clear difference."];
  return el("td", { class: "wide" }, el("strong", { class: look }, words), " ", el("small", {}, `A random one lasts ${figure(usual, margin)}.`));
}

function rank({ easier, too_close: close, harder }) {
  const parts = Object.entries({ easier, close, harder }).map(([look, count]) => styled(el("i", { class: look }), { count }));
  return el("td", { class: "wide" }, el("div", { class: "rank", "aria-hidden": "true" }, parts),
    el("small", {}, `Of ${easier + close + harder}, yours outlasts ${easier} and is outlasted by ${harder}.${close ? " The rest are too close to call." : ""}`));
}
