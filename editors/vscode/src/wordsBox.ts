/** Takes words for which the plan has no place yet. Nothing is written until they are sent, and none is lost. */

import { commands, type InputBox, window } from "vscode";
import { withoutIcons, withoutLinks } from "./text";

export interface Asking {
  /** Half-written words come back under the same key. */
  key: string;
  title: string;
  lead?: string;
  /** Whether the words have reached the plan. */
  send: (words: string) => Promise<boolean>;
}

export class WordsBox {
  private readonly drafts = new Map<string, string>();
  private box: InputBox | undefined;

  /** Gives a function that takes words which were typed before the box appeared. */
  ask(asking: Asking): (early: string) => void {
    this.close();
    const { key, title, lead = "" } = asking;
    const box = (this.box = window.createInputBox());
    box.title = withoutLinks(withoutIcons(title));
    box.value = this.drafts.get(key) ?? lead;
    box.valueSelection = [box.value.length, box.value.length];
    box.ignoreFocusOut = box.value !== lead;
    box.onDidChangeValue((words) => {
      this.drafts.set(key, words);
      box.ignoreFocusOut = words !== lead;
    });
    box.onDidAccept(async () => {
      const words = box.value;
      this.close();
      if (words.trim() === lead.trim()) return;
      if (await asking.send(words).catch(() => false)) this.drafts.delete(key);
      else if (!this.box) this.ask(asking);
    });
    box.onDidHide(() => {
      if (this.box === box) this.close();
    });
    void commands.executeCommand("setContext", "workdoc.isAsking", true);
    box.show();
    const opening = box.value;
    return (early) => {
      const words = opening + early + box.value.slice(opening.length);
      this.drafts.set(key, words);
      if (this.box === box) [box.value, box.valueSelection] = [words, [words.length, words.length]];
    };
  }

  /** False if it is open and holds words. */
  closeIfUnused(): boolean {
    if (!this.box?.value) this.close();
    return !this.box;
  }

  close(): void {
    const box = this.box;
    if (!box) return;
    this.box = undefined;
    box.dispose();
    void commands.executeCommand("setContext", "workdoc.isAsking", false);
  }
}
