/** Going to the next block, change or open question. */

import { all, closest, goTo, isInSight, marked } from "./dom";
import { boxOf } from "./held";
import { keep, wordsOf } from "./host";
import { restore } from "./showing";
import { takeUndone } from "./undoing";

/** The last place that was jumped to, since a button in the bar takes the focus from it. */
let last: HTMLElement | undefined;

function step(targets: HTMLElement[], by: number): HTMLElement | undefined {
  const focused = closest(document.activeElement, "main .block, main .thread");
  const here = focused ?? (last?.isConnected ? last : undefined);
  const isAhead = (target: HTMLElement) => {
    if (!here || !isInSight(here)) return target.getBoundingClientRect().top * by >= 0;
    const order = here.compareDocumentPosition(target);
    return (
      !(order & Node.DOCUMENT_POSITION_CONTAINS) &&
      Boolean(order & (by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING))
    );
  };
  const ordered = by > 0 ? targets : targets.toReversed();
  return (last = ordered.find(isAhead) ?? ordered[0]);
}

/** To its box, where a letter chooses and words press nothing. */
export function enter(thread: HTMLElement | null | undefined): void {
  const held = thread?.querySelector<HTMLElement>(":scope > .held textarea");
  goTo(held ?? boxOf(thread) ?? thread?.querySelector("summary") ?? thread);
}

export function toBlock(by: number): void {
  const blocks = all("main [data-block]").filter((block) => block.checkVisibility());
  goTo(step(blocks, by), "nearest");
}

export function toChange(by: number): void {
  goTo(step(all("main .change"), by));
}

export function toQuestion(): void {
  const asked = takeUndone();
  const undone = marked("asked", asked);
  if (asked && undone && !boxOf(undone)) {
    // It is still shown as settled. Words are held below it, and move to its box once it has one.
    keep(asked, { words: wordsOf(asked) });
    restore(asked);
    goTo(marked("draft", asked));
  } else enter(undone ?? step(all("main .thread.open"), 1));
}
