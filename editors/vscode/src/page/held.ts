/** Keeps a draft whose question has changed, been settled or gone, until the person says where it belongs. */

import { all, byId, closest, marked, wordsIn } from "./dom";
import { drafts, keep } from "./host";
import type { Draft } from "./messages";
import { blockAt, likeness, placeNow, placeOf } from "./places";

const LEAST_ALIKE = 0.2;
const forms = new Map<string, HTMLElement>();

/** The thread's own box, if it takes words. */
export function boxOf(thread: Element | null | undefined): HTMLTextAreaElement | null {
  return thread?.querySelector(":scope > form:not(.held) > textarea") ?? null;
}

function linesOf(thread: HTMLElement): string[] {
  const parts = [...thread.querySelectorAll(".title, .option, .said, [data-block]:not(:has(.option))")];
  return parts.filter((part) => closest(part, ".thread") === thread && !closest(part, ".revised")).map(wordsIn);
}

/** Notes the question that stands above a box. */
export function noteQuestion(key: string): void {
  const thread = marked("asked", key);
  if (!thread || !boxOf(thread)) return;
  const others = all("[data-asked]").map((each) => each.dataset["asked"] ?? "");
  const block = thread.querySelector<HTMLElement>("[data-block]") ?? blockAbove(thread);
  keep(key, { words: drafts.get(key)?.words ?? "", place: placeOf(block), seen: { lines: linesOf(thread), others } });
}

function blockAbove(thread: HTMLElement): HTMLElement | undefined {
  return all("[data-block]").findLast(
    (block) => thread.compareDocumentPosition(block) & Node.DOCUMENT_POSITION_PRECEDING,
  );
}

/** The new question that is most like the one that was seen. */
function successorOf({ seen }: Draft): HTMLElement | undefined {
  if (!seen) return undefined;
  const fresh = all("[data-asked]").filter((each) => boxOf(each) && !seen.others.includes(each.dataset["asked"] ?? ""));
  const scored = fresh.map((thread) => {
    const lines = linesOf(thread);
    const score = likeness(seen.lines[0] ?? "", lines[0] ?? "") + likeness(seen.lines.join(" "), lines.join(" "));
    return { thread, score: score / 2 };
  });
  return scored.filter(({ score }) => score >= LEAST_ALIKE).sort((a, b) => b.score - a.score)[0]?.thread;
}

/** `typedIn` is the box that had the focus. It is held even if empty, since words may be on their way. */
export function showHeld(typedIn: string | undefined): void {
  for (const [key, form] of forms) {
    if (drafts.has(key) && !boxOf(marked("asked", key))) continue;
    forms.delete(key);
    form.remove();
  }
  for (const [key, draft] of drafts) {
    const box = marked("draft", key);
    if (box && !closest(box, ".held")) continue;
    if (draft.words.trim() || key === typedIn) hold(key, draft);
    else {
      keep(key, undefined);
      forms.get(key)?.remove();
      forms.delete(key);
    }
  }
}

function hold(key: string, draft: Draft): void {
  const form = forms.get(key) ?? newForm(key);
  const same = marked("asked", key);
  const successor = same ? undefined : successorOf(draft);
  const [was, now] = [draft.seen?.lines ?? [], successor ? linesOf(successor) : []];
  const state = same ? "was settled" : successor ? "changed" : "left the plan";
  const lines = [
    line("strong", `The question ${state} while you were writing. Your words are not sent.`),
    ...was.filter((text) => !same && !now.includes(text)).map((text) => line("del", text)),
    ...now.filter((text) => !was.includes(text)).map((text) => line("ins", text)),
  ];
  form.querySelector(".why")?.replaceChildren(...lines);
  form.dataset["successor"] = successor?.dataset["asked"] ?? "";
  form.querySelector("[data-held=use]")?.toggleAttribute("hidden", !successor);
  const home = boxOf(successor)?.form ?? same ?? closest(blockAt(placeNow(draft.place)), "section > *");
  if (!home) byId("plan").append(form);
  else if (form.parentElement !== home.parentElement) home.after(form);
}

function line(tag: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function newForm(key: string): HTMLElement {
  const form = (byId("held") as HTMLTemplateElement).content.firstElementChild?.cloneNode(true) as HTMLElement;
  form.querySelector("textarea")?.setAttribute("data-draft", key);
  forms.set(key, form);
  return form;
}
