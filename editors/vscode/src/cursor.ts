/** The cursor as the next key will find it. VS Code reports a move of ours a moment later, and in between an older one. */

import { Disposable, type Position, Selection, type TextEditor, TextEditorRevealType, window } from "vscode";

const ECHO_MS = 1000;

export class Cursor implements Disposable {
  private sent: { editor: TextEditor; to: Position; until: number } | undefined;
  private readonly listener: Disposable = window.onDidChangeTextEditorSelection(({ selections }) => {
    if (selections[0]?.active.line === this.sent?.to.line) this.sent = undefined;
  });

  in(editor: TextEditor): Position {
    return this.sent?.editor === editor && Date.now() < this.sent.until ? this.sent.to : editor.selection.active;
  }

  move(editor: TextEditor, to: Position): void {
    if (!this.in(editor).isEqual(to)) this.sent = { editor, to, until: Date.now() + ECHO_MS };
    editor.selection = new Selection(to, to);
    editor.revealRange(new Selection(to, to), TextEditorRevealType.InCenterIfOutsideViewport);
  }

  dispose(): void {
    this.listener.dispose();
  }
}
