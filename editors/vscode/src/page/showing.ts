/** Puts a new rendering in place, and leaves the reader's place, focus, folds and half-written words as they were. */

import { noteButtons } from "./aiming";
import { all, byId, closest, isInSight, marked } from "./dom";
import { noteQuestion, showHeld } from "./held";
import { drafts, keep, memory, wordsOf } from "./host";
import type { Update } from "./messages";
import { blockAt, placeNow } from "./places";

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
  for (const [key, { words }] of drafts) if (words || key === typedIn) noteQuestion(key);
  followComment();
  restore(typedIn);
  restoreFocus();
  if (shown) restorePlace();
  else window.scrollTo(0, memory.scroll);
  shown = JSON.stringify(page);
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
  const about = [comment?.on, comment?.place?.text].find(Boolean) ?? "";
  byId("composer").hidden = !comment;
  byId("about").textContent = `On “${about.length > LONGEST_ABOUT ? `${about.slice(0, LONGEST_ABOUT)}…` : about}”`;
  byId("reworded").hidden = comment?.was === undefined;
  byId("was").textContent = comment?.was ?? "";
  for (const block of all(".commented")) block.classList.remove("commented");
  blockAt(comment?.place)?.classList.add("commented");
}

/** A half-written comment stays with its block, and is held if that has been reworded. */
function followComment(): void {
  const comment = drafts.get("comment");
  const place = comment && placeNow(comment.place);
  if (!comment || !place) return;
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

/** By the box that is being typed in, or else by how far most of the blocks in sight have moved. */
function notePlace(): () => void {
  const typing = all("main textarea:focus").filter(isInSight);
  const [name, anchors] = typing.length > 0 ? ["draft", typing] : ["block", all("[data-block]").filter(isInSight)];
  const places = anchors.map((anchor) => ({ key: anchor.dataset[name], top: anchor.getBoundingClientRect().top }));
  const isAtTop = window.scrollY === 0 && typing.length === 0;
  return () => {
    const shifts = places.flatMap(({ key, top }) => {
      const anchor = marked(name, key);
      return anchor?.checkVisibility() ? [anchor.getBoundingClientRect().top - top] : [];
    });
    if (!isAtTop) window.scrollBy(0, shifts.sort((a, b) => a - b)[Math.floor(shifts.length / 2)] ?? 0);
  };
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
