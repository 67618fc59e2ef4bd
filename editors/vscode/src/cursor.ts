/** Moves the cursor, and knows where the next key will find it. */

import {
  commands,
  Disposable,
  type Position,
  Selection,
  type TextEditor,
  TextEditorRevealType,
  TextEditorSelectionChangeKind,
  window,
} from "vscode";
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
  if (editor !== window.activeTextEditor) {
    select(editor, to);
    return;
  }
  const guard = spareOtherEditors(editor, to);
  void Promise.allSettled([commands.executeCommand("setSelection", { selection })]).then(() => void guard.dispose());
}

/** The command acts on whichever editor has the focus when it arrives. If that is another, its cursor is put back. */
function spareOtherEditors(meant: TextEditor, to: Position): Disposable {
  const before = new Map(window.visibleTextEditors.map((each) => [each, each.selections]));
  return Disposable.from(
    window.onDidChangeVisibleTextEditors((editors) => editors.forEach((each) => before.set(each, each.selections))),
    window.onDidChangeTextEditorSelection(({ textEditor, selections, kind }) => {
      const isOurs = kind !== TextEditorSelectionChangeKind.Mouse && selections[0]?.active.isEqual(textEditor.document.validatePosition(to));
      if (textEditor !== meant && isOurs) textEditor.selections = before.get(textEditor) ?? selections;
      else before.set(textEditor, selections);
    }),
  );
}

function reveal(editor: TextEditor, to: Position): void {
  editor.revealRange(new Selection(to, to), TextEditorRevealType.InCenterIfOutsideViewport);
}
