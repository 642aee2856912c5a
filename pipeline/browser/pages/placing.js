// Placing a fleet for a match's next game. It starts with a rolled fleet, so that one tap begins the game.
import { Editor } from "./editor.js";
import { aside, button, el, enable, row, show } from "./elements.js";
import { lessonsCard } from "./lessons.js";
import { opponentName, termsOf, wake } from "./matches.js";
import { ask, tell } from "./server.js";

// A reload between two games of a match comes back here, and not to the end of the last game.
export const wasPlacing = (match) => sessionStorage.getItem(`placing ${match.id}`) === String(match.step);

// `toBattle` is called with the match once its game has begun.
export function place(match, toBattle) {
  const path = `/matches/${match.id}`, rolledNote = aside();
  let layout = null;
  sessionStorage.setItem(`placing ${match.id}`, match.step);
  const ready = button("Start the game", () => editor.act(setSail), { class: "main large" });
  const editor = new Editor(match.rules, { match: match.id }, "fleet to play", (text, byHand) => {
    enable(ready, (layout = text));
    rolledNote.textContent = match.choices.player && byHand === false ? "A study of people's fleets will count this one only if you place every ship yourself." : "";
  });
  editor.restore({ orRoll: true });

  async function setSail() {
    if (!layout) return;
    enable(ready, false);
    try {
      const begun = await ask(`${path}/fleet`, { step: match.step, layout, by_hand: editor.byHand });
      editor.forget();
      leave(begun);
    } catch (error) {
      enable(ready, true);
      const now = await ask(path);
      if (now.step !== match.step) leave(now);
      throw error;
    }
  }

  function leave(begun) {
    layout = null;
    toBattle(begun);
  }

  const lastFleet = () => match.game.hunts.theirs.ships.map(({ row, column, vertical }) => ({ row, column, vertical, byHand: match.game.by_hand }));
  const terms = match.game ? `This is game ${match.results.length + 1} of ${match.length}` : `You are playing ${termsOf(match.choices)}`;
  const failure = el("div");
  tell("");
  show("Place your fleet", el("div", { class: "desk placing" }, editor.board.node, el("div", { class: "panel" },
    editor.tools, row(ready, match.game && button("The same fleet again", () => editor.take(lastFleet()))), failure,
    aside(`${terms}, against ${opponentName(match)}.`), editor.help, rolledNote)), match.game && lessonsCard(match));
  wake(match, (message) => {
    tell(message);
    failure.append(el("p", { class: "fault" }, `${match.shooter} can't play. `, el("a", { href: "/" }, "Choose another opponent"), ", and your fleet will be kept."));
  });
}
