/** Beginning a comment, on a selection or a block. */

import { pointOut } from "./acting";
import { all, byId, closest, isInSight, marked, wordsIn } from "./dom";
import { drafts, keep, wordsOf } from "./host";
import type { Place } from "./messages";
import { placeOf } from "./places";
import { restore } from "./showing";
import { write } from "./typing";
import { lineAt } from "./work";

function selected(): Range | undefined {
  const selection = window.getSelection();
  return selection && !selection.isCollapsed ? selection.getRangeAt(0) : undefined;
}

/** A thread that has the focus counts as its heading. */
function focusedBlock(node: Node | null = document.activeElement): HTMLElement | null | undefined {
  return closest(node, "[data-block]") ?? closest(document.activeElement, "summary")?.querySelector<HTMLElement>("[data-block]");
}

/** The block or line of a diff that has the selection, or else the focus. */
export function picked(): HTMLElement | null | undefined {
  return closest(selected()?.startContainer ?? document.activeElement, "[data-block], [data-line]");
}

/** What words are about that are typed outside any box. */
export function placeInView(): Place | undefined {
  return placeOf(focusedBlock() ?? all("[data-block]").find(isInSight));
}

/** On a line of a diff, the selection, or else the block that has the focus. */
export function beginComment(margin?: HTMLElement): void {
  const range = selected();
  const line = lineAt(margin ?? range?.startContainer);
  const block = focusedBlock(range?.startContainer);
  // Half-written words may move to another block, or to their own line in a newer version. On other code they would mislead.
  const [begun, box] = [drafts.get("comment"), marked("draft", "comment")];
  const isOtherCode = begun?.line?.path !== line?.path || begun?.line?.text !== line?.text;
  if (box && begun?.words.trim() && isOtherCode && (line ?? block)) {
    pointOut(box);
    return;
  }
  if (line) keep("comment", { words: wordsOf("comment"), line });
  else if (block) keep("comment", { words: wordsOf("comment"), place: placeOf(block), on: range && wordsIn(range) });
  restore();
  marked("draft", "comment")?.focus();
}

/** The person has read what its block says now. */
export function confirmComment(): void {
  keep("comment", { words: wordsOf("comment"), place: drafts.get("comment")?.place });
  restore();
  marked("draft", "comment")?.focus();
}

/** Words that were typed outside any box are kept, and press no button. */
export function keepAsComment(words: string, place: Place | undefined): void {
  if (!drafts.has("comment")) keep("comment", { words: "", place });
  write("comment", wordsOf("comment") + words);
  restore();
  marked("draft", "comment")?.focus();
}

/** The button that floats beside a selection, or the block that has the focus. */
export function placeRemarkButton(): void {
  const [range, button] = [selected(), byId("remark")];
  const isOffered = picked();
  button.hidden = !isOffered || closest(document.activeElement, "button") !== null;
  const box = (range ?? isOffered)?.getBoundingClientRect();
  if (button.hidden || !box) return;
  button.style.top = `${window.scrollY + Math.max(box.top - button.offsetHeight - 2, 0)}px`;
  button.style.left = `${Math.max(box.right - button.offsetWidth, 0)}px`;
}
