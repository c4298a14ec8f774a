// Sends the edits to the judge one at a time, and follows what other tabs and programs change.

import { redrawPage, redrawRows, redrawWork, request } from "./redraw.js";
import { dialog, element, open, table } from "./report.js";

const POLL_MS = 1500;

/**
 * @typedef {object} State
 * @property {number} version
 * @property {string | null} undo What would be undone.
 * @property {string | null} redo
 * @property {string[]} notices
 */

/** @typedef {{description: string, caveat: string | null, place: [string, string] | null, rows: string, state: State}} Reply */

/** @type {State} */
let state = { version: Number(document.body.dataset.version), undo: null, redo: null, notices: [] };
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;
/** Why the last thing failed. */
let trouble = "";
/**
 * Comments that could not be saved, by their fields. Each stays in sight until it is saved or dismissed.
 * @type {Map<string, string>}
 */
const unsaved = new Map();

/** @returns {boolean} */
export function isSaving() {
  return waiting > 0;
}

/**
 * @param {string} id
 * @param {string} text
 * @returns {void}
 */
function say(id, text) {
  const line = element(id, HTMLElement);
  if (line.textContent !== text) line.textContent = text;
  if (id !== "status") line.hidden = !text;
}

/**
 * @param {unknown} error
 * @returns {string}
 */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {unknown} error
 * @returns {void}
 */
export function complain(error) {
  trouble = messageOf(error);
  say("trouble", [trouble, ...unsaved.values()].filter(Boolean).join("\n"));
}

/** @returns {void} */
export function dismiss() {
  unsaved.clear();
  complain("");
}

/**
 * @param {string} description
 * @returns {string}
 */
function discreet(description) {
  if (!document.body.classList.contains("anonymous")) return description;
  return description
    .replace(/ for (?!\d+ (of \d+ )?students|everyone)[^“”]*$/, "")
    .replace(/(graded again|of their own): .*/, "$1")
    .replace(/^(placed|set aside|took back the placing of) .*/, "$1 a file");
}

/** @returns {void} */
export function showState() {
  for (const direction of /** @type {const} */ (["undo", "redo"])) {
    const button = element(direction, HTMLButtonElement);
    button.ariaDisabled = String(!state[direction]);
    button.title = discreet(state[direction] ?? "");
  }
  say("notices", state.notices.join("\n"));
  const left = table.querySelectorAll(".unreviewed").length;
  say("go-on", left ? `${left} to review` : "All reviewed");
}

/**
 * Saves an edit after those that came before it.
 * @param {() => object} command It is made when its turn comes.
 * @param {{done?: string, typed?: string, field?: string}} [words] What to say of it, and what was typed. A comment names its field.
 * @returns {Promise<Reply | undefined>} Nothing, if it was refused.
 */
export function send(command, { done = "Saved", typed = "", field = "" } = {}) {
  waiting += 1;
  say("status", "Working…");
  const turn = queue.then(async () => {
    try {
      /** @type {Reply} */
      const reply = JSON.parse(await request("edit", { method: "POST", body: JSON.stringify(command()) }));
      const hasMissedSome = reply.state.version > state.version + 1;
      state = reply.state;
      if (unsaved.delete(field)) complain(trouble);
      if (reply.caveat) complain(discreet(reply.caveat));
      redrawRows(reply.rows);
      if (hasMissedSome || !dialog.open || !reply.rows) await redrawPage().catch(complain);
      say("status", reply.description ? `${done}: ${discreet(reply.description)}` : "Nothing changed");
      return reply;
    } catch (error) {
      say("status", "Not done");
      if (field && typed) unsaved.set(field, `Not saved: ${typed}`);
      complain(messageOf(error) + (typed && !field ? `\nNot saved: ${typed}` : ""));
      return undefined;
    } finally {
      waiting -= 1;
      showState();
    }
  });
  queue = turn;
  complain("");
  // After the caller has heard of the outcome.
  turn.then(() => setTimeout(redraw));
  return turn;
}

/** @returns {void} */
export function redraw() {
  // Why an edit failed matters more than that the page could then not be drawn.
  if (!isSaving()) redrawWork(() => !isSaving()).catch((error) => complain(trouble || error));
}

/**
 * Undoes or redoes an edit, and shows the work that it was made on.
 * @param {"undo" | "redo"} direction
 * @returns {Promise<void>}
 */
export async function go(direction) {
  if (!state[direction] && !isSaving()) return;
  const command = () => ({ go: { direction, step: state[direction] ?? "" } });
  const place = (await send(command, { done: direction === "undo" ? "Undone" : "Redone" }))?.place;
  if (place && dialog.open) open(place[0], place[1]);
}

/** @returns {Promise<void>} */
export async function follow() {
  const before = state;
  try {
    /** @type {State} */
    const now = document.hidden || isSaving() ? before : JSON.parse(await request("state"));
    if (state === before && !isSaving()) {
      state = now;
      if (now.version !== before.version) {
        redraw();
        await redrawPage();
      }
      showState();
    }
  } catch (error) {
    say("notices", messageOf(error));
  }
  setTimeout(follow, POLL_MS);
}
