/** Keeps the cursor in its fork when another program rewrites the plan. VS Code would keep it on its line number. */

import {
  Disposable,
  Position,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextEditor,
  TextEditorSelectionChangeKind,
  window,
  workspace,
} from "vscode";
import type { Cursor } from "./cursor";
import type { PlanStates } from "./planStates";

const HEADING = /^#+ /m;
const HEADING_OR_ITEM = /^(#+|[-*+]|\d+[.)]) /m;
const ITEM_NUMBER = /^([-*+] \[.\] )?\d+[.)] /;
const NUMBERED = /^(#+ )[^\p{L}\p{N}]*\d+\.\s*/u;

export function keepPlace(states: PlanStates, cursor: Cursor): Disposable {
  const texts = new WeakMap<TextDocument, string[]>();
  const remember = (document: TextDocument) => {
    if (document.languageId === "markdown") texts.set(document, linesOf(document));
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
    const touchesQuestions = contentChanges.some(({ range, text }) =>
      HEADING_OR_ITEM.test([text, ...old.slice(range.start.line, range.end.line)].join("\n")),
    );
    if (reason !== undefined || !states.of(document) || cursor.ledger.isOwn(event)) return;
    const now = texts.get(document) ?? [];
    // Forks that look alike may change places by edits within their lines.
    if (!touchesQuestions && questionsIn(old) === questionsIn(now)) return;
    for (const editor of window.visibleTextEditors.filter((each) => each.document === document)) {
      const at = cursor.ledger.caretBefore(event) ?? editor.selection.active;
      const isPaste = contentChanges.length === 1 && first.range.isEmpty && first.range.start.isEqual(at);
      if (isPaste || !editor.selection.isEmpty || editor.selections.length > 1) continue;
      let shifted = at.line;
      for (const { range, text } of contentChanges) {
        if (range.end.isBeforeOrEqual(at)) shifted += text.split("\n").length - 1 - (range.end.line - range.start.line);
        else if (range.start.isBefore(at)) shifted = NaN;
      }
      const line = sameLine(old, now, at.line);
      if (line !== undefined && line !== shifted) cursor.place(editor, document.validatePosition(new Position(line, at.character)));
      // With nothing selected, the person's own keys take out a line at most.
      const isRewrite = contentChanges.some(({ range }) => range.end.line - range.start.line > 1) || contentChanges.length > 2;
      if (line === undefined && isRewrite && lostItsFork(old, now, at.line)) leaveFork(cursor, editor);
    }
  }

  workspace.textDocuments.forEach(remember);
  return Disposable.from(workspace.onDidOpenTextDocument(remember), workspace.onDidChangeTextDocument(onChange));
}

/** For a tab that is hidden or closed, VS Code keeps only a line number. It goes there just after the editor shows. */
export function keepPlaceWhileHidden(states: PlanStates, cursor: Cursor): Disposable {
  const left = new Map<string, { at: Position; lines: string[] }>();
  const returning = new WeakSet<TextEditor>();
  let visible = window.visibleTextEditors;

  function goBack(editor: TextEditor): void {
    const { document } = editor;
    const place = left.get(document.uri.toString());
    // Otherwise it was opened at some other place, or one of our jumps is under way.
    if (!place || !editor.selection.active.isEqual(document.validatePosition(place.at)) || cursor.ledger.waiting(document).length > 0) return;
    returning.delete(editor);
    const now = linesOf(document);
    const line = sameLine(place.lines, now, place.at.line);
    if (line === undefined && lostItsFork(place.lines, now, place.at.line)) leaveFork(cursor, editor);
    if (line !== undefined && line !== place.at.line) cursor.place(editor, document.validatePosition(place.at.with({ line })));
  }

  return Disposable.from(
    window.onDidChangeVisibleTextEditors((editors) => {
      for (const { document, selection } of visible.filter((each) => !editors.includes(each) && states.of(each.document)))
        left.set(document.uri.toString(), { at: selection.active, lines: linesOf(document) });
      for (const editor of editors.filter((each) => !visible.includes(each) && left.has(each.document.uri.toString()))) {
        returning.add(editor);
        goBack(editor);
      }
      visible = editors;
    }),
    window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (returning.delete(textEditor) && kind !== TextEditorSelectionChangeKind.Mouse) goBack(textEditor);
    }),
  );
}

function leaveFork(cursor: Cursor, editor: TextEditor): void {
  cursor.place(editor, new Position(harmlessLine(linesOf(editor.document)), 0));
  void window.showWarningMessage("The fork at the cursor was removed or replaced, so the cursor has left it.");
}

function linesOf(document: TextDocument): string[] {
  return document.getText().split(/\r?\n/);
}

function unnumbered(text: string): string {
  return text.replace(NUMBERED, "$1").replace(ITEM_NUMBER, "- ").trim();
}

function questionsIn(lines: string[]): string {
  return lines.filter((text) => HEADING_OR_ITEM.test(text)).map(unnumbered).join("\n");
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
export function noteLines(read: () => string): (line: number) => number | undefined {
  const noted = read();
  return (line) => {
    const text = read();
    if (text === noted) return line;
    const [old, now] = [noted.split(/\r?\n/), text.split(/\r?\n/)];
    const found = sameLine(old, now, line);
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
