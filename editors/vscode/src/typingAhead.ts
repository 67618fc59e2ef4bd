/** Keeps back what is typed while a command is about to move the cursor, and types it where the cursor ends up. */

import { commands, type Disposable } from "vscode";

let holders = 0;
let override: Disposable | undefined;
const held: unknown[] = [];

export async function holdingKeys<Result>(work: () => Promise<Result>): Promise<Result> {
  if (holders++ === 0) override = takeOverTyping();
  try {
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
    return commands.registerCommand("type", (key: unknown) => held.push(key));
  } catch {
    return undefined; // Another extension has it, as Vim's does.
  }
}
