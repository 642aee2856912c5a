// What one layout costs each strategy, and how that ranks among random layouts.
import { Editor } from "./editor.js";
import { address, aside, button, card, counted, el, enable, fill, lead, pair, row, show, stack, table } from "./elements.js";
import { choice } from "./fields.js";
import { ask, attempt } from "./server.js";

const FIRST = ["posterior", "density", "weighted", "robust"], LAST = "lookahead";

export async function open(keys) {
  const menu = await ask("/menu"), rules = choice("Rules", menu.rules, keys.get("rules") ?? "hasbro");
  const stage = el("div"), results = el("div");
  let layout = null, rolled = false, run = 0;
  const go = button("Try this layout", () => attempt(tryAll), { class: "main" });

  function changed(text, byHand) {
    [layout, rolled] = [text, !byHand];
    run += 1;
    enable(go, layout);
    fill(results);
  }

  function setUp() {
    const { name } = rules.entry(), hadFocus = document.activeElement === rules.select;
    const editor = new Editor(rules.entry(), { rules: name }, (...fleet) => rules.entry().name === name && changed(...fleet));
    history.replaceState(null, "", address("/layout", { rules: name }));
    changed(null);
    fill(stage, pair(card(null, editor.board.node), card(null, editor.tools, row(go), editor.help, rules.node)));
    if (hadFocus) rules.select.focus();
  }

  async function tryAll() {
    const own = ++run, asked = { rules: rules.entry().name, layout }, isWanted = () => own === run;
    const { command } = await ask(address("/fleets/command", { rules: asked.rules }), null, isWanted);
    const names = menu.strategies.map((each) => each.name), body = el("tbody"), progress = el("p", { role: "status" });
    const order = [...new Set([...FIRST, ...names.filter((name) => name !== LAST), LAST])].filter((name) => names.includes(name));
    const found = [], faults = el("div"), scale = el("span");
    fill(results, card("What it costs", progress, table(["Strategy", "Your layout", "A random one", "Harder than", "Among random layouts"], body, { class: "folds" }), faults,
      aside("Costs are mean shots, with 95% intervals; higher is better for you. The range of a rank leaves open each random layout that can't be told from yours. In the strips, thin lines are random layouts as measured, and the thick one is yours.", scale),
      aside("For more games, tests and a report, download it and run:"), el("code", {}, command),
      row(el("a", { class: "button", download: true, href: address("/api/fleets/layout.csv", { ...asked, rolled }) }, "Download this layout"))));
    results.scrollIntoView();
    for (const [done, strategy] of order.entries()) {
      progress.textContent = `Trying ${strategy}, ${done + 1} of ${order.length}…`;
      await attempt(async () => found.push({ strategy, ...(await ask(address("/fleets/cost", { ...asked, strategy }), null, isWanted)) }),
        (message) => faults.append(el("p", { class: "fault" }, `No figure for ${strategy}. ${message}`)));
      if (!isWanted()) return;
      const means = found.flatMap((each) => [each.mean, ...(each.others ?? [])]), [low, high] = [Math.floor(Math.min(...means)), Math.ceil(Math.max(...means))];
      fill(body, lines(found, low, high));
      if (found.length) scale.textContent = ` The strips run from ${low} to ${high} shots.`;
    }
    progress.textContent = `Tried against ${found.length} of ${order.length} strategies, which are listed by their mean on it.`;
  }

  rules.select.addEventListener("change", setUp);
  show("Try a layout", lead("Draw a fleet, and see how long each strategy takes to sink it."), stack(stage, results));
  setUp();
}

function lines(found, low, high) {
  const line = (kind, mean, y1, y2) => {
    const x = `${(100 * (mean - low)) / (high - low || 1)}%`;
    return el("line", { class: kind, x1: x, x2: x, y1, y2 });
  };
  // Rounded up, so that an interval is never shown narrower than it is.
  const figure = (mean, margin) => `${mean.toFixed(1)} ± ${(Math.ceil(10 * margin) / 10).toFixed(1)}`;
  return found.toSorted((a, b) => a.mean - b.mean).map((each) => el("tr", {},
    el("th", { scope: "row" }, each.strategy),
    el("td", { title: counted(each.games, "game") }, `${figure(each.mean, each.margin)} shots`),
    each.unranked ? el("td", { colspan: 3, class: "wide" }, each.unranked) : [
      el("td", { "data-name": "random:" }, figure(each.usual, each.usual_margin)),
      el("td", { "data-name": "harder than" }, `${each.at_least}${each.at_most > each.at_least ? ` to ${each.at_most}` : ""} of ${each.others.length}`),
      el("td", { class: "wide drawn" }, el("svg", { class: "strip", "aria-hidden": "true" }, each.others.map((mean) => line("other", mean, 5, 17)), line("own", each.mean, 0, 22))),
    ]));
}
