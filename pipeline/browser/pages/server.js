// Talks to the server, which alone knows the rules.

const notice = (id, text) => { document.getElementById(id).textContent = text; };
const waits = new Map();

// `squares` are those that the refusal is about, if the server names any.
class Refused extends Error {
  constructor(message, squares = []) {
    super(message);
    this.squares = squares;
  }
}

class Unwanted extends Error {}

// With a body it is a POST. While the server says that it is working, this asks again, and says so unless `isQuiet`.
export async function ask(path, body, { isWanted = () => true, isQuiet = false } = {}) {
  const request = body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const token = {}, began = Date.now();
  try {
    for (;;) {
      const [status, answer] = await exchange(path, request);
      if (!isWanted()) throw new Unwanted();
      if (status === 200) return answer;
      if (status !== 202) throw new Refused(answer.refusal, answer.squares);
      if (!isQuiet && Date.now() - began > 900) notice("waiting", waits.set(token, answer.waiting).values().next().value);
    }
  } finally {
    waits.delete(token);
    notice("waiting", waits.values().next().value ?? "");
  }
}

async function exchange(path, request) {
  try {
    const response = await fetch(`/api${path}`, request);
    return [response.status, await response.json()];
  } catch {
    const command = `python -m pipeline web port=${location.port || 80}`;
    throw new Refused(`The server doesn't answer, but your game is kept. Start it again with "${command}" and any other keys that you gave it.`);
  }
}

export const tell = (message) => notice("refusal", message);

// Whether it worked. A refusal is shown, or handed to `refused`.
export async function attempt(action, refused = tell) {
  try {
    await action();
    return true;
  } catch (error) {
    if (error instanceof Refused) await refused(error.message);
    else if (!(error instanceof Unwanted)) throw error;
    return false;
  }
}

// Asks for something that only the newest state needs. One request is out at a time, and an outdated answer is dropped.
export function newest() {
  let turn = 0, last = Promise.resolve();
  return (path, use, refused) => {
    const own = ++turn, isWanted = () => own === turn;
    last = last.then(() => path && isWanted() && attempt(async () => use(await ask(path, null, { isWanted })), refused));
  };
}

// Runs a person's actions one after another, so that quick fingers lose none.
export function inOrder(refused = tell) {
  let last = Promise.resolve();
  return (action) => (last = last.then(() => { tell(""); return attempt(action, refused); }));
}
