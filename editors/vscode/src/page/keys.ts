/** What each key does. That depends on the keys before it, and never on how fast they came. */

import { leave, optionNamed, pointOut, submit } from "./acting";
import { beginComment, keepAsComment, picked, placeInView } from "./commenting";
import { all, closest, goTo } from "./dom";
import { memory } from "./host";
import type { Place } from "./messages";
import { toBlock, toChange, toQuestion } from "./moving";
import { returnToBox } from "./showing";
import { forget, retrace } from "./typing";
import { retraceEdit } from "./undoing";

const SHORTCUTS: Record<string, () => void> = {
  j: () => toBlock(1),
  k: () => toBlock(-1),
  n: () => toChange(1),
  p: () => toChange(-1),
  o: toQuestion,
  c: () => beginComment(),
  v: () => goTo(all(".verdicts button")[0], "nearest"),
};
/** Shortcuts that may turn out to have begun a word, as in "please" and "no". */
const WORD_START = /^([jk]|([npv]|kn)o?)$/i;

/** An afterthought, where O and then an answer would give a word that does not exist. */
const WORD_WITH_O = /^o(nly|nce|k|kay|r|h|ops|therwise)[ ,.!]$/i;

/** The shortcuts since the last click or other key, with the letters after an O. */
let run = "";
/** Where the person was before those. */
let origin: Place | undefined;

export function endRun(): void {
  run = "";
}

export function onKey(event: KeyboardEvent): void {
  if (event.isComposing || event.altKey || event.key === "Shift") return;
  const box = event.target instanceof HTMLTextAreaElement ? event.target : returnToBox();
  const before = run;
  const start = WORD_START.test(before) ? before : "";
  endRun();
  if (event.ctrlKey || event.metaKey) withControl(event, box);
  if (event.key === "Escape") leave(box?.dataset["draft"] ?? memory.revealed ?? "comment");
  else if (box?.form && event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    void submit(box.form);
  } else if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) {
    if (!box) typeOutsideBox(event, before, start);
    else if (/o$/i.test(start)) typeAfterO(event, box, start);
    else if (/^o[a-z]*$/i.test(before)) spellAfterO(event, box, before + event.key);
  }
}

function withControl(event: KeyboardEvent, box: HTMLTextAreaElement | undefined): void {
  // A layout without Latin letters has these shortcuts where QWERTY does.
  const letter = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  if (letter === "S" && box?.value.trim()) pointOut(box); // Saving leaves them out.
  if (letter !== "Z" && letter !== "Y") return;
  // VS Code must not hear of the key: it would undo the file's last change, whoever made that.
  event.preventDefault();
  event.stopPropagation();
  const way = letter === "Y" || event.shiftKey ? "redo" : "undo";
  if (box) retrace(box, way);
  else void retraceEdit(way);
}

function typeOutsideBox(event: KeyboardEvent, before: string, start: string): void {
  if (event.key === " " && !/o$/i.test(start)) return;
  event.preventDefault();
  // With nothing picked to comment on, C begins a word, as in "can we".
  const isLetter = /^c$/i.test(event.key) && (event.shiftKey || !(before || picked()));
  const shortcut = isLetter ? undefined : SHORTCUTS[event.key.toLowerCase()];
  if (!start) origin = placeInView();
  if (shortcut) {
    run = before + event.key;
    shortcut();
  } else keepAsComment(start + event.key, origin);
}

/** In "no cloud" the O was no shortcut, and "cloud" is no answer. */
function typeAfterO(event: KeyboardEvent, box: HTMLTextAreaElement, start: string): void {
  const words = box.value + event.key;
  if (!closest(box, "main") || !/^[a-z]?[a-z ,.!]$/.test(words)) return;
  if (optionNamed(box, words) && words.length === 1) {
    run = start;
    return;
  }
  takeForComment(event, box, start + words);
}

function spellAfterO(event: KeyboardEvent, box: HTMLTextAreaElement, word: string): void {
  if (box.value + event.key !== word.slice(1)) return;
  if (WORD_WITH_O.test(word) && !optionNamed(box, box.value)) takeForComment(event, box, word);
  else run = word;
}

function takeForComment(event: KeyboardEvent, box: HTMLTextAreaElement, words: string): void {
  event.preventDefault();
  forget(box.dataset["draft"] ?? "");
  keepAsComment(words, origin);
}
