// Turns what is ticked, typed and pressed into edits.

import { isTextField } from "./redraw.js";
import { detail } from "./report.js";
import { isSaving, send } from "./session.js";

const MOST_SUGGESTIONS = 6;
/** These are about one hand-in, so sharing a mistake is no reason to share them. */
const PERSONAL = ["line_comment", "extension", "waive_late"];

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

/**
 * Names stand encoded in the markup, because a page spells out some characters that they may hold.
 * @param {Element} inner
 * @param {string} name
 * @returns {string}
 */
function datum(inner, name) {
  return decodeURIComponent(inner.closest(`[data-${name}]`)?.getAttribute(`data-${name}`) ?? "");
}

/**
 * Saves an edit to the work that `control` is part of.
 * @param {Element} control
 * @param {{kind: string, value?: string} & Record<string, unknown>} edit
 * @returns {Promise<boolean>}
 */
export async function editWork(control, edit) {
  const chosen = detail.querySelector("select")?.value ?? "student";
  const scope = ["mistake", "edit"].includes(chosen) && PERSONAL.includes(edit.kind) ? "team" : chosen;
  const section = control.closest("section") ?? control;
  const at = { student: datum(section, "student"), problem: datum(section, "problem"), source_hash: datum(section, "hash"), scope };
  const field = edit.kind.endsWith("comment") ? JSON.stringify([at.student, at.problem, edit.file, edit.line]) : "";
  return Boolean(await send(() => ({ work: { at, edit } }), { typed: edit.value, field }));
}

/**
 * @param {{kind: string} & Record<string, unknown>} edit
 * @returns {Promise<boolean>}
 */
async function editClass(edit) {
  return Boolean(await send(() => ({ class: edit })));
}

/**
 * @param {Element} line
 * @returns {string}
 */
function commentOn(line) {
  return line.querySelector(".line-comment")?.textContent ?? "";
}

/**
 * @param {Field} field
 * @returns {Promise<void>}
 */
async function save(field) {
  const { value, dataset } = field;
  const kind = dataset.edit ?? "";
  const line = field.closest(".source > li");
  const was = line && "refused" in dataset ? commentOn(line) : field.defaultValue;
  delete dataset.refused;
  field.defaultValue = value;
  let isSaved = value === was;
  if (!isSaved && line) {
    const number = [...(line.parentElement?.children ?? [])].indexOf(line) + 1;
    isSaved = await editWork(field, { kind, source_hash: datum(line, "hash"), file: datum(line, "file"), line: number, value, was });
  } else if (!isSaved && kind === "cost") {
    isSaved = await editClass({ kind, problem: datum(field, "problem"), name: datum(field, "name"), value });
  } else if (!isSaved) {
    isSaved = await editWork(field, { kind, value, was });
  }
  if (!isSaved) {
    field.defaultValue = was;
    field.value = value;
    dataset.refused = "";
  } else if (line && field !== document.activeElement) field.parentElement?.remove();
}

/**
 * Makes a line of the source the one that the keys are about.
 * @param {Element} line
 * @returns {void}
 */
export function chooseLine(line) {
  detail.querySelector("[data-here]")?.removeAttribute("data-here");
  line.setAttribute("data-here", "");
  line.scrollIntoView({ block: "nearest" });
}

/**
 * Starts at the line of a crash or a broken rule. Only the source scrolls, so the score stays in sight.
 * @returns {void}
 */
export function showFirstFinding() {
  const line = detail.querySelector(".source > li:has(.finding)");
  const source = line?.parentElement;
  if (!line || !source) return;
  line.setAttribute("data-here", "");
  source.scrollTop += line.getBoundingClientRect().top - source.getBoundingClientRect().top - source.clientHeight / 3;
}

/**
 * @param {Element} line
 * @returns {void}
 */
export function commentOnLine(line) {
  chooseLine(line);
  if (!line.querySelector("textarea")) {
    const field = document.createElement("textarea");
    Object.assign(field, { defaultValue: commentOn(line), rows: 2, ariaLabel: "Comment on this line", placeholder: "Enter saves; Shift+Enter starts a line" });
    field.dataset.edit = "line_comment";
    line.appendChild(Object.assign(document.createElement("div"), { className: "own editor" })).append(field);
    field.selectionStart = field.value.length;
  }
  line.querySelector("textarea")?.focus();
}

/**
 * Offers the earlier comments that hold every word typed so far.
 * @param {HTMLTextAreaElement} field
 * @returns {void}
 */
function suggest(field) {
  detail.querySelector("#suggestions")?.remove();
  const words = field.value.toLowerCase().split(/\s+/);
  const fits = (/** @type {Element} */ it) => it.textContent !== field.value && words.every((word) => it.textContent.toLowerCase().includes(word));
  const phrases = [...detail.querySelectorAll("#phrases li")].filter(fits).slice(0, MOST_SUGGESTIONS);
  if (phrases.length === 0) return;
  const list = Object.assign(document.createElement("ul"), { id: "suggestions", className: "own", ariaLabel: "Earlier comments" });
  list.append(...phrases.map((phrase) => phrase.cloneNode(true)));
  field.after(list);
}

/**
 * @param {number} offset
 * @returns {boolean} Whether there was any to move to.
 */
function moveInSuggestions(offset) {
  const items = [...detail.querySelectorAll("#suggestions li")];
  const place = items.findIndex((item) => item.classList.contains("chosen"));
  items[place]?.classList.remove("chosen");
  items[Math.min(place + offset, items.length - 1)]?.classList.add("chosen");
  return place >= 0 || (offset > 0 && items.length > 0);
}

/**
 * @param {KeyboardEvent} event
 * @param {Field} field
 * @returns {void}
 */
export function keyInField(event, field) {
  const isAtEnd = field.selectionStart === field.value.length;
  if (event.key === "Escape") {
    field.value = field.defaultValue;
    delete field.dataset.refused;
    detail.focus();
  } else if (event.key === "Enter" && !event.shiftKey && field.dataset.edit) {
    field.value = detail.querySelector("#suggestions .chosen")?.textContent ?? field.value;
    if ("refused" in field.dataset) save(field);
    detail.focus();
  } else if (!(isAtEnd && ["ArrowDown", "ArrowUp"].includes(event.key) && moveInSuggestions(event.key === "ArrowUp" ? -1 : 1))) return;
  event.preventDefault();
}

/**
 * @param {HTMLElement} button
 * @returns {void}
 */
function press(button) {
  const { line, hash } = button.dataset;
  if (button.dataset.do === "grade-again") send(() => ({ grade_again: null }), { done: "Done" });
  else if (button.dataset.do === "unplace") editClass({ kind: "unplace", path: datum(button, "path") });
  else if (button.dataset.do === "remove-item") editClass({ kind: "remove_item", problem: datum(button, "problem"), name: datum(button, "name") });
  else {
    const was = button.parentElement?.querySelector(".comment")?.textContent;
    editWork(button, { kind: "line_comment", source_hash: hash, file: datum(button, "file"), line: Number(line), value: "", was });
  }
}

/**
 * Gives partial credit to all whose programs need the same edit.
 * @param {HTMLFormElement} form
 * @returns {Promise<void>}
 */
async function giveCredit(form) {
  const at = { student: datum(form, "student"), problem: datum(form, "problem"), source_hash: datum(form, "hash"), scope: "edit" };
  const edit = { kind: "credit", value: new FormData(form).get("credit"), was: datum(form, "was") };
  if (!(await send(() => ({ work: { at, edit } })))) return;
  for (const field of form.querySelectorAll("input")) field.defaultValue = datum(form, "was");
  form.reset();
}

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<void>}
 */
async function submit(form) {
  if (form.classList.contains("credit")) return giveCredit(form);
  const { item, cost, path, student, problem } = Object.fromEntries(new FormData(form));
  if (form.id !== "new-item") {
    await editClass({ kind: "place", path, student, problem });
    return;
  }
  detail.focus();
  if (await editWork(form, { kind: "new_item", name: item, cost })) form.reset();
}

/** @returns {void} */
export function listen() {
  detail.addEventListener("change", async ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.type === "checkbox")) return;
    const isSaved = await editWork(target, { kind: target.dataset.edit ?? "", on: target.checked, name: datum(target, "name") || undefined });
    if (!isSaved) target.checked = target.defaultChecked;
  });
  detail.addEventListener("focusin", ({ target }) => target instanceof HTMLTextAreaElement && suggest(target));
  detail.addEventListener("input", ({ target }) => target instanceof HTMLTextAreaElement && suggest(target));
  detail.addEventListener("focusout", ({ target }) => {
    detail.querySelector("#suggestions")?.remove();
    // What was refused is sent again only by Enter, once its author has read why.
    if (isTextField(target) && target.dataset.edit && !("refused" in target.dataset)) save(target);
  });
  detail.addEventListener("mousedown", (event) => {
    const phrase = event.target instanceof Element && event.target.closest("#suggestions li");
    if (!phrase || !isTextField(document.activeElement)) return;
    event.preventDefault();
    document.activeElement.value = phrase.textContent;
    detail.focus();
  });
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    const line = target.closest(".source > li");
    if (target.dataset.do) press(target);
    else if (line && !target.closest(".editor") && !getSelection()?.toString()) commentOnLine(line);
  });
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    if (event.target instanceof HTMLFormElement) submit(event.target);
  });
  window.addEventListener("beforeunload", (event) => {
    const fields = [...detail.querySelectorAll("[data-edit]")].filter(isTextField);
    if (isSaving() || fields.some((field) => field.value !== field.defaultValue)) event.preventDefault();
  });
}
