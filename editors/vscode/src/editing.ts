/** The extension's own edits of a plan. VS Code refuses one that a change has overtaken. */

import { Position, Range, type TextDocument, type TextEditor, Uri, window, workspace, WorkspaceEdit } from "vscode";
import { type ApplyWorkspaceEditResult, type TextDocumentEdit, TextEdit } from "vscode-languageclient/node";
import type { Splice } from "./splices";

/** How many letters our edits have added, as by pasting or by putting back what an early key deleted. */
const ownLetters = new WeakMap<TextDocument, number>();
const undoKeys = new WeakMap<TextDocument, number>();

export function documentAt(uri: string): TextDocument | undefined {
  const wanted = Uri.parse(uri).toString();
  return workspace.textDocuments.find((open) => open.uri.toString() === wanted);
}

export function editorOf(document: TextDocument): TextEditor | undefined {
  return [window.activeTextEditor, ...window.visibleTextEditors].find((editor) => editor?.document === document);
}

/** Changes with each letter that is typed or deleted and each key for Undo or Redo, and with no edit of ours. */
export function typedSoFar(document: TextDocument): string {
  return `${lettersIn(document.getText()) - (ownLetters.get(document) ?? 0)} ${undoKeys.get(document) ?? 0}`;
}

/** It counts as it arrives. What it does to the text may come much later. */
export function noteUndoKey(document: TextDocument): void {
  undoKeys.set(document, (undoKeys.get(document) ?? 0) + 1);
}

/** For the change from `before` that such a key has just led to. */
export function noteUndone(document: TextDocument, before: string): void {
  addOwnLetters(document, lettersIn(document.getText()) - lettersIn(before));
}

function addOwnLetters(document: TextDocument, added: number): void {
  ownLetters.set(document, (ownLetters.get(document) ?? 0) + added);
}

function lettersIn(text: string): number {
  return text.replace(/\s/g, "").length;
}

/** Makes an edit of the server's, which is no typing either. */
export async function editForServer(edits: TextDocumentEdit[], make: () => Promise<ApplyWorkspaceEditResult>): Promise<ApplyWorkspaceEditResult> {
  const added = edits.flatMap(({ textDocument, edits: parts }) => {
    const document = documentAt(textDocument.uri);
    if (!document) return [];
    const changes = parts.filter((part) => TextEdit.is(part)).map(({ range: { start, end }, newText }) => ({
      start: document.offsetAt(new Position(start.line, start.character)),
      end: document.offsetAt(new Position(end.line, end.character)),
      text: newText,
    }));
    return [noteOnceMade(document, changes)];
  });
  const result = await make();
  if (result.applied) for (const note of added) note();
  return result;
}

function noteOnceMade(document: TextDocument, changes: Splice[]): () => void {
  const before = document.getText();
  const added = changes.reduce((sum, { start, end, text }) => sum + lettersIn(text) - lettersIn(before.slice(start, end)), 0);
  return () => addOwnLetters(document, added);
}

/** In the same step of undo as the typing, unless the person has left the tab. Gives whether it was made. */
export async function editAsTyping(document: TextDocument, changes: Splice[], undoStopAfter = false): Promise<boolean> {
  const note = noteOnceMade(document, changes);
  const isMade = await apply(document, changes, undoStopAfter);
  if (isMade) note();
  return isMade;
}

async function apply(document: TextDocument, changes: Splice[], undoStopAfter: boolean): Promise<boolean> {
  const [editor, version] = [editorOf(document), document.version];
  const at = (offset: number) => document.positionAt(offset);
  // An insertion, unlike a replacement, pushes the cursor along.
  const parts = changes.flatMap(({ start, end, text }) => [
    ...(text ? [{ range: new Range(at(start), at(start)), text }] : []),
    ...(start < end ? [{ range: new Range(at(start), at(end)), text: "" }] : []),
  ]);
  try {
    if (editor)
      return await editor.edit(
        (edit) => parts.forEach(({ range, text }) => (text ? edit.insert(range.start, text) : edit.delete(range))),
        { undoStopBefore: false, undoStopAfter },
      );
  } catch {
    // The tab was left before the edit arrived.
  }
  if (document.isClosed || document.version !== version) return false;
  const edit = new WorkspaceEdit();
  for (const { range, text } of parts) edit.replace(document.uri, range, text);
  return workspace.applyEdit(edit);
}
