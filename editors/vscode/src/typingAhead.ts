/** Keeps back what is typed while a command is about to move the cursor, and types it where the cursor ends up. */

import { commands, type Disposable, Range, type TextEditor } from "vscode";

let holders = 0;
let held: { text: string }[] = [];
let override: Disposable | undefined;
let ready = Promise.resolve();

export async function holdingKeys<Result>(editor: TextEditor, work: () => Promise<Result>): Promise<Result> {
  if (holders++ === 0) {
    held = [];
    override = takeOverTyping();
    ready = override ? takeBackEarlyKeys(editor) : Promise.resolve();
  }
  try {
    await ready;
    return await work();
  } finally {
    // More may be typed while the first keys are played back.
    while (holders === 1 && held.length > 0) await commands.executeCommand("default:type", held.shift());
    if (--holders === 0) override?.dispose();
  }
}

/** Only for a moment, since it sends every key through the extension host. */
function takeOverTyping(): Disposable | undefined {
  try {
    return commands.registerCommand("type", (key: { text: string }) => held.push(key));
  } catch {
    return undefined; // Another extension has it, as Vim's does.
  }
}

/** Those that reached the text before the window learnt of the above. One round trip to it brings them all here. */
async function takeBackEarlyKeys(editor: TextEditor): Promise<void> {
  const { document, selection } = editor;
  const [before, start, end] = [
    document.getText(),
    document.offsetAt(selection.start),
    document.offsetAt(selection.end),
  ];
  await commands.executeCommand("noop");
  const after = document.getText();
  const text = after.slice(start, after.length - (before.length - end));
  if (after === before || after !== before.slice(0, start) + text + before.slice(end) || text.includes("\n")) return;
  const typed = new Range(selection.start, document.positionAt(start + text.length));
  if (await editor.edit((edit) => edit.replace(typed, before.slice(start, end)))) {
    editor.selection = selection;
    held.unshift({ text });
  }
}
