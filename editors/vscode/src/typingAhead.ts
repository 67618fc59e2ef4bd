/** Keeps back what is typed while a command is about to move the cursor, and types it where the cursor ends up. */

import { commands, type Disposable } from "vscode";

// A key that is on its way here when typing is handed back would be lost, so that waits for a pause.
const PAUSE_MS = 800;

let holders = 0;
let override: Disposable | undefined;
let handBack: ReturnType<typeof setTimeout> | undefined;
const held: { text: string }[] = [];

export async function holdingKeys<Result>(work: () => Promise<Result>): Promise<Result> {
  holders++;
  override ??= takeOverTyping();
  try {
    return await work();
  } finally {
    holders--;
    passOn();
  }
}

/** For a command that asks something, to which they are the answer. */
export function takeHeldKeys(): string {
  return held
    .splice(0)
    .map(({ text }) => text)
    .join("");
}

function passOn(): void {
  clearTimeout(handBack);
  if (holders > 0) return;
  for (const key of held.splice(0)) void commands.executeCommand("default:type", key);
  handBack = setTimeout(() => {
    if (holders > 0) return;
    override?.dispose();
    override = undefined;
  }, PAUSE_MS);
}

function takeOverTyping(): Disposable | undefined {
  try {
    return commands.registerCommand("type", (key: { text: string }) => {
      held.push(key);
      passOn();
    });
  } catch {
    return undefined; // Another extension has it, as Vim's does.
  }
}
