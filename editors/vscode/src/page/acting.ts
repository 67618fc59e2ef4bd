/** Buttons, forms and comments. Each names its command and arguments itself. */

import { all, byId, closest, goTo, isInSight, marked } from "./dom";
import { memory, remember, send } from "./host";
import { restore } from "./showing";

const LONGEST_ABOUT = 90;

function valuesOf(element: HTMLElement): object {
  return JSON.parse(element.dataset["arguments"] ?? "{}") as object;
}

export function setDraft(key: string, words: string): void {
  remember({ drafts: { ...memory.drafts, [key]: words } });
}

export async function press(button: HTMLElement): Promise<void> {
  const { command, reveal, begin, words, signs } = button.dataset;
  const unsent = Object.keys(memory.drafts).find((key) => memory.drafts[key]?.trim() && !marked("revealed", key));
  if (signs && unsent) {
    if (unsent === "comment" && !memory.comment) commentOn(all("[data-block]")[0]);
    goTo(marked("draft", unsent), "nearest");
    void send("unsent", {});
  } else if (reveal) {
    remember({ revealed: memory.revealed === reveal ? undefined : reveal });
    restore();
    marked("draft", reveal)?.focus();
  } else if (begin) {
    setDraft(begin, `${words ?? ""}${memory.drafts[begin] ?? ""}`);
    restore();
    goTo(marked("draft", begin), "nearest");
  } else if (command) {
    await send(command, valuesOf(button));
  }
}

/** The words leave their box at once, so that they are not sent twice, and come back unless they reach the plan. */
export async function submit(form: HTMLFormElement): Promise<void> {
  const box = form.querySelector("textarea");
  const key = box?.dataset["draft"];
  if (!box || key === undefined || (box.name === "text" && !box.value.trim())) return;
  const [words, { comment, revealed }] = [box.value, memory];
  const isComment = form === byId("composer");
  const about = isComment ? { block: comment?.block, on: comment?.on } : valuesOf(form);
  setDraft(key, "");
  if (isComment) cancel();
  else if (key === revealed) remember({ revealed: undefined });
  restore();
  if (await send(form.dataset["command"] ?? "comment", { ...about, [box.name]: words.trim() })) return;
  setDraft(key, `${words}${memory.drafts[key] ?? ""}`);
  remember(isComment ? { comment } : { revealed });
  restore();
  marked("draft", key)?.focus();
}

/** On the selection, or else on the block that has the focus. A comment that is half written moves there. */
export function beginComment(): void {
  const selection = window.getSelection();
  const range = selection && !selection.isCollapsed ? selection.getRangeAt(0) : undefined;
  const block =
    closest(range?.startContainer ?? document.activeElement, "[data-block]") ??
    closest(document.activeElement, "summary")?.querySelector<HTMLElement>("[data-block]");
  commentOn(block, range && wordsIn(range));
}

/** Words that were typed outside any box are kept, and press no button. */
export function keepAsComment(words: string): void {
  setDraft("comment", `${memory.drafts["comment"] ?? ""}${words}`);
  if (memory.comment) restore();
  else commentOn(closest(document.activeElement, "[data-block]") ?? all("[data-block]").find(isInSight));
  marked("draft", "comment")?.focus();
}

function commentOn(block: HTMLElement | null | undefined, on = ""): void {
  const name = block?.dataset["block"];
  if (!block || !name) return;
  const shown = on || block.textContent;
  const about = `On “${shown.length > LONGEST_ABOUT ? `${shown.slice(0, LONGEST_ABOUT)}…` : shown}”`;
  remember({ comment: { block: name, on, about } });
  restore();
  marked("draft", "comment")?.focus();
}

/** Those of the plan, without what was removed from it or added by the page. */
function wordsIn(range: Range): string {
  const copy = range.cloneContents();
  for (const extra of copy.querySelectorAll("del, .badge, .sign, .actions, button.quiet")) extra.remove();
  for (const part of copy.querySelectorAll("[data-block], td, th")) part.append(" ");
  return copy.textContent.replace(/\s+/g, " ").trim();
}

/** Closes whichever box is open in the bar. Its words stay for the next time. */
export function cancel(): void {
  const back = marked("block", memory.comment?.block) ?? marked("key", memory.revealed);
  remember({ comment: undefined, revealed: undefined });
  restore();
  back?.focus({ preventScroll: true });
}

/** The button that floats beside a selection, or the block that has the focus. */
export function placeRemarkButton(): void {
  const [selection, button] = [window.getSelection(), byId("remark")];
  const range = selection && !selection.isCollapsed ? selection.getRangeAt(0) : undefined;
  const isOffered = closest(range?.startContainer ?? document.activeElement, "[data-block]");
  button.hidden = !isOffered || closest(document.activeElement, "button") !== null;
  const box = (range ?? isOffered)?.getBoundingClientRect();
  if (button.hidden || !box) return;
  button.style.top = `${window.scrollY + Math.max(box.top - button.offsetHeight - 2, 0)}px`;
  button.style.left = `${Math.max(box.right - button.offsetWidth, 0)}px`;
}
