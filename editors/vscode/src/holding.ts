/**
 * Keeps Undo, Redo and Paste from overtaking our keys. While either of two flags is set, they are commands of ours.
 *
 * A key's binding sets `hasNewKey` inside VS Code, and so before the next key. One flag would not do, since we might
 * clear it just after a key that has yet to reach us. So we set `isBusy`, clear `hasNewKey`, and wait for VS Code to
 * answer. Each key from before the clearing has arrived by then, and each later one has set the flag again.
 *
 * Undo and Redo stay ours after that, by `ownsUndo`, since only we know which of VS Code's steps were the person's.
 *
 * Should we never answer, Escape clears them all inside VS Code.
 */

import { commands } from "vscode";

export class Holding {
  private readonly unfinished = new Set<Promise<unknown>>();

  constructor(private readonly onReleased: () => void) {
    // A run of the extension that crashed may have left them set.
    for (const flag of ["hasNewKey", "isBusy", "ownsUndo", "isSaving", "isChoosing", "isAsking"]) void set(flag, false);
  }

  until(work: Promise<unknown>): void {
    this.unfinished.add(work);
    void set("isBusy", true);
    void set("ownsUndo", true);
    const cleared = set("hasNewKey", false);
    void Promise.allSettled([work, cleared]).then(() => {
      this.unfinished.delete(work);
      if (this.unfinished.size > 0) return;
      void set("isBusy", false);
      void set("isKeyHeld", false);
      this.onReleased();
    });
  }
}

function set(flag: string, value: boolean): Thenable<unknown> {
  return commands.executeCommand("setContext", `workdoc.${flag}`, value);
}
