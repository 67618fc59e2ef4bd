/** Puts a new rendering in place, and leaves the reader's place, focus, folds and half-written words as they were. */

import { noteButtons } from "./aiming";
import { showDiagrams } from "./diagrams";
import { all, byId, closest, marked } from "./dom";
import { showFiles } from "./files";
import { noteQuestion, showHeld } from "./held";
import { drafts, keep, memory, wordsOf } from "./host";
import type { Update } from "./messages";
import { blockAt, placeNow } from "./places";
import { notePlace, resumeAt } from "./scrolling";
import { rowOf } from "./work";

const LONGEST_ABOUT = 90;
const sources = new WeakMap<Element, string>();
let shown = "";

export function show(page: Update["page"]): void {
  byId("absent").hidden = Boolean(page);
  if (!page || JSON.stringify(page) === shown) return;
  noteButtons();
  const restorePlace = notePlace();
  const restoreFocus = noteFocus();
  const typedIn = keyInFocus();
  replaceChildren(byId("plan"), page.sections);
  replaceChildren(byId("bar"), [`<div>${page.bar}</div>`]);
  showFiles();
  showDiagrams();
  for (const [key, { words }] of drafts) if (words || key === typedIn) noteQuestion(key);
  followComment();
  restore(typedIn);
  makeRoomForBar();
  restoreFocus();
  if (shown) restorePlace();
  else resumeAt(memory.scroll);
  shown = JSON.stringify(page);
}

/** It may take several rows. A box that opens in it for a moment does not move the plan. */
export function makeRoomForBar(): void {
  if (all("#tools form").some((form) => form.checkVisibility())) return;
  document.documentElement.style.setProperty("--bar", `${byId("tools").offsetHeight}px`);
}

/** A page that is hidden or reloaded loses its focus. The rest of a half-written answer must not become a comment. */
export function returnToBox(): HTMLTextAreaElement | undefined {
  const box = document.activeElement === document.body && wordsOf(memory.typedIn) ? marked("draft", memory.typedIn) : undefined;
  if (!(box instanceof HTMLTextAreaElement) || !box.checkVisibility()) return undefined;
  box.focus({ preventScroll: true });
  return box;
}

function keyInFocus(): string | undefined {
  return closest(document.activeElement, "textarea")?.dataset["draft"];
}

export function restore(typedIn = keyInFocus()): void {
  showHeld(typedIn);
  for (const box of document.querySelectorAll("textarea")) {
    const words = wordsOf(box.dataset["draft"]);
    if (box.value !== words) box.value = words;
  }
  for (const fold of document.querySelectorAll("details"))
    fold.open = memory.folds[fold.dataset["fold"] ?? ""] ?? fold.open;
  for (const reason of all("[data-revealed]")) reason.hidden = reason.dataset["revealed"] !== memory.revealed;
  const comment = drafts.get("comment");
  const line = comment?.line;
  const about = [comment?.on, comment?.place?.text, line && `${line.path}:${line.number} ${line.text.trim()}`].find(Boolean) ?? "";
  byId("composer").hidden = !comment;
  byId("about").textContent = `On “${about.length > LONGEST_ABOUT ? `${about.slice(0, LONGEST_ABOUT)}…` : about}”`;
  byId("reworded").hidden = comment?.was === undefined;
  byId("was").textContent = comment?.was ?? "";
  for (const block of all(".commented")) block.classList.remove("commented");
  (rowOf(line) ?? blockAt(comment?.place))?.classList.add("commented");
}

/** A half-written comment stays with its block, and is held if that has been reworded. */
function followComment(): void {
  const comment = drafts.get("comment");
  const place = comment && placeNow(comment.place);
  if (!comment || comment.line || !place) return;
  const was = comment.was ?? comment.place?.text ?? place.text;
  keep("comment", { ...comment, place, was: gist(was) === gist(place.text) ? undefined : was });
}

/** Without its spacing, or the number that it has in a list. */
function gist(text: string): string {
  return text.replace(/^\d+\.\s|\s/g, "");
}

/** An element whose HTML is the same stays, and with it any selection in it. */
function replaceChildren(parent: HTMLElement, htmls: string[]): void {
  const spare = new Map<string | undefined, Element[]>();
  for (const child of parent.children) spare.set(sources.get(child), [...(spare.get(sources.get(child)) ?? []), child]);
  const wanted = htmls.map((html) => spare.get(html)?.shift() ?? parsed(html));
  for (const child of [...spare.values()].flat()) child.remove();
  wanted.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

function parsed(html: string): Element {
  const template = document.createElement("template");
  template.innerHTML = html;
  const element = template.content.firstElementChild ?? template;
  sources.set(element, html);
  return element;
}

/** A button that has done its work may be gone, and then its thread takes the focus. */
function noteFocus(): () => void {
  const old = document.activeElement;
  if (!(old instanceof HTMLElement) || !document.hasFocus()) return () => undefined;
  const range = old instanceof HTMLTextAreaElement ? ([old.selectionStart, old.selectionEnd] as const) : undefined;
  const asked = closest(old, "[data-asked]")?.dataset["asked"];
  return () => {
    if (old === document.activeElement) return;
    const twins = ["draft", "key", "block"].map((name) => marked(name, old.dataset[name]));
    const thread = marked("asked", asked);
    const heir = [old, ...twins, thread?.querySelector("summary"), thread].find((each) => each?.checkVisibility());
    heir?.focus({ preventScroll: true });
    if (range && heir instanceof HTMLTextAreaElement) heir.setSelectionRange(...range);
  };
}
