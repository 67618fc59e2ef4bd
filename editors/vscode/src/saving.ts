/** Keeps the file on disk current after the server edited a clean buffer. */

import { type TextDocument, TextDocumentSaveReason, type TextDocumentWillSaveEvent, TabInputText, Uri, window, workspace } from "vscode";

const unannounced = new Set<{ document: TextDocument }>();

export async function saveOurEdit({ uri, version }: { uri: string; version: number }): Promise<void> {
  const wanted = Uri.parse(uri).toString();
  const document = workspace.textDocuments.find((open) => open.uri.toString() === wanted);
  // `isDirty` is false after a save, even where an edit came during it.
  if (document?.version !== version) return;
  const save = { document };
  unannounced.add(save);
  try {
    await document.save();
  } finally {
    unannounced.delete(save);
  }
}

/** Until typed words have their place and their room. VS Code waits only so long, and if it saves sooner, we save again. */
export function holdSave(event: TextDocumentWillSaveEvent, moved: Promise<void>): void {
  const { document } = event;
  const isManual = event.reason === TextDocumentSaveReason.Manual && ![...unannounced].some((save) => save.document === document);
  const asked = document.getText();
  event.waitUntil(moved);
  const listener = workspace.onDidSaveTextDocument(async (saved) => {
    if (saved !== document) return;
    listener.dispose();
    const before = document.getText();
    await moved;
    if (document.getText() === before) return;
    // Words that were begun after the save must start no pass.
    const isAsAsked = isManual && lettersIn(document.getText()) === lettersIn(asked);
    await (isAsAsked ? document.save() : saveOurEdit({ uri: document.uri.toString(), version: document.version }));
  });
}

function lettersIn(text: string): number {
  return text.replace(/\s/g, "").length;
}

/** VS Code calls a save of ours manual. It may take in typing or a formatter's work, and would then start a pass. */
export function withTrueReason(event: TextDocumentWillSaveEvent): TextDocumentWillSaveEvent {
  const ours = [...unannounced].find(({ document }) => document === event.document);
  return ours && unannounced.delete(ours) ? { ...event, reason: TextDocumentSaveReason.AfterDelay } : event;
}

/** The plan's words are saved under its new name, so that takes the old tab's place. */
export async function followMove({ uri, version, to }: { uri: string; version: number; to: string }): Promise<void> {
  const old = Uri.parse(uri).toString();
  const editor = window.visibleTextEditors.find(({ document }) => document.uri.toString() === old);
  if (editor?.document.version !== version) return;
  const { selection, viewColumn } = editor;
  await window.showTextDocument(Uri.parse(to), { selection, viewColumn, preview: false });
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  await window.tabGroups.close(
    tabs.filter(({ input, isDirty }) => input instanceof TabInputText && input.uri.toString() === old && !isDirty),
  );
}
