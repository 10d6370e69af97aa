// Keys and clicks that mean the same all over the page.

import { download } from "./files.js";
import { finishTyping, retrace } from "./store.js";

/** @param {KeyboardEvent} event */
function undoByKey(event) {
  // Where the keyboard has no Latin letters, it is the key in that letter's place.
  const letter = /^[a-z]$/i.test(event.key) ? event.key : event.code.replace("Key", "");
  const key = letter.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !["y", "z"].includes(key)) return;
  const box = /** @type {HTMLInputElement} */ (event.target);
  const isRedo = key === "y" || event.shiftKey;
  if (box.matches(".draft") && (box.value || isRedo)) return;
  event.preventDefault();
  retrace(isRedo ? "redo" : "undo");
}

/** @type {EventTarget | null} */
let firstClicked = null;

/**
 * The second click of a double click would land on whatever the first had put there. It counts
 * only on the same thing, and on a button only if that is made to be pressed again and again.
 * @param {MouseEvent} event
 */
function ignoreSecondClick(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.detail < 2) {
    if (event.type === "mousedown") firstClicked = target;
    return;
  }
  // A label passes its click on to its box.
  const isSame = target === firstClicked || target.parentElement === firstClicked;
  if (isSame && !target.matches("button:not(.repeats)")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {MouseEvent} event */
function downloadByClick(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const from = /** @type {HTMLElement | null} */ (target.closest("[data-from]"))?.dataset.from;
  if (target.dataset.file && from) download(target.dataset.file, from);
}

export function listen() {
  document.addEventListener("focusout", finishTyping);
  document.addEventListener("change", finishTyping);
  document.addEventListener("keydown", undoByKey);
  document.addEventListener("mousedown", ignoreSecondClick, { capture: true });
  document.addEventListener("click", ignoreSecondClick, { capture: true });
  document.addEventListener("click", downloadByClick);
}
