// Makes the report editable, for `judge review`.

import { listen, showFirstFinding } from "./controls.js";
import { goOn, onKey, resumeKeys } from "./keys.js";
import { numberLinks, redrawPage, showWork } from "./redraw.js";
import { detail, dialog, element, recall, remember, start } from "./report.js";
import { complain, dismiss, follow, go, redraw, showState } from "./session.js";

const bar = element("bar", HTMLDivElement);
const anonymous = element("anonymous", HTMLButtonElement);
/** The work is being opened to mark all who share its mistake. */
let isForGroup = false;

/** @returns {Promise<void>} */
async function show() {
  // Nothing outside an open dialog can be used.
  dialog.append(bar);
  await showWork().catch(complain);
  showFirstFinding();
  const scope = detail.querySelector("select");
  if (isForGroup && scope?.querySelector("[value=mistake]")) scope.value = "mistake";
  isForGroup = false;
}

/**
 * @param {boolean} isHidden
 * @returns {void}
 */
function hideNames(isHidden) {
  document.body.classList.toggle("anonymous", isHidden);
  anonymous.ariaPressed = String(isHidden);
  remember("anonymous", isHidden ? "yes" : "");
  element("status", HTMLElement).textContent = "";
  showState();
  redraw();
}

dialog.addEventListener("close", () => {
  if (dialog.open) return;
  document.body.append(bar);
  detail.replaceChildren();
  redrawPage({ ifBehind: true }).catch(complain);
});
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.scope) isForGroup = true;
});
// Before the report's own keys, which it may have to hold back.
document.addEventListener("keydown", onKey, { capture: true });
document.addEventListener("pointerdown", resumeKeys);
element("dismiss", HTMLButtonElement).addEventListener("click", () => {
  dismiss();
  if (dialog.open) detail.focus();
});
anonymous.addEventListener("click", () => hideNames(anonymous.ariaPressed !== "true"));
element("go-on", HTMLButtonElement).addEventListener("click", goOn);
element("undo", HTMLButtonElement).addEventListener("click", () => go("undo"));
element("redo", HTMLButtonElement).addEventListener("click", () => go("redo"));
element("help", HTMLButtonElement).addEventListener("click", () => element("keys", HTMLElement).toggleAttribute("hidden"));

listen();
numberLinks(document);
hideNames(recall("anonymous") === "yes");
start(show);
follow();
