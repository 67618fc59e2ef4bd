/** Moves the cursor, and knows where the next key will find it. */

import { commands, type Disposable, type Position, Selection, type TextEditor, TextEditorRevealType, window } from "vscode";
import { EarlyKeys } from "./earlyKeys";
import { Ledger } from "./ledger";
import type { Spot } from "./protocol";
import { Retracer } from "./retracing";

export class Cursor implements Disposable {
  readonly ledger = new Ledger();
  readonly earlyKeys = new EarlyKeys(this.ledger);
  readonly retracer = new Retracer(this.ledger, this.earlyKeys);

  in(editor: TextEditor): Position {
    return this.ledger.caretIn(editor.document) ?? editor.selection.active;
  }

  /** For the person's own jump, by a command that has its turn. */
  jump(editor: TextEditor, to: Position, lacks: Spot["lacks"]): void {
    this.earlyKeys.belong({ aim: selectAndEndUndoStep, lacks }, to);
    reveal(editor, to);
  }

  /** For an editor that may lack the focus. A jump that is under way goes there instead. */
  place(editor: TextEditor, to: Position): void {
    const isJumping = this.ledger.caretIn(editor.document) !== undefined;
    if (isJumping) this.earlyKeys.belong({ aim: select }, to);
    else void this.earlyKeys.inTurn(editor.document, () => this.earlyKeys.belong({ aim: select }), to);
    reveal(editor, to);
  }

  dispose(): void {
    for (const part of [this.retracer, this.earlyKeys, this.ledger]) part.dispose();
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
