/**
 * Takes words for which the plan has no place yet. Nothing is written until they are sent, and none is lost.
 *
 * The bindings of keys that leave the box close it inside VS Code. Until we heard of them, it would take the next words.
 * Those of Next and Previous send it first.
 */

import { commands, type InputBox, window } from "vscode";
import type { Drafts } from "./drafts";
import { withoutIcons, withoutLinks } from "./text";

export interface Asking {
  /** Half-written words come back under the same key. */
  key: string;
  title: string;
  lead?: string;
  /** Whether the words have reached the plan. */
  send: (words: string) => Promise<boolean>;
  /** What to ask if they have not, since what they were about may have changed. */
  again: () => Asking;
}

export interface Box {
  /** For words that were typed before it appeared. Writing them into it would overwrite what is being typed there. */
  take: (early: string) => void;
  isOpen: () => boolean;
}

export class WordsBox {
  private box: InputBox | undefined;
  private hasWords = () => false;
  /** The key of the box's words, until Enter. */
  private unsent: string | undefined;

  /** `caughtUp` waits until the words that were typed before the box appeared have been handed over. */
  constructor(
    private readonly drafts: Drafts,
    private readonly caughtUp: () => Promise<void>,
  ) {}

  ask(asking: Asking): Box {
    this.close();
    const { key, title, lead = "" } = asking;
    const box = (this.box = window.createInputBox());
    box.title = withoutLinks(withoutIcons(title));
    box.value = this.drafts.inBoxes.get(key)?.words ?? lead;
    box.valueSelection = [box.value.length, box.value.length];
    box.ignoreFocusOut = box.value !== lead;
    const opening = box.value;
    let early = "";
    const isOpen = () => this.box === box;
    const whole = () => (box.value.startsWith(opening) ? opening + early + box.value.slice(opening.length) : early + box.value);
    const keep = () => {
      if (whole().trim() === lead.trim()) this.drafts.inBoxes.delete(key);
      else this.drafts.inBoxes.set(key, { words: whole(), show: () => this.ask(asking) });
      if (isOpen()) box.ignoreFocusOut = whole() !== lead;
    };
    [this.hasWords, this.unsent] = [() => Boolean(whole()), key];
    box.onDidChangeValue(keep);
    const send = async () => {
      this.unsent = undefined;
      this.close();
      await this.caughtUp();
      const words = whole();
      if (words.trim() === lead.trim()) return;
      if (await asking.send(words).catch(() => false)) this.drafts.inBoxes.delete(key);
      else this.askAgain(key, asking.again());
    };
    box.onDidAccept(send);
    box.onDidHide(() => {
      if (isOpen()) this.close();
    });
    void commands.executeCommand("setContext", "workdoc.isAsking", true);
    box.show();
    const take = (words: string) => {
      const beforeEnter = words.replace(/\r?\n\s*$/, "");
      early += beforeEnter.replace(/\r?\n/g, " ");
      keep();
      if (isOpen() && beforeEnter !== words && box.value === opening) void send();
      if (isOpen()) box.prompt = withoutLinks(withoutIcons(`What you type here follows “${early}”`));
    };
    return { take, isOpen };
  }

  /** If the person is in another box by now, that one stays. */
  private askAgain(key: string, asking: Asking): void {
    const draft = this.drafts.inBoxes.get(key);
    this.drafts.inBoxes.delete(key);
    if (draft) this.drafts.inBoxes.set(asking.key, { ...draft, show: () => this.ask(asking) });
    if (this.box) void this.drafts.offer(asking.key);
    else this.ask(asking);
  }

  /** False if it is open and holds words. */
  closeIfUnused(): boolean {
    if (!this.hasWords()) this.close();
    return !this.box;
  }

  close(): void {
    const box = this.box;
    if (!box) return;
    this.box = undefined;
    box.dispose();
    if (this.unsent) void this.drafts.offer(this.unsent);
    void commands.executeCommand("setContext", "workdoc.isAsking", false);
  }
}
