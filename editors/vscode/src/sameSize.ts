/** VS Code asks before it overwrites a newer file, but not where the size is the same, as after a tick or a new letter. */

import { appendFileSync, readFileSync, type Stats, statSync } from "node:fs";
import { Disposable, EndOfLine, type TextDocument, workspace } from "vscode";

/** Each file as it was when VS Code last read or wrote it. */
const known = new WeakMap<TextDocument, Stats | undefined>();

export function watchSizes(): Disposable {
  const note = (document: TextDocument) => {
    if (document.languageId === "markdown") known.set(document, statOf(document));
  };
  workspace.textDocuments.forEach(note);
  return Disposable.from(
    workspace.onDidOpenTextDocument(note),
    workspace.onDidSaveTextDocument(note),
    // A reload. The first key in a clean text is not yet dirty either.
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length === 0 || document.isDirty || !known.get(document) || !statOf(document)) return;
      if (new TextDecoder().decode(readFileSync(document.uri.fsPath)) === document.getText()) note(document);
    }),
  );
}

/** For a save that the server has not prepared in time. A blank line at the file's end makes VS Code ask. */
export function guardNewerFile(document: TextDocument): void {
  const [then, now] = [known.get(document), statOf(document)];
  if (then && now?.size === then.size && now.mtimeMs !== then.mtimeMs)
    appendFileSync(document.uri.fsPath, document.eol === EndOfLine.CRLF ? "\r\n" : "\n");
}

function statOf({ uri }: TextDocument): Stats | undefined {
  return uri.scheme === "file" ? statSync(uri.fsPath, { throwIfNoEntry: false }) : undefined;
}
