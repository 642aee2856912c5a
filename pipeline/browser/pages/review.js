// A finished game, with each shot graded against the best on offer. It leads from one mistake to the next.
import { after, answerName, asChances, Board, COMING, squareName } from "./board.js";
import { address, aside, button, counted, details, el, enable, fill, link, row, show, statusLine, styled, table } from "./elements.js";
import { ask, attempt, newest } from "./server.js";
import { stepper } from "./stepper.js";

const VERDICTS = { best: "★ Best shot", good: "✓ Good shot", mistake: "? Mistake", blunder: "?? Blunder" };
const isMistake = (grade) => grade.verdict === "mistake" || grade.verdict === "blunder";
const badge = ({ verdict }) => el("span", { class: `verdict ${verdict}` }, VERDICTS[verdict]);

export async function open(keys) {
  const [of, number] = [keys.get("of"), keys.get("game") ?? "1"], side = keys.get("side") === "theirs" ? "theirs" : "yours";
  const path = `/games/${encodeURIComponent(of)}/${encodeURIComponent(number)}/${side}`, game = await ask(path), { shots } = game.hunt;
  const title = side === "yours" ? "Review of your shots" : `Review of the shots of ${game.shooter}`;
  if (!shots.length) return show(title, aside("No shot was fired."), links(game, of, number, side));

  const board = new Board(game.rules, "The board before this shot"), status = statusLine(), askChances = newest();
  const [summary, chart, everyShot] = [el("p", {}, "Grading the shots…"), el("div", { class: "chart", "aria-hidden": "true", "data-repeats": true }), el("div")];
  let grades = [], hasMoved = keys.has("shot");
  const steps = stepper(1, shots.length, draw);
  const neighbours = () => [grades.findLast((each) => isMistake(each) && each.number < steps.at()), grades.find((each) => isMistake(each) && each.number > steps.at())];
  const jumps = ["← Previous mistake", "Next mistake →"].map((label, way) => button(label, () => steps.go(neighbours()[way].number), { class: way === 1 && "main" }));

  function draw(shot) {
    const { square } = shots[shot - 1], grade = grades[shot - 1];
    // A shot of a blind volley is shown with what was known before the volley, and with the volley's other squares.
    const volley = game.volleys.find(([, stop]) => shot <= stop), known = volley ? volley[0] : shot - 1;
    const aimed = volley && shots.slice(...volley).map((each) => each.square);
    const drawBoard = (tint) => board.draw(after(game.hunt, known), { picked: square, aimed, tint });
    drawBoard(COMING);
    askChances(`${path}/chances?after=${known}`, (outlook) => drawBoard(asChances(outlook)));
    status.say([`Shot ${shot} of ${shots.length}: ${squareName(square)} `, grade && badge(grade)], grade && comparison(grade, volley), `The answer was "${answerName(game.rules, shots[shot - 1])}".`);
    status.node.dataset.verdict = grade?.verdict ?? "";
    neighbours().forEach((each, way) => enable(jumps[way], each));
    [...chart.children].forEach((bar, index) => bar.classList.toggle("current", index + 1 === shot));
  }

  show(title, el("div", { class: "desk review" }, status.node, board.node, el("div", { class: "panel" },
    el("div", { class: "row jumps", "data-repeats": true }, jumps), steps.node, summary, chart,
    game.volleys.length > 0 && aside("The volleys were blind, so each shot is graded by what was known before its volley, whose squares are ringed."),
    aside("Each bar is one shot's chance of a hit, and the pale part is what the best square offered. On the board, each number is a chance in percent, the shot is framed, and the best squares are underlined."),
    links(game, of, number, side))), everyShot);
  steps.go(Number(keys.get("shot")));
  const opening = steps.at();

  await attempt(async () => {
    const graded = await ask(`${path}/grades`);
    grades = graded.grades;
    fill(summary, el("strong", {}, tally(grades)));
    fill(chart, grades.map((grade) => styled(el("i", { class: grade.verdict, onclick: () => steps.go(grade.number) }), { taken: grade.chance, best: grade.best_chance })));
    fill(everyShot, details("Every shot, and how it was graded", el("ul", {}, graded.findings.map((each) => el("li", {}, each))), aside(graded.caveat),
      table(["Shot", "Grade", "Its chance", "The best on offer"], el("tbody", {}, grades.map((grade) => tableRow(grade, steps))))));
    hasMoved ||= steps.at() !== opening;
    steps.go(hasMoved ? steps.at() : (grades.find(isMistake)?.number ?? 1));
  }, (message) => fill(summary, el("span", { class: "fault" }, message)));
}

function comparison({ verdict, shortfall, chance, exact, chance_words: taken, best, best_words: offered }, volley) {
  const own = exact && chance === 0 ? "No ship could have been there" : `Its chance of a hit was ${taken}`;
  if (verdict === "best") return `${own}, and no square ${volley ? "outside its volley " : ""}had a better one.`;
  return shortfall ? `${own}, while ${best} had ${offered}.` : `${own}.`;
}

function tally(grades) {
  const count = (verdict) => grades.filter((each) => each.verdict === verdict).length;
  if (!grades.some(isMistake)) return `There was no mistake in ${counted(grades.length, "shot")}.`;
  return `These ${counted(grades.length, "shot")} include ${counted(count("blunder"), "blunder")} and ${counted(count("mistake"), "smaller mistake")}.`;
}

function tableRow(grade, steps) {
  const showShot = () => {
    steps.go(grade.number);
    scrollTo(0, 0);
  };
  return el("tr", {}, [button(`${grade.number}. ${grade.shot}`, showShot, { tabindex: -1 }), badge(grade), grade.chance_words, `${grade.best_words} at ${grade.best}`].map((each) => el("td", {}, each)));
}

function links({ kind, length }, of, number, side) {
  const isMatch = kind === "match", isYours = side === "yours";
  return row(
    link(length > 1 ? "Back to the match" : "Back to the game", isMatch ? address("/", { match: of }) : address("/advise", { game: of })),
    isMatch && link(isYours ? "Review their shots" : "Review your shots", address("/review", { of, game: number, side: isYours ? "theirs" : "" })),
    link("Download", `/api/games/${of}/${number}/${side}/shots.csv`, { download: true, "aria-label": "Download these shots" }));
}
