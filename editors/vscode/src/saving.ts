/** Keeps the file on disk current after the server edited a clean buffer. */

import { Uri, workspace } from "vscode";

export async function saveOurEdit({ uri, version }: { uri: string; version: number }): Promise<void> {
  const wanted = Uri.parse(uri).toString();
  const document = workspace.textDocuments.find((open) => open.uri.toString() === wanted);
  // `isDirty` is false after a save, even where an edit came during it.
  if (document?.version === version) await document.save();
}
