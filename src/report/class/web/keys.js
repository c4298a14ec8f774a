// Marking by the keyboard alone.

import { chooseLine, commentOnLine, editWork, keyInField } from "./controls.js";
import { isTextField } from "./redraw.js";
import { current, detail, dialog, element, inTurn, keyOf, open } from "./report.js";
import { complain, go } from "./session.js";

/** The keys that open a field, after which words are typed. */
const FOR_TYPING = ["a", "c", "e", "i", "m", "s"];

/** No field opened for the words that are being typed, and their letters must not act as commands. */
let isPaused = false;

/**
 * Opens the next work that nobody has reviewed: at the same problem while there is any, as one problem is best marked in one go.
 * @returns {boolean} Whether there was any.
 */
export function goOn() {
  const links = inTurn().flatMap((row) => [...row.querySelectorAll(".unreviewed a")]);
  const isShown = (/** @type {string[]} */ place) => dialog.open && place[0] === current.student && place[1] === current.problem;
  const places = links.map((link) => (link.getAttribute("href") ?? "").split("/").slice(1)).filter((place) => !isShown(place));
  const [student, problem] = places.find((place) => dialog.open && place[1] === current.problem) ?? places[0] ?? [];
  if (student === undefined || problem === undefined) return false;
  open(decodeURIComponent(student), decodeURIComponent(problem));
  return true;
}

/** @returns {Promise<void>} */
async function finishAndGoOn() {
  // A key that is pressed meanwhile is meant for the next student.
  const saved = editWork(element("reviewed", HTMLInputElement), { kind: "reviewed", on: true });
  detail.ariaBusy = "true";
  const isSaved = await saved;
  detail.ariaBusy = "false";
  if (isSaved) goOn();
}

/**
 * @param {number} offset
 * @returns {void}
 */
function stepProblem(offset) {
  const tabs = [...detail.querySelectorAll(".tabs a")];
  activate(tabs[tabs.findIndex((tab) => tab.ariaCurrent) + offset]);
}

/**
 * @param {number} offset
 * @returns {Element | undefined}
 */
function stepLine(offset) {
  const lines = [...detail.querySelectorAll(".source > li")];
  const place = lines.findIndex((line) => line.hasAttribute("data-here"));
  const line = lines[place < 0 ? 0 : Math.min(Math.max(place + offset, 0), lines.length - 1)];
  if (line) chooseLine(line);
  return line;
}

/** @returns {void} */
function stepScope() {
  const scope = detail.querySelector("select");
  if (scope) scope.selectedIndex = (scope.selectedIndex + 1) % scope.length;
}

/**
 * @param {Element | null | undefined} control
 * @returns {void}
 */
function activate(control) {
  if (isTextField(control)) control.focus();
  else if (control instanceof HTMLElement) control.click();
  if (control instanceof HTMLInputElement) control.select();
}

/** @type {(selector: string) => () => void} */
const use = (selector) => () => activate(document.querySelector(selector));

/** @type {Record<string, (() => unknown) | undefined>} */
const ANYWHERE = { n: goOn, u: () => go("undo"), U: () => go("redo"), x: use("#anonymous"), "?": use("#help") };

/** @type {Record<string, (() => unknown) | undefined>} */
const ON_WORK = {
  r: finishAndGoOn,
  h: () => stepProblem(-1),
  l: () => stepProblem(1),
  g: stepScope,
  i: use("#item-name"),
  a: use("#adjust"),
  s: use("#score"),
  m: use("#comment"),
  e: use("#extension"),
  w: use("#waive-late"),
  c: () => {
    const line = stepLine(0);
    if (line) commentOnLine(line);
  },
  ArrowDown: () => stepLine(1),
  ArrowUp: () => stepLine(-1),
  PageDown: () => stepLine(10),
  PageUp: () => stepLine(-10),
};
for (let digit = 1; digit <= 9; digit++) ON_WORK[digit] = use(`#rubric li:nth-child(${digit}) [type=checkbox]`);

/** @returns {void} */
export function resumeKeys() {
  if (isPaused) complain("");
  isPaused = false;
}

/**
 * @param {KeyboardEvent} event
 * @returns {(() => unknown) | undefined}
 */
function actionOf(event) {
  const key = keyOf(event);
  if (event.ctrlKey || event.metaKey) return { z: ANYWHERE.u, Z: ANYWHERE.U }[key];
  if (key === "Escape" && !element("keys", HTMLElement).hidden) return ANYWHERE["?"];
  if (event.target instanceof HTMLSelectElement && key.length > 1) return undefined;
  return ANYWHERE[key] ?? (dialog.open ? ON_WORK[key] : undefined);
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
export function onKey(event) {
  // The Enter that ends a Hangul syllable is not meant to save.
  if (event.altKey || event.isComposing) return;
  const isPlain = !event.ctrlKey && !event.metaKey;
  if (isPaused && isPlain) {
    event.preventDefault();
    event.stopPropagation();
    if (["Enter", "Escape", "Tab"].includes(event.key)) resumeKeys();
    return;
  }
  if (isTextField(event.target)) {
    if (isPlain && detail.contains(event.target)) keyInField(event, event.target);
    return;
  }
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  const key = keyOf(event);
  const isBusy = dialog.open && detail.ariaBusy === "true";
  // A key that is held down must not review a whole class.
  if (!isBusy && !(event.repeat && key.length === 1)) action();
  isPaused = FOR_TYPING.includes(key) && !isTextField(document.activeElement);
  if (isPaused) complain(`${isBusy ? "The work was still opening" : "This work has no place for that"}, so what you type is ignored. Press Esc to go on.`);
}
