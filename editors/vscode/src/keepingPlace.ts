/** Keeps the cursor in its fork when another program rewrites the plan. VS Code would keep it on its line number. */

import { Disposable, Position, type TextDocument, type TextDocumentChangeEvent, window, workspace } from "vscode";
import type { Cursor } from "./cursor";
import type { PlanStates } from "./planStates";

const HEADING = /^#+ /m;
const NUMBERED = /^(#+ )[^\p{L}\p{N}]*\d+\.\s*/u;

export function keepPlace(states: PlanStates, cursor: Cursor): Disposable {
  const texts = new WeakMap<TextDocument, string[]>();
  const remember = (document: TextDocument) => {
    if (document.languageId === "markdown") texts.set(document, document.getText().split(/\r?\n/));
  };

  function onChange(event: TextDocumentChangeEvent): void {
    const { document, contentChanges, reason } = event;
    const old = texts.get(document);
    const [first] = contentChanges;
    if (!old || !first) return;
    if (contentChanges.length === 1 && first.range.isSingleLine && !first.text.includes("\n")) {
      old[first.range.start.line] = document.lineAt(first.range.start.line).text;
      return;
    }
    remember(document);
    const touchesHeadings = contentChanges.some(
      ({ range, text }) => HEADING.test(text) || HEADING.test(old.slice(range.start.line, range.end.line).join("\n")),
    );
    if (reason !== undefined || !touchesHeadings || !states.of(document)) return;
    for (const editor of window.visibleTextEditors.filter((each) => each.document === document)) {
      const at = cursor.ledger.caretBefore(event) ?? editor.selection.active;
      const isPaste = contentChanges.length === 1 && first.range.isEmpty && first.range.start.isEqual(at);
      if (isPaste || !editor.selection.isEmpty || editor.selections.length > 1) continue;
      let shifted = at.line;
      for (const { range, text } of contentChanges) {
        if (range.end.isBeforeOrEqual(at)) shifted += text.split("\n").length - 1 - (range.end.line - range.start.line);
        else if (range.start.isBefore(at)) shifted = NaN;
      }
      const now = texts.get(document) ?? [];
      const line = sameLine(old, now, at.line);
      if (line !== undefined && line !== shifted) cursor.place(editor, document.validatePosition(new Position(line, at.character)));
      // With nothing selected, the person's own keys take out a line at most.
      const isRewrite = contentChanges.some(({ range }) => range.end.line - range.start.line > 1) || contentChanges.length > 2;
      if (line === undefined && isRewrite && lostItsFork(old, now, at.line)) {
        cursor.place(editor, new Position(harmlessLine(now), 0));
        void window.showWarningMessage("The fork at the cursor was removed or replaced, so the cursor has left it.");
      }
    }
  }

  workspace.textDocuments.forEach(remember);
  return Disposable.from(workspace.onDidOpenTextDocument(remember), workspace.onDidChangeTextDocument(onChange));
}

function unnumbered(text: string): string {
  return text.replace(NUMBERED, "$1").trim();
}

function lostItsFork(before: string[], after: string[], line: number): boolean {
  const heading = before.slice(0, line + 1).findLast((text) => NUMBERED.test(text));
  return heading !== undefined && !after.map(unnumbered).includes(unnumbered(heading));
}

/** A blank line in no fork: below the title, or else between two sections. */
function harmlessLine(lines: string[]): number {
  const found = lines.findIndex((text, index) => !text.trim() && /^(# |---$)/.test(lines[index - 1] ?? ""));
  return found < 0 ? lines.length - 1 : found;
}

/** Gives a function that finds a line of the present text again, if it still stands and reads the same. */
export function noteLines(document: TextDocument): (line: number) => number | undefined {
  const [version, old] = [document.version, document.getText().split(/\r?\n/)];
  return (line) => {
    const now = document.getText().split(/\r?\n/);
    const found = document.version === version ? line : sameLine(old, now, line);
    return found !== undefined && unnumbered(now[found] ?? "") === unnumbered(old[line] ?? "") ? found : undefined;
  };
}

/** Forks look alike, so this starts from the nearest line above that stands once in both texts, and walks down. */
function sameLine(before: string[], after: string[], line: number): number | undefined {
  const [old, now] = [before.map(unnumbered), after.map(unnumbered)];
  const isOnce = (lines: string[], text: string) => lines.includes(text) && lines.indexOf(text) === lines.lastIndexOf(text);
  let anchor = line;
  for (; !isOnce(old, old[anchor] ?? "") || !isOnce(now, old[anchor] ?? ""); anchor--) if (anchor <= 0) return undefined;
  let found = now.indexOf(old[anchor] ?? "");
  for (const text of old.slice(anchor + 1, line + 1)) {
    const next = now.findIndex((each, index) => index > found && (each === text || !text || HEADING.test(each)));
    if (now[next] === text) found = next;
    else if (HEADING.test(text)) return undefined;
  }
  return found;
}
