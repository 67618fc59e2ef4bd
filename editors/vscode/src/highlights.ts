/** A tint on each line where an answer is missing. */

import { Disposable, Range, ThemeColor, window } from "vscode";
import type { PlanStates } from "./planStates";

export function highlights(states: PlanStates): Disposable {
  const tint = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor("workdoc.emptyInputBackground"),
  });
  const listener = states.onChange(() => {
    for (const editor of window.visibleTextEditors) {
      const state = states.of(editor.document);
      // The old tints move with the text until the state catches up.
      if (state && state.version !== editor.document.version) continue;
      editor.setDecorations(tint, state?.emptySlots.map((line) => new Range(line, 0, line, 0)) ?? []);
    }
  });
  return Disposable.from(tint, listener);
}
