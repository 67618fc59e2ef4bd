/** What was typed between one of our keys and the next: the words, and what they did to the text where they fell. */

import type { TextDocumentContentChangeEvent } from "vscode";
import type { Splice } from "./splices";

const CLOSED_BY_ITSELF = /^(\(\)|\[\]|\{\}|<>|""|''|``)$/;

/** All places are offsets, which are kept up with each change. */
export class Typing {
  /** The changes that would put the text back as it was. */
  repairs: Splice[] = [];
  /** The repair that covers the last words. They are read from the text, so that every key acts on them as usual. */
  open: Splice | undefined;
  /** The words before those. */
  words = "";
  /** The words after those, once Home has led to the start. */
  tail = "";
  /** What the editor has added after the cursor to close brackets. It would let the person type over that, but only there. */
  private closers = "";
  /** How many of those end the words, since `leave`. */
  leftClosers = 0;

  /** `caret` is where the words belong. */
  constructor(public caret: number) {}

  isContinuedBy({ rangeOffset: at, rangeLength: removed }: TextDocumentContentChangeEvent): boolean {
    const { open } = this;
    return open !== undefined && at <= open.end && at + removed >= Math.min(open.start + 1, open.end);
  }

  /** Call this before `record`. Typing at the start of the words' line belongs in front of them. */
  followHome({ range, rangeOffset: at, text }: TextDocumentContentChangeEvent, before: string): void {
    const isOnTheirLine = this.open && at <= this.open.start && !before.slice(at, this.open.start).includes("\n");
    if (!text || !range.isEmpty || !isOnTheirLine || before.slice(at - range.start.character, at).trim()) return;
    this.close(before);
    [this.words, this.tail] = ["", this.words];
  }

  /** Call this before `shift`, with the text before the change, and with everyone's repairs. */
  record(change: TextDocumentContentChangeEvent, before: string, repairs: Splice[], isBackspace: boolean): void {
    const [start, end] = [change.rangeOffset, change.rangeOffset + change.rangeLength];
    const isTyped = (offset: number) => repairs.some((each) => each.start <= offset && offset < each.end);
    const original = (from: number, to: number) =>
      before.slice(from, to).replace(/[^]/g, (unit, index: number) => (isTyped(from + index) ? "" : unit));
    if (this.open && !this.isContinuedBy(change)) this.close(before);
    if (!this.open) this.repairs.push((this.open = { start: end, end, text: "" }));
    const { open } = this;
    if (CLOSED_BY_ITSELF.test(change.text) && start === end) this.closers = change.text.slice(1) + this.closers;
    else if (end > Math.max(start, open.end - this.closers.length)) this.closers = this.closers.slice(1);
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

  /** Without brackets that the person has yet to close, since they will type those again. */
  wordsIn(text: string): string {
    const last = this.open ? text.slice(this.open.start, this.open.end) : "";
    return this.words + (last.endsWith(this.closers) ? last.slice(0, last.length - this.closers.length) : last) + this.tail;
  }

  /** From now on the words so far are safe from what happens to the text. */
  close(text: string): void {
    [this.words, this.open, this.closers, this.tail] = [this.wordsIn(text), undefined, "", ""];
  }

  /** The person has gone on, and leaves the closing of brackets to the editor. */
  leave(text: string): void {
    [this.leftClosers, this.closers] = [this.closers.length, ""];
    this.close(text);
  }
}
