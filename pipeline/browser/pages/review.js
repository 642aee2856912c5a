// A finished game, with each shot graded against the best on offer.
import { asChances, Board, COMING, legend, squareName } from "./board.js";
import { address, aside, button, card, el, fill, pair, row, show, statusLine, table } from "./elements.js";
import { ask, attempt, newest } from "./server.js";
import { stepper } from "./stepper.js";

export async function open(keys) {
  const [of, number] = [keys.get("of"), keys.get("game") ?? "1"], side = keys.get("side") === "theirs" ? "theirs" : "yours";
  const path = `/games/${encodeURIComponent(of)}/${encodeURIComponent(number)}/${side}`, game = await ask(path);
  const board = new Board(game.rules, "The board before this shot"), status = statusLine(), askChances = newest();
  const findings = el("div", {}, aside("Grading…")), rows = el("tbody"), scroller = el("div", { class: "scrolls", hidden: true });
  const steps = stepper(game.shots.length, draw);
  let grades = [], at = 1;

  function draw(shot) {
    at = shot;
    const { square, words } = game.shots[shot - 1], grade = grades[shot - 1];
    const drawBoard = (tint) => board.draw({ ships: game.fleet, shots: game.shots.slice(0, shot - 1), picked: square, tint });
    drawBoard(COMING);
    askChances(`${path}/chances?after=${shot - 1}`, (outlook) => drawBoard(asChances(outlook)));
    const best = grade && (grade.shortfall ? `${grade.best} had ${grade.best_words}.` : grade.exact && "No square had a better one.");
    status.say(`Shot ${shot} of ${game.shots.length}, ${squareName(square)}: ${words}`, grade && `Its chance of a hit was ${grade.chance_words}.`, best);
    [...rows.children].forEach((line, index) => { line.ariaCurrent = index + 1 === shot ? "true" : null; });
    const line = rows.children[shot - 1];
    if (line && !rows.contains(document.activeElement)) scroller.scrollTop = line.offsetTop - scroller.clientHeight / 2;
  }

  const isMatch = game.kind === "match", who = side === "yours" ? game.player || "you" : game.shooter;
  const link = (href, label, more) => el("a", { class: "button", href, ...more }, label);
  const links = row(
    link(isMatch ? address("/", { match: of }) : address("/advise", { game: of }), game.length > 1 ? "Back to the match" : "Back to the game"),
    isMatch && link(address("/review", { of, game: number, side: side === "yours" ? "theirs" : "" }), side === "yours" ? `Review ${game.shooter}` : "Review your shots"),
    link(`/api${path}/shots.csv`, "Download these shots", { download: true }));
  const title = `Review: the shots fired by ${who}`;
  if (!game.shots.length) return show(title, aside("No shot was fired."), links);
  show(title, status.node, pair(
    card(null, steps.node, board.node, legend(), aside("Numbers are the chances of a hit, in percent, before the framed shot. The best are underlined.")),
    card("Grades", findings, fill(scroller, table(["Shot", "Answer", "Chance", "Best on offer", "Given up"], rows)))), links);
  steps.go(1);
  await attempt(async () => {
    const graded = await ask(`${path}/grades`);
    grades = graded.grades;
    fill(findings, el("ul", {}, graded.findings.map((each) => el("li", {}, each))), aside(graded.caveat));
    fill(rows, grades.map((grade) => el("tr", {},
      el("td", {}, button(`${grade.number}. ${grade.shot}`, () => steps.go(grade.number), { tabindex: -1 })),
      [grade.answer, grade.chance_words, `${grade.best} ${grade.best_words}`, givenUp(grade)].map((each) => el("td", {}, each)))));
    scroller.hidden = false;
    draw(at);
  }, (message) => fill(findings, el("p", { class: "fault" }, message)));
}

function givenUp({ shortfall, exact }) {
  if (exact && !shortfall) return "✓ best";
  const points = 100 * shortfall;
  return exact && points < 0.1 ? "under 0.1 points" : `${exact ? "" : "about "}${points.toFixed(1)} points`;
}
