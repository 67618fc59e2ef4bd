/** What was typed between one of our keys and the next: the words, and what they did to the text where they fell. */

import type { TextDocumentContentChangeEvent } from "vscode";

/** All places are offsets, which are kept up with each change. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export class Typing {
  /** The changes that would put the text back as it was. */
  repairs: Splice[] = [];
  /** The repair that covers the last words. They are read from the text, so that every key acts on them as usual. */
  open: Splice | undefined;
  /** The words before those. */
  words = "";

  /** `caret` is where the words belong. */
  constructor(public caret: number) {}

  isContinuedBy({ rangeOffset: at, rangeLength: removed }: TextDocumentContentChangeEvent): boolean {
    const { open } = this;
    return open !== undefined && at <= open.end && at + removed >= Math.min(open.start + 1, open.end);
  }

  /** Call this before `shift`, with the text before the change, and with everyone's repairs. */
  record(change: TextDocumentContentChangeEvent, before: string, repairs: Splice[], isBackspace: boolean): void {
    const [start, end] = [change.rangeOffset, change.rangeOffset + change.rangeLength];
    const isTyped = (offset: number) => repairs.some((each) => each.start <= offset && offset < each.end);
    const original = (from: number, to: number) =>
      before.slice(from, to).replace(/[^]/g, (unit, index: number) => (isTyped(from + index) ? "" : unit));
    if (!this.isContinuedBy(change)) this.close(before);
    if (!this.open) this.repairs.push((this.open = { start: end, end, text: "" }));
    const { open } = this;
    if (isBackspace && start < open.start) this.words = this.words.replace(/\r\n$|[^]$/u, "");
    open.text = original(start, open.start) + open.text + original(open.end, end);
    open.start = Math.min(open.start, start);
    open.end = Math.max(open.end, end) - change.rangeLength + change.text.length;
  }

  shift({ rangeOffset: at, rangeLength: removed, text }: TextDocumentContentChangeEvent, isRecorded: boolean): void {
    const beyond = (offset: number) => Math.max(offset - removed, at) + text.length;
    for (const repair of this.repairs.filter((each) => each.end > at && !(isRecorded && each === this.open))) {
      if (repair.start >= at) repair.start = beyond(repair.start);
      repair.end = Math.max(repair.start, repair.end > at + removed ? beyond(repair.end) : at);
    }
    if (this.caret > at) this.caret = beyond(this.caret);
  }

  wordsIn(text: string): string {
    return this.words + (this.open ? text.slice(this.open.start, this.open.end) : "");
  }

  /** From now on the words so far are safe from what happens to the text. */
  close(text: string): void {
    this.words = this.wordsIn(text);
    this.open = undefined;
  }
}

/** Sorted, and cut so that none overlaps another. Those at one place stay in their order. */
export function inOrder(splices: Splice[]): Splice[] {
  let reached = 0;
  return splices
    .toSorted((one, other) => one.start - other.start)
    .map(({ start, end, text }) => ({ start: Math.max(start, reached), end: (reached = Math.max(end, reached)), text }));
}

export function spliced(text: string, splices: Splice[]): string {
  return inOrder(splices).reduceRight((sum, each) => sum.slice(0, each.start) + each.text + sum.slice(each.end), text);
}
