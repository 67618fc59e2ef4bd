/** Moves the cursor, and knows where the next key will find it. */

import { commands, type Disposable, type Position, Selection, type TextEditor, TextEditorRevealType, window } from "vscode";
import { EarlyKeys } from "./earlyKeys";
import type { Spot } from "./protocol";

export class Cursor implements Disposable {
  readonly earlyKeys = new EarlyKeys();

  in(editor: TextEditor): Position {
    return this.earlyKeys.caretIn(editor.document) ?? editor.selection.active;
  }

  /** For the person's own jump, by a command that has its turn. */
  jump(editor: TextEditor, to: Position, lacks: Spot["lacks"]): void {
    this.earlyKeys.belong({ aim: selectAndEndUndoStep, lacks }, to);
    reveal(editor, to);
  }

  /** For an editor that may lack the focus. A jump that is under way goes there instead. */
  place(editor: TextEditor, to: Position): void {
    const isJumping = this.earlyKeys.caretIn(editor.document) !== undefined;
    if (isJumping) this.earlyKeys.belong({ aim: select }, to);
    else void this.earlyKeys.inTurn(editor.document, () => this.earlyKeys.belong({ aim: select }), to);
    reveal(editor, to);
  }

  dispose(): void {
    this.earlyKeys.dispose();
  }
}

function select(editor: TextEditor, to: Position): void {
  editor.selection = new Selection(to, to);
}

function selectAndEndUndoStep(editor: TextEditor, to: Position): void {
  const [line, column] = [to.line + 1, to.character + 1];
  const selection = {
    selectionStartLineNumber: line,
    selectionStartColumn: column,
    positionLineNumber: line,
    positionColumn: column,
  };
  if (editor === window.activeTextEditor) void commands.executeCommand("setSelection", { selection });
  else select(editor, to);
}

function reveal(editor: TextEditor, to: Position): void {
  editor.revealRange(new Selection(to, to), TextEditorRevealType.InCenterIfOutsideViewport);
}
