/**
 * Where VS Code's steps of undo differ from the person's.
 *
 * Words that fell astray, and an edit of ours in the middle of typing, leave texts on its stack that the person never
 * made. An undo always comes back to an earlier text, so each is known again by its text alone.
 */

import type { TextDocument, TextDocumentChangeEvent } from "vscode";
import type { Spot } from "./protocol";
import { ourSaves } from "./saving";
import type { Splice } from "./splices";

const MOST_KEPT = 200;

export interface Jump {
  caret: number;
  lacks: Spot["lacks"];
}

export interface Detour {
  /** No undo or redo stops here. */
  isPassed?: boolean;
  /** What takes out the words that are astray in it. */
  repairs?: Splice[];
  /** What an undo should make of it, where the person's last words lie below an edit of the server's. */
  withoutWords?: string;
  /** Where the words that followed it were moved to. An undo of them leaves the cursor there, and not where they fell. */
  jump?: Jump | undefined;
}

/** The text and the cursor from before an undo. A single early letter empties VS Code's own list of redos. */
export interface Undone extends Jump {
  text: string;
  /** It found nothing of the person's below another program's write. */
  wasOneTooMany: boolean;
}

export class Detours {
  /** How often the redos have been dropped. */
  drops = 0;
  private readonly known = new Map<string, Detour>();
  private undone: (Undone & { left: string })[] = [];
  /** The text after the last letter, and after each edit of ours since. */
  private sinceLetter: string[] = [];
  private savesAtLetter = 0;

  constructor(private readonly document: TextDocument) {}

  at(text: string): Detour {
    return this.known.get(text) ?? {};
  }

  note(text: string, detour: Detour): void {
    this.known.set(text, { ...this.at(text), ...detour });
    for (const oldest of [...this.known.keys()].slice(0, -MOST_KEPT)) this.known.delete(oldest);
  }

  forget(text: string): void {
    this.known.delete(text);
  }

  /** For each change that is no undo or redo. VS Code ends a step at an edit or a save of ours, even inside a word. */
  follow({ contentChanges: [change, ...more] }: TextDocumentChangeEvent, isOurs: boolean): void {
    const [text, since, saves] = [this.document.getText(), this.sinceLetter, ourSaves()];
    const isLetter = !isOurs && more.length === 0 && change?.rangeLength === 0 && /^\S$/u.test(change.text);
    const wasInterrupted = since.length > 1 || saves.begun > this.savesAtLetter;
    if (isLetter && wasInterrupted && since.at(-1)?.[change.rangeOffset - 1]?.trim())
      for (const each of since) this.note(each, { isPassed: true });
    this.forget(text);
    if (!isOurs) [this.sinceLetter, this.savesAtLetter] = [isLetter ? [text] : [], saves.ended];
    else if (since.length > 0) since.push(text);
  }

  endWord(): void {
    this.sinceLetter = [];
  }

  /** The undo may also have taken out room that was made meanwhile, for an earlier answer. */
  takeJump(text: string): Jump | undefined {
    const letters = (each: string) => each.replace(/\s+/g, "");
    const wanted = letters(text);
    const [noted = "", { jump } = {}] = [...this.known].findLast(([each, { jump }]) => jump && letters(each) === wanted) ?? [];
    if (!jump) return undefined;
    this.note(noted, { jump: undefined });
    return text.startsWith(noted.slice(0, jump.caret)) ? jump : { ...jump, caret: jump.caret + text.length - noted.length };
  }

  noteUndo(undone: Undone, left: string): void {
    this.undone = [...this.undone.slice(-MOST_KEPT), { ...undone, left }];
  }

  takeRedo(text: string): Undone | undefined {
    const index = this.undone.findLastIndex(({ left }) => left === text);
    return index < 0 ? undefined : this.undone.splice(index)[0];
  }

  /** Once the text has changed. A write that was undone and is put back leaves the redos above it good. */
  dropRedos(isTyping: boolean): void {
    if (isTyping) this.undone = [];
    this.drops++;
  }
}
