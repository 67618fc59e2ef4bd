/** Moves the cursor, and knows where the next key will find it. VS Code reports a move of ours only a moment later. */

import { commands, Disposable, type Position, Selection, type TextEditor, TextEditorRevealType, window } from "vscode";
import { EarlyKeys } from "./earlyKeys";
import type { Spot } from "./protocol";

const ECHO_MS = 1000;

export class Cursor implements Disposable {
  readonly earlyKeys = new EarlyKeys();
  private sent: { editor: TextEditor; to: Position; until: number } | undefined;
  private readonly listener: Disposable = window.onDidChangeTextEditorSelection(({ selections }) => {
    if (selections[0]?.active.line === this.sent?.to.line) this.sent = undefined;
  });

  in(editor: TextEditor): Position {
    return this.sent?.editor === editor && Date.now() < this.sent.until ? this.sent.to : editor.selection.active;
  }

  /** For the person's own jump. Unlike `editor.selection`, the command also ends their current step of undo. */
  jump(editor: TextEditor, to: Position, lacks: Spot["lacks"]): void {
    const [line, column] = [to.line + 1, to.character + 1];
    const selection = {
      selectionStartLineNumber: line,
      selectionStartColumn: column,
      positionLineNumber: line,
      positionColumn: column,
    };
    this.expect(editor, to, lacks);
    void commands.executeCommand("setSelection", { selection });
    editor.revealRange(new Selection(to, to), TextEditorRevealType.InCenterIfOutsideViewport);
  }

  /** For an editor that may lack the focus. */
  place(editor: TextEditor, to: Position): void {
    void this.earlyKeys.during(editor, () => {
      this.expect(editor, to, null);
      editor.selection = new Selection(to, to);
      editor.revealRange(new Selection(to, to), TextEditorRevealType.InCenterIfOutsideViewport);
    });
  }

  dispose(): void {
    this.listener.dispose();
    this.earlyKeys.dispose();
  }

  private expect(editor: TextEditor, to: Position, lacks: Spot["lacks"]): void {
    if (!this.in(editor).isEqual(to)) this.sent = { editor, to, until: Date.now() + ECHO_MS };
    this.earlyKeys.belongAt(editor.document.offsetAt(to), lacks);
  }
}
