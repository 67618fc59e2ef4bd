/**
 * Moves text that was typed after a jump's key, but before the cursor had jumped, to where the jump led.
 *
 * An extension runs beside the editor, which does not wait for it. No key is held back: each is typed where the cursor
 * was, and one edit then moves the text. VS Code refuses that edit if more typing has overtaken it, and it is tried again.
 */

import { commands, Disposable, Range, type TextDocumentChangeEvent, type TextEditor, workspace } from "vscode";
import type { Spot } from "./protocol";
import { insertRoom } from "./room";

const TRIES = 100;
const LONGEST_KEY = 2;

/** All places are offsets, which are kept up with each change. */
interface Jump {
  editor: TextEditor;
  isOver: boolean;
  /** What was selected, which the first key replaces. */
  selected: string;
  typed: { start: number; end: number; replaced: string }[];
  to?: { offset: number; lacks: Spot["lacks"] };
  /** Takes the text, where the jump has opened a box. */
  toBox?: (text: string) => void;
}

export class EarlyKeys implements Disposable {
  private readonly jumps: Jump[] = [];
  /** The jump whose command is running. Commands take turns. */
  private running: Jump | undefined;
  private moved: Promise<unknown> = Promise.resolve();
  private readonly listeners = Disposable.from(
    workspace.onDidChangeTextDocument((event) => this.follow(event)),
    workspace.onWillSaveTextDocument((event) => {
      if (this.jumps.some(({ editor }) => editor.document === event.document)) event.waitUntil(this.moved);
    }),
  );

  /** Call this as the key arrives. `inTurn` runs the command once those before it are done. */
  during(editor: TextEditor, command: () => unknown, inTurn = (job: () => Promise<void>) => job()): Promise<void> {
    const jump: Jump = { editor, isOver: false, selected: editor.document.getText(editor.selection), typed: [] };
    this.jumps.push(jump);
    const done = inTurn(async () => {
      this.running = jump;
      await command();
    });
    // Once VS Code has answered, it has also moved the cursor, and has reported every key before that.
    const arrived = done.catch(() => undefined).then(() => commands.executeCommand("noop"));
    const over = arrived.then(() => (jump.isOver = true));
    this.moved = Promise.allSettled([this.moved, over])
      .then(() => this.move(jump))
      .finally(() => this.jumps.splice(this.jumps.indexOf(jump), 1));
    return done;
  }

  belongAt(offset: number, lacks: Spot["lacks"]): void {
    if (this.running) this.running.to = { offset, lacks };
  }

  belongInBox(take: (text: string) => void): void {
    if (this.running) this.running.toBox = take;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private follow({ document, contentChanges, reason }: TextDocumentChangeEvent): void {
    const jumps = this.jumps.filter(({ editor }) => editor.document === document);
    const last = jumps.at(-1);
    for (const { range, rangeOffset: at, rangeLength: removed, text } of last ? contentChanges : []) {
      const shifted = (offset: number) => (offset <= at ? offset : Math.max(offset - removed, at) + text.length);
      for (const jump of jumps) {
        jump.typed = jump.typed.map((key) => ({ ...key, start: shifted(key.start), end: shifted(key.end) }));
        if (jump.to) jump.to.offset = shifted(jump.to.offset);
      }
      const replaced = removed > 0 && last?.typed.length === 0 ? last.selected : "";
      const isTyping = contentChanges.length === 1 && reason === undefined && removed === replaced.length;
      const isKey = isTyping && text.length > 0 && text.length <= LONGEST_KEY;
      const hasArrived = !last?.toBox && last?.to && document.positionAt(last.to.offset).line === range.start.line;
      if (last && !last.isOver && isKey && !hasArrived) last.typed.push({ start: at, end: at + text.length, replaced });
    }
  }

  private async move(jump: Jump): Promise<void> {
    const { editor, to, toBox } = jump;
    const { document } = editor;
    for (let tried = 0; tried < TRIES && jump.typed.length > 0 && (to ?? toBox); tried++) {
      const ranges = jump.typed.map(({ start, end }) => new Range(document.positionAt(start), document.positionAt(end)));
      const text = ranges.map((range) => document.getText(range)).join("");
      const at = to && !toBox ? document.positionAt(to.offset) : undefined;
      const isApplied = await editor.edit(
        (edit) => {
          ranges.forEach((range, index) => edit.replace(range, jump.typed[index]?.replaced ?? ""));
          // Where later keys have made their own room, it is used.
          const isSpaced = at && to?.lacks === "space" && document.lineAt(at).text[at.character] === " ";
          if (at) edit.insert(isSpaced ? at.translate(0, 1) : at, text);
        },
        { undoStopBefore: false, undoStopAfter: false },
      );
      if (!isApplied) continue;
      toBox?.(text);
      if (at && to) await insertRoom(document, document.positionAt(to.offset), to.lacks);
      return;
    }
  }
}
