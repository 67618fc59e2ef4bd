/** Each Markdown file as it was when VS Code last read or wrote it. */

import { readFileSync, type Stats, statSync } from "node:fs";
import { commands, Disposable, type TextDocument, workspace } from "vscode";
import type { Base } from "./protocol";

interface Read {
  stats: Stats;
  /** Unknown for a buffer that was restored with unsaved changes. */
  text: string | undefined;
  version: number;
}

const known = new WeakMap<TextDocument, Read | undefined>();

export function watchReads(): Disposable {
  const note = (document: TextDocument) => {
    const stats = document.languageId === "markdown" ? statOf(document) : undefined;
    known.set(document, stats && { stats, text: document.isDirty ? undefined : document.getText(), version: document.version });
  };
  workspace.textDocuments.forEach(note);
  return Disposable.from(
    workspace.onDidOpenTextDocument(note),
    workspace.onDidSaveTextDocument(note),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const read = known.get(document);
      // A restored buffer is marked as changed only after it has opened.
      if (document.isDirty && read?.version === document.version) read.text = undefined;
      // A reload. The first key in a clean text is not yet dirty either.
      if (contentChanges.length === 0 || document.isDirty || !read || !statOf(document)) return;
      if (new TextDecoder().decode(readFileSync(document.uri.fsPath)) === document.getText()) note(document);
    }),
  );
}

export function lastStats(document: TextDocument): Stats | undefined {
  return known.get(document)?.stats;
}

/** For a document that the server is being sent. By the time that it looks, the file may hold something newer. */
export async function baseOf(document: TextDocument): Promise<Base | undefined> {
  await commands.executeCommand("noop"); // By then VS Code has said whether the buffer is a restored one.
  const read = known.get(document);
  if (read?.text === undefined) return undefined;
  return { textDocument: { uri: document.uri.toString() }, text: read.text, modified: `${Math.floor(read.stats.mtimeMs)}000000` };
}

export function statOf({ uri }: TextDocument): Stats | undefined {
  return uri.scheme === "file" ? statSync(uri.fsPath, { throwIfNoEntry: false }) : undefined;
}
