/**
 * Moves text that was typed after a jump's key, but before the cursor had jumped, to where the jump led.
 *
 * An extension runs beside the editor, which does not wait for it. No key is held back: each is typed where the cursor
 * was, and one edit then moves the text. VS Code refuses that edit if more typing has overtaken it, and it is tried again.
 * No save, undo or redo is left at the text before the move.
 */

import {
  commands,
  Disposable,
  Range,
  type TextDocument,
  type TextDocumentChangeEvent,
  TextDocumentChangeReason,
  TextDocumentSaveReason,
  type TextDocumentWillSaveEvent,
  type TextEditor,
  window,
  workspace,
} from "vscode";
import type { Spot } from "./protocol";
import { insertRoom } from "./room";
import { isOurSave, saveOurEdit } from "./saving";

const TRIES = 100;
const LONGEST_KEY = 2;
const MOST_STRAYS = 20;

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
  /** Each document's texts just before a move, with the words astray. */
  private readonly strays = new WeakMap<TextDocument, string[]>();
  private readonly listeners = Disposable.from(
    workspace.onDidChangeTextDocument((event) => this.follow(event)),
    workspace.onDidChangeTextDocument((event) => this.passOverStray(event)),
    workspace.onWillSaveTextDocument((event) => this.holdSave(event)),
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

  /** VS Code waits only so long. If it has saved without the move, the save is made again. */
  private holdSave(event: TextDocumentWillSaveEvent): void {
    const { document } = event;
    if (!this.jumps.some(({ editor }) => editor.document === document)) return;
    const isManual = event.reason === TextDocumentSaveReason.Manual && !isOurSave(document);
    const [moved, asked] = [this.moved, document.getText()];
    event.waitUntil(moved);
    const listener = workspace.onDidSaveTextDocument(async (saved) => {
      if (saved !== document) return;
      listener.dispose();
      const before = document.getText();
      await moved;
      if (document.getText() === before) return;
      // Words that were begun after the save must start no pass.
      const isAsAsked = isManual && lettersIn(document.getText()) === lettersIn(asked);
      await (isAsAsked ? document.save() : saveOurEdit({ uri: document.uri.toString(), version: document.version }));
    });
  }

  /** The jump ends a step of undo, so the typing and its move are two. */
  private passOverStray({ document, reason }: TextDocumentChangeEvent): void {
    if (reason === undefined || window.activeTextEditor?.document !== document) return;
    if (this.strays.get(document)?.includes(document.getText()))
      void commands.executeCommand(reason === TextDocumentChangeReason.Undo ? "undo" : "redo");
  }

  private follow({ document, contentChanges, reason }: TextDocumentChangeEvent): void {
    const jumps = this.jumps.filter(({ editor }) => editor.document === document);
    const last = jumps.at(-1);
    for (const { range, rangeOffset: at, rangeLength: removed, text } of last ? contentChanges : []) {
      const shifted = (offset: number) => (offset <= at ? offset : Math.max(offset - removed, at) + text.length);
      // What is inserted just before a key is no part of it.
      const isPushed = (start: number) => start === at && removed === 0;
      for (const jump of jumps) {
        jump.typed = jump.typed.map(({ start, end, replaced }) =>
          isPushed(start)
            ? { start: start + text.length, end: end + text.length, replaced }
            : { start: shifted(start), end: shifted(end), replaced },
        );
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
      const stray = document.getText();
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
      if (document.getText() !== stray)
        this.strays.set(document, [...(this.strays.get(document) ?? []).slice(-MOST_STRAYS), stray]);
      toBox?.(text);
      if (at && to) await insertRoom(document, document.positionAt(to.offset), to.lacks);
      return;
    }
  }
}

function lettersIn(text: string): number {
  return text.replace(/\s/g, "").length;
}
