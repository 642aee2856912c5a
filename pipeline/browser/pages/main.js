// Every address serves the same shell. This hands it to the page that the address names.
import { el, link, row, show } from "./elements.js";
import { attempt, tell } from "./server.js";
import { countDoubleTapsOnce } from "./taps.js";

const PAGES = {
  "/": "play", "/advise": "advise", "/replay": "replay", "/layout": "tryout", "/collect": "collect", "/review": "review",
};

countDoubleTapsOnce();
document.getElementById("refusal").addEventListener("click", () => tell(""));
addEventListener("keydown", (event) => event.key === "Escape" && tell(""));
document.querySelector(`nav a[href="${location.pathname}"]`)?.setAttribute("aria-current", "page");
const page = await import(`./${PAGES[location.pathname]}.js`);
await attempt(() => page.open(new URLSearchParams(location.search)), (message) =>
  show("This can't be opened", el("p", { class: "fault" }, message), row(link("Start a game", "/"), link("See the games that are kept", "/collect"))),
);
