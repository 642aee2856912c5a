// The lobby's ways of varying a rule set: the turns, the answers, the size of the board and a limit on shots.
import { aside, el } from "./elements.js";
import { choice, field, tick } from "./fields.js";

const TURNS = [
  { name: "single", salvo: false, title: "One shot", about: "You take turns to fire one shot" },
  { name: "salvo", salvo: true, title: "Salvo", about: "Each turn has a shot for each of your ships afloat" },
  { name: "blind", salvo: "blind", title: "Blind Salvo", about: "It is Salvo, but you mark all of a turn's shots before any is answered" },
];
const unchanged = (about) => ({ name: "", title: "As in the rules", about });

// `offered` is the server's list of what may be changed, and `last` has the choices of the last match.
export function variations(offered, last) {
  const turns = choice("Turns", TURNS, TURNS.find((each) => each.salvo === last.salvo)?.name);
  const again = tick("A hit earns another shot", last.again);
  const feedback = choice("Answers", [unchanged("The rules say how much you are told of a hit"), ...offered.feedback], last.changes?.feedback);
  const sizes = offered.sizes.map((side) => ({ name: String(side), title: `${side} by ${side}`, about: "The fleet stays the same" }));
  const size = choice("Board", [unchanged("The rules say how large the board is"), ...sizes], String(last.changes?.size));
  const limit = el("input", { type: "number", min: 1, max: offered.highest_limit, value: last.changes?.shot_limit });
  const changes = () => ({
    size: Number(size.select.value) || null,
    feedback: feedback.select.value || null,
    shot_limit: (limit.validity.valid && limit.valueAsNumber) || null,
  });
  return {
    limit,
    value: () => ({ salvo: turns.entry().salvo, again: again.box.checked, changes: changes() }),
    node: el("div", { class: "variations" }, el("h2", {}, "Vary the rules, for any level or opponent"), turns.node, feedback.node, size.node,
      field("Shot limit", limit, aside("If both sides fire this many shots and neither wins, the game is a draw.")), again.node),
  };
}
