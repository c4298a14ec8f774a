// Brings the page up to date with markup from the judge, without disturbing what is being typed or read.

import { current, detail, dialog, element, readTable, replaceRows, table } from "./report.js";

/** What the reader has done to an element, of which the judge's markup knows nothing. */
const OWN_ATTRIBUTES = ["open", "data-here", "data-refused"];
const MASK = "▒▒▒";

/** Counts the requests for a student's work, so that only the latest is shown. */
let asked = 0;
let isPageBehind = false;

/**
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<string>}
 */
export async function request(url, options) {
  const reply = await fetch(url, options).catch(() => {
    throw new Error("judge review has ended. Start it again, and open the address that it prints.");
  });
  const text = await reply.text();
  if (reply.ok) return text;
  throw new Error(text);
}

/**
 * The templates escaped it, as they did the rest of the page.
 * @param {string} markup
 * @returns {DocumentFragment}
 */
function parse(markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  return template.content;
}

/**
 * @param {unknown} node
 * @returns {node is HTMLInputElement | HTMLTextAreaElement}
 */
export function isTextField(node) {
  return node instanceof HTMLTextAreaElement || (node instanceof HTMLInputElement && node.type !== "checkbox");
}

/**
 * Makes the children of `old` read as those of `fresh`. What is the same stays, with its focus and its scrolling.
 * @param {Element} old
 * @param {ParentNode} fresh
 * @returns {void}
 */
function morphChildren(old, fresh) {
  const present = [...old.childNodes].filter((node) => !(node instanceof Element && node.classList.contains("own")));
  const wanted = [...fresh.childNodes];
  /** @type {(node: Node | undefined) => string} */
  const kind = (node) => (node instanceof Element ? `${node.tagName}#${node.id}` : (node?.nodeName ?? ""));
  /** @type {ChildNode | undefined} */
  let last;
  for (const node of wanted) {
    const place = present.findIndex((it) => kind(it) === kind(node));
    // An element with an id is worth skipping to. Any other is kept only where it stands.
    const isKept = place === 0 || (place > 0 && node instanceof Element && node.id !== "");
    const passed = isKept ? present.splice(0, place + 1) : [];
    const same = passed.pop();
    for (const gone of passed) gone.remove();
    if (same) morph(same, node);
    else if (last) last.after(node);
    else old.prepend(node);
    last = same ?? node;
  }
  for (const gone of present) gone.remove();
}

/**
 * @param {Node} old
 * @param {Node} fresh
 * @returns {void}
 */
function morph(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (isTextField(old) && isTextField(fresh)) {
    // The default value is what the typist saw, which the judge checks before it overwrites anything.
    const isTyped = old.value !== old.defaultValue;
    const typed = old.value;
    if (!isTyped || "refused" in old.dataset) old.defaultValue = fresh.defaultValue;
    const value = isTyped ? typed : fresh.defaultValue;
    if (old.value !== value) old.value = value;
  } else {
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (OWN_ATTRIBUTES.includes(name) || value === old.getAttribute(name)) continue;
      if (value === null) old.removeAttribute(name);
      else old.setAttribute(name, value);
    }
    if (old instanceof HTMLInputElement) old.checked = old.defaultChecked;
    morphChildren(old, fresh);
  }
}

/**
 * Blots out the student's name and ids in paths, in comments and in strings. Code and marks stay as they are.
 * @param {DocumentFragment} work
 * @returns {void}
 */
function maskIdentity(work) {
  const identity = work.querySelector(".who")?.getAttribute("data-identity") ?? "";
  const words = identity.split(/[\n\s,]+/).filter((word) => word.length >= (/^[\x20-\x7e]*$/.test(word) ? 3 : 2));
  if (words.length === 0) return;
  const escaped = words.sort((a, b) => b.length - a.length).map((word) => word.replace(/[^\p{L}\p{N}]/gu, "."));
  const pattern = new RegExp(escaped.join("|"), "giu");
  for (const place of work.querySelectorAll("#remarks, .program h3, .facts, .remark, .text, .note, .loose code, .outcome .message, .outcome pre")) {
    const texts = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) texts.currentNode.nodeValue = texts.currentNode.nodeValue?.replace(pattern, MASK) ?? "";
  }
}

/**
 * Gives each link to a student the number that stands for them while names are hidden.
 * @param {ParentNode} root
 * @returns {void}
 */
export function numberLinks(root) {
  const studentOf = (/** @type {Element} */ link) => link.getAttribute("href")?.split("/")[1];
  const inTable = [...table.querySelectorAll(".identity")];
  const numbers = new Map(inTable.map((link) => [studentOf(link), link.getAttribute("data-number")]));
  for (const link of root.querySelectorAll("a.identity:not([data-number])")) link.setAttribute("data-number", numbers.get(studentOf(link)) ?? "");
}

/** @returns {Promise<DocumentFragment | undefined>} Nothing, if other work has been asked for since. */
async function fetchWork() {
  const ticket = ++asked;
  const work = parse(await request(`work?student=${current.student}&problem=${current.problem}`));
  if (document.body.classList.contains("anonymous")) {
    maskIdentity(work);
    numberLinks(work);
  }
  return ticket === asked ? work : undefined;
}

/**
 * Shows the work that the address names. Until it is there, the page is busy and takes no edit.
 * @returns {Promise<void>}
 */
export async function showWork() {
  if (isTextField(document.activeElement)) document.activeElement.blur();
  detail.ariaBusy = "true";
  const work = await fetchWork();
  if (!work) return;
  detail.replaceChildren(work);
  current.problem = detail.querySelector("section")?.dataset.problem ?? "";
  detail.ariaBusy = "false";
}

/**
 * @param {() => boolean} isWanted Whether the markup is still of use once it has come.
 * @returns {Promise<void>}
 */
export async function redrawWork(isWanted) {
  if (!dialog.open || detail.ariaBusy === "true") return;
  const work = await fetchWork();
  if (!work || !isWanted()) return;
  // What was typed about one hand-in must not be saved for another that takes its place.
  const [before, now] = [detail, work].map((it) => it.querySelector("section")?.dataset.hash);
  const isTyping = [...detail.querySelectorAll("input, textarea")].some((it) => isTextField(it) && it.value !== it.defaultValue);
  if (before === now) morphChildren(detail, work);
  else if (!isTyping) detail.replaceChildren(work);
}

/**
 * @param {string} markup Rows of the table.
 * @returns {void}
 */
export function redrawRows(markup) {
  replaceRows([...parse(markup).querySelectorAll("tr")]);
  isPageBehind = true;
}

/**
 * Draws all that lies behind the dialog again.
 * @param {{ifBehind?: boolean}} [options]
 * @returns {Promise<void>}
 */
export async function redrawPage({ ifBehind = false } = {}) {
  if (ifBehind && !isPageBehind) return;
  isPageBehind = false;
  const page = new DOMParser().parseFromString(await request("./"), "text/html");
  const fresh = page.querySelector("#grades");
  if (!(fresh instanceof HTMLTableElement)) return;
  if (fresh.tHead?.textContent !== table.tHead?.textContent) return location.reload();
  const focused = document.activeElement?.closest("#grades a")?.getAttribute("href");
  table.tBodies[0]?.replaceChildren(...(fresh.tBodies[0]?.rows ?? []));
  readTable();
  numberLinks(page);
  [...table.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus();
  // A form that was filled in for one file must not come to stand beside another.
  const forms = (/** @type {ParentNode} */ root) => [...root.querySelectorAll(".place a")].map((it) => it.getAttribute("href")).join();
  if (forms(page) !== forms(document)) element("attention", HTMLElement).replaceChildren();
  const parts = page.querySelectorAll(".overview, .problem");
  document.querySelectorAll(".overview, .problem").forEach((part, index) => morphChildren(part, parts[index] ?? part));
}
