// Sorts and filters the table of students, and opens a student's details. All markup comes from the templates.

/** A long table stops here until it is asked for, so that what lies below it can be reached. */
const FIRST_ROWS = 50;
const VERDICT = /^(ac|wa|pe|tle|mle|ole|re|ce|je)$/;

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no #${id}`);
}

export const table = element("grades", HTMLTableElement);
const search = element("search", HTMLInputElement);
const filter = element("filter", HTMLSelectElement);
const more = element("more", HTMLButtonElement);
export const dialog = element("detail", HTMLDialogElement);
export const detail = element("detail-body", HTMLDivElement);
const previous = element("previous", HTMLButtonElement);
const next = element("next", HTMLButtonElement);
const headings = [...table.querySelectorAll("thead th")];
const collator = new Intl.Collator("ko", { numeric: true });

/**
 * The form in which text is searched: without case, accents or punctuation. Words stay apart.
 * @param {string} text
 * @returns {string}
 */
function fold(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase();
  return bare.replaceAll("đ", "d").replace(/[\s_,/]+/g, " ").replace(/[^\p{L}\p{N} ]/gu, "");
}

/**
 * Keeps a choice until the tab is closed. A browser may refuse that to a file.
 * @param {string} name
 * @param {string} value
 * @returns {void}
 */
export function remember(name, value) {
  try {
    sessionStorage.setItem(`${location.pathname} ${name}`, value);
  } catch {
    // The page works without.
  }
}

/**
 * @param {string} name
 * @returns {string}
 */
export function recall(name) {
  try {
    return sessionStorage.getItem(`${location.pathname} ${name}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * A Korean keyboard gives other letters for the same keys.
 * @param {KeyboardEvent} event
 * @returns {string}
 */
export function keyOf(event) {
  const letter = /^[a-z]$/i.test(event.key) ? event.key : /^(\P{ASCII}|Process)$/u.test(event.key) && /^Key(.)$/.exec(event.code)?.[1];
  if (!letter) return event.key;
  return event.shiftKey ? letter.toUpperCase() : letter.toLowerCase();
}

/**
 * @typedef {object} Student
 * @property {string} id As it stands in a link.
 * @property {HTMLTableRowElement} row
 * @property {string} text
 * @property {string[]} verdicts
 * @property {string[]} standing The values of the filter that it fits.
 */

/**
 * @param {HTMLTableRowElement} row
 * @returns {Student}
 */
function studentOf(row) {
  const cells = [...row.cells];
  const total = cells.at(-1)?.dataset.score;
  const words = cells.flatMap((cell) => [cell.dataset.key, ...[...cell.querySelectorAll(".tag, .muted")].map((it) => it.textContent)]);
  return {
    id: row.dataset.student ?? "",
    row,
    // A name is also found where it is typed as one word.
    text: [...words, row.dataset.aliases].map((word) => fold(word ?? "")).map((word) => `${word} ${word.replaceAll(" ", "")}`).join(" "),
    verdicts: [...row.querySelectorAll(".badge")].map((badge) => fold(badge.textContent)),
    standing: ["", !total ? "unscored" : Number(total) >= Number(table.dataset.max) ? "full" : "partial", row.querySelector(".unreviewed") ? "unreviewed" : ""],
  };
}

/** @type {Student[]} */
let roll = [];
let sorted = roll;
let matching = roll;
let showsAll = false;
/** @type {(() => void | Promise<void>) | undefined} */
let drawDetail;
/** The student and problem that the dialog shows, as they stand in a link. */
export const current = { student: "", problem: "" };
/** Whether the dialog has moved on from the student that it opened with. */
let stepped = false;

/** @returns {void} */
function applyFilters() {
  remember("search", search.value);
  remember("filter", filter.value);
  const terms = fold(search.value).split(/\s+/).filter(Boolean);
  /** @type {(student: Student, term: string) => boolean} */
  const fits = (student, term) => (VERDICT.test(term) ? student.verdicts.includes(term) : student.text.includes(term));
  matching = sorted.filter((it) => it.standing.includes(filter.value) && terms.every((term) => fits(it, term)));
  const places = new Map(matching.map((student, place) => [student, place]));
  for (const student of roll) {
    const place = places.get(student);
    student.row.hidden = place === undefined;
    student.row.classList.toggle("beyond", !showsAll && (place ?? 0) >= FIRST_ROWS);
  }
  more.hidden = showsAll || matching.length <= FIRST_ROWS;
  more.textContent = `Show all ${matching.length} students`;
  element("nobody", HTMLElement).hidden = matching.length > 0;
  element("shown", HTMLElement).textContent = matching.length < roll.length ? `${matching.length} of ${roll.length}` : `${roll.length}`;
}

/**
 * Takes in the rows that the table has, in the order and with the filters that were chosen.
 * @returns {void}
 */
export function readTable() {
  sorted = roll = [...(table.tBodies[0]?.rows ?? [])].map(studentOf);
  const [column = 0, direction = 0] = recall("order").split(" ").map(Number);
  if (direction) sortBy(column, direction);
  else applyFilters();
}

/**
 * Gives some rows new cells. They keep their places, so that stepping through the students is not upset.
 * @param {HTMLTableRowElement[]} rows
 * @returns {void}
 */
export function replaceRows(rows) {
  const byId = new Map(roll.map((student) => [student.id, student]));
  for (const row of rows) {
    const student = byId.get(row.dataset.student ?? "");
    student?.row.replaceChildren(...row.childNodes);
    if (student) Object.assign(student, studentOf(student.row));
  }
}

/**
 * @param {number} column
 * @param {number} direction 1 or -1.
 * @returns {void}
 */
function sortBy(column, direction) {
  remember("order", `${column} ${direction}`);
  for (const other of headings) other.removeAttribute("aria-sort");
  headings[column]?.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const keyed = roll.map((student) => {
    const { key = "", score = "" } = student.row.cells[column]?.dataset ?? {};
    return { student, key, score: score ? Number(score) : -1 };
  });
  keyed.sort((a, b) => direction * (a.score - b.score || collator.compare(a.key, b.key)));
  sorted = keyed.map(({ student }) => student);
  table.tBodies[0]?.append(...sorted.map((student) => student.row));
  applyFilters();
}

/**
 * The student `offset` rows from the one in the dialog, as the table now stands.
 * @param {number} offset -1, 0 or 1.
 * @returns {Student | undefined}
 */
function neighbour(offset) {
  const place = sorted.findIndex((student) => student.id === current.student);
  const beyond = offset < 0 ? sorted.slice(0, place).reverse() : sorted.slice(place + offset);
  return place < 0 ? undefined : beyond.find((student) => !student.row.hidden);
}

/**
 * The rows that are shown, from the one after the dialog's round to that one.
 * @returns {HTMLTableRowElement[]}
 */
export function inTurn() {
  const next = dialog.open ? sorted.findIndex((student) => student.id === current.student) + 1 : 0;
  return [...sorted.slice(next), ...sorted.slice(0, next)].map((student) => student.row).filter((row) => !row.hidden);
}

/**
 * Fills the dialog from the page itself.
 * @returns {void}
 */
export function showEmbedded() {
  // The templates escaped it, as they did the rest of the page.
  detail.innerHTML = document.getElementById(`detail/${current.student}`)?.textContent ?? "";
}

/**
 * Shows what the address names, `#/student/problem`, so that links, reloading and the back button all work.
 * @returns {Promise<void>}
 */
async function followAddress() {
  const [, student = "", problem = ""] = location.hash.split("/");
  if (!roll.some((it) => it.id === student)) {
    dialog.close();
    return;
  }
  Object.assign(current, { student, problem });
  previous.ariaDisabled = String(!neighbour(-1));
  next.ariaDisabled = String(!neighbour(1));
  const isOnButton = document.activeElement === previous || document.activeElement === next;
  const drawn = drawDetail?.();
  if (!dialog.open) dialog.showModal();
  if (!isOnButton) detail.focus();
  await drawn;
  detail.scrollTop = 0;
  // A long name makes the header, which stays in sight, taller.
  detail.style.scrollPaddingTop = `${(detail.querySelector(".who")?.clientHeight ?? 0) + 12}px`;
  const sections = [...detail.querySelectorAll("section")];
  sections.slice(1).find((section) => section.dataset.problem === problem)?.scrollIntoView();
}

/**
 * Moves on within the dialog. All that it shows is one entry of the history, so Back closes it.
 * @param {string} address
 * @returns {void}
 */
function moveTo(address) {
  stepped = true;
  history.replaceState(history.state, "", address);
  followAddress();
}

/**
 * @param {string} student
 * @param {string} problem
 * @returns {void}
 */
export function open(student, problem) {
  const inLink = (/** @type {string} */ text) => encodeURIComponent(text).replace(/[!'()*]/g, (it) => `%${it.charCodeAt(0).toString(16).toUpperCase()}`);
  const address = `#/${inLink(student)}/${inLink(problem)}`;
  if (!dialog.open) location.hash = address;
  else if (address !== `#/${current.student}/${current.problem}`) moveTo(address);
}

/**
 * @param {number} offset
 * @returns {void}
 */
function step(offset) {
  const student = neighbour(offset);
  if (student) moveTo(`#/${student.id}/${current.problem}`);
}

/**
 * Leaves the focus on the student whom the dialog showed last.
 * @returns {void}
 */
function returnToTable() {
  const row = stepped ? neighbour(0)?.row : undefined;
  stepped = false;
  if (row?.classList.contains("beyond")) showAll();
  row?.querySelector("a")?.focus();
}

/** @returns {void} */
function showAll() {
  showsAll = true;
  applyFilters();
}

headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column, heading.ariaSort === "ascending" ? -1 : 1)));
search.addEventListener("input", applyFilters);
filter.addEventListener("change", applyFilters);
more.addEventListener("click", () => {
  showAll();
  matching[FIRST_ROWS]?.row.querySelector("a")?.focus();
});
previous.addEventListener("click", () => step(-1));
next.addEventListener("click", () => step(1));
element("close", HTMLButtonElement).addEventListener("click", () => dialog.close());
dialog.addEventListener("click", (event) => {
  const address = event.target instanceof Element && event.target.closest("a[href^='#/']")?.getAttribute("href");
  if (event.target === dialog) dialog.close();
  if (!address) return;
  event.preventDefault();
  moveTo(address);
});
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  // The entry that opening the dialog added would otherwise stay behind, as a press of Back that does nothing.
  if (location.hash.startsWith("#/") && history.state?.isAdded) return history.back();
  if (location.hash.startsWith("#/")) history.replaceState(null, "", location.href.split("#")[0]);
  returnToTable();
});
document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("textarea, input:not([type=checkbox])");
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
  if (dialog.open && keyOf(event) === "j") step(1);
  else if (dialog.open && keyOf(event) === "k") step(-1);
  else if (!dialog.open && event.key === "/") search.focus();
  else return;
  event.preventDefault();
});
document.addEventListener("click", ({ target }) => {
  const text = target instanceof Element && target.matches("[data-copy]") && target.parentElement?.querySelector("samp");
  if (!text) return;
  getSelection()?.selectAllChildren(text);
  // Where the browser refuses, the text is selected for the keyboard to copy.
  navigator.clipboard?.writeText(text.textContent).then(() => (target.textContent = "Copied"), () => {});
});
window.addEventListener("hashchange", () => {
  const isDetail = location.hash.startsWith("#/");
  if (isDetail && !dialog.open) history.replaceState({ isAdded: true }, "");
  if (!isDetail && !dialog.open) returnToTable();
  followAddress();
});
// Paper has no folds.
window.addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open], .whole)")];
  for (const fold of closed) fold.setAttribute("open", "");
  window.addEventListener("afterprint", () => closed.forEach((fold) => fold.removeAttribute("open")), { once: true });
});

/**
 * @param {() => void | Promise<void>} draw Fills the dialog with the details that `current` names.
 * @returns {void}
 */
export function start(draw) {
  drawDetail = draw;
  search.value = recall("search");
  filter.value = recall("filter");
  readTable();
  table.classList.add("ready");
  followAddress();
}
