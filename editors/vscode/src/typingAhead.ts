/** Keeps back what is typed while a command is about to move the cursor, and types it where the cursor ends up. */

import { commands, type Disposable } from "vscode";

// A key that is on its way here when typing is handed back would be lost. So that happens before the person has seen
// the cursor move or, if they are typing already, at their next pause.
const PAUSE_MS = 800;

let holders = 0;
let override: Disposable | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let isTyping = false;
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
  clearTimeout(timer);
  if (holders > 0) return;
  for (const key of held.splice(0)) void commands.executeCommand("default:type", key);
  if (isTyping) timer = setTimeout(handBack, PAUSE_MS);
  else handBack();
}

function handBack(): void {
  if (holders > 0) return;
  override?.dispose();
  [override, isTyping] = [undefined, false];
}

function takeOverTyping(): Disposable | undefined {
  try {
    return commands.registerCommand("type", (key: { text: string }) => {
      held.push(key);
      isTyping = true;
      passOn();
    });
  } catch {
    return undefined; // Another extension has it, as Vim's does.
  }
}
