/** Puts a new rendering in place, and leaves the reader's place, focus, folds and half-written words as they were. */

import { all, byId, closest, isInSight, marked } from "./dom";
import { memory, remember } from "./host";
import type { Update } from "./messages";

const sources = new WeakMap<Element, string>();
let isFirst = true;

export function show(page: Update["page"]): void {
  byId("absent").hidden = Boolean(page);
  if (!page) return;
  const restorePlace = notePlace();
  const restoreFocus = noteFocus();
  const restoreComment = noteComment();
  replaceChildren(byId("plan"), page.sections);
  replaceChildren(byId("bar"), [`<div>${page.bar}</div>`]);
  restoreComment();
  restore();
  restoreFocus();
  if (isFirst) window.scrollTo(0, memory.scroll);
  else restorePlace();
  isFirst = false;
}

export function restore(): void {
  for (const box of document.querySelectorAll("textarea")) {
    const draft = memory.drafts[box.dataset["draft"] ?? ""] ?? "";
    if (box.value !== draft) box.value = draft;
  }
  for (const fold of document.querySelectorAll("details"))
    fold.open = memory.folds[fold.dataset["fold"] ?? ""] ?? fold.open;
  for (const reason of all("[data-revealed]")) reason.hidden = reason.dataset["revealed"] !== memory.revealed;
  byId("composer").hidden = !memory.comment;
  byId("about").textContent = memory.comment?.about ?? "";
  for (const block of all(".commented")) block.classList.remove("commented");
  marked("block", memory.comment?.block)?.classList.add("commented");
  showOrphans();
}

/** Words whose box has gone, as when the agent settles that fork, become a comment that the person can send or drop. */
function showOrphans(): void {
  const isLost = (key: string) => !marked("draft", key) || (isFirst && key === "comment" && !memory.comment);
  const orphans = Object.entries(memory.drafts).filter(([key, words]) => words.trim() && isLost(key));
  const top = all("[data-block]")[0]?.dataset["block"];
  if (orphans.length === 0 || !top) return;
  const words = [...new Set([memory.drafts["comment"], ...orphans.map(([, text]) => text)])].filter(Boolean).join("\n");
  const kept = Object.entries(memory.drafts).filter(([key]) => marked("draft", key));
  const about = "What you were answering has changed. Your words are kept here, as a comment on the plan.";
  remember({
    drafts: { ...Object.fromEntries(kept), comment: words },
    comment: memory.comment ?? { block: top, on: "", about },
  });
  restore();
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

/** A block's name changes with its words, so a half-written comment goes to the one that now follows its neighbour. */
function noteComment(): () => void {
  const names = () => all("[data-block]").map((block) => block.dataset["block"]);
  const { comment } = memory;
  if (!comment) return () => undefined;
  const above = names().slice(0, Math.max(names().indexOf(comment.block), 0));
  return () => {
    if (marked("block", comment.block)) return;
    const now = names();
    const index = now.indexOf(above.findLast((name) => now.includes(name))) + 1;
    remember({ comment: { ...comment, block: now[index] ?? now.at(-1) ?? "" } });
  };
}

/** A button that has done its work may be gone, and then its thread takes the focus. Words take it with them. */
function noteFocus(): () => void {
  const old = document.activeElement;
  if (!(old instanceof HTMLElement) || !document.hasFocus()) return () => undefined;
  const range = old instanceof HTMLTextAreaElement ? ([old.selectionStart, old.selectionEnd] as const) : undefined;
  const threadKey = closest(old, "details")?.querySelector("summary")?.dataset["key"];
  return () => {
    if (old.isConnected) return;
    const twins = ["draft", "key", "block"].map((name) => marked(name, old.dataset[name]));
    const composer = old instanceof HTMLTextAreaElement && old.value.trim() ? marked("draft", "comment") : null;
    const heir = [...twins, composer, marked("key", threadKey)].find((each) => each?.checkVisibility());
    heir?.focus({ preventScroll: true });
    if (range && heir instanceof HTMLTextAreaElement && heir !== composer) heir.setSelectionRange(...range);
  };
}
