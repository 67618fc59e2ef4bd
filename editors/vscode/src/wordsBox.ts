/**
 * Takes words for which the plan has no place yet. Nothing is written until they are sent, and none is lost.
 *
 * The bindings of keys that leave the box close it inside VS Code. Until we heard of them, it would take the next words.
 * Those of Next and Previous send it first.
 *
 * A box may appear only after the next key. So its events wait their turn among the keys, and one in which nothing had
 * been typed by then goes on to ask the next question.
 */

import { commands, type InputBox, window } from "vscode";
import type { Drafts } from "./drafts";
import { showStrayWords } from "./messages";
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
  /** It never has the focus, so what is typed for it goes on falling into the text. */
  isInText?: boolean;
}

interface Shown {
  input: InputBox;
  /** Its value as of the key that has its turn. */
  value: string;
  isHidden: boolean;
}

class Question {
  early = "";

  constructor(
    readonly asking: Asking,
    readonly shown: Shown,
    readonly opening: string,
  ) {}

  get words(): string {
    const { opening, early, shown } = this;
    return shown.value.startsWith(opening) ? opening + early + shown.value.slice(opening.length) : early + shown.value;
  }

  get isBlank(): boolean {
    return this.words.trim() === (this.asking.lead ?? "").trim();
  }
}

export class WordsBox {
  private shown: Shown | undefined;
  /** Until it is sent or left. */
  private question: Question | undefined;
  private sent = 0;

  /** `caughtUp` waits for the turns of the keys so far. */
  constructor(
    private readonly drafts: Drafts,
    private readonly caughtUp: () => Promise<void>,
  ) {}

  ask(asking: Asking): Box {
    this.leave();
    const opening = this.drafts.inBoxes.get(asking.key)?.words ?? asking.lead ?? "";
    const overtaken = !opening && this.shown?.value === "" ? this.shown : undefined;
    if (!overtaken) this.close();
    const shown = (this.shown = overtaken ?? this.create(opening));
    const question = (this.question = new Question(asking, shown, opening));
    const { input } = shown;
    input.title = withoutLinks(withoutIcons(asking.title));
    input.prompt = "";
    input.ignoreFocusOut = !question.isBlank;
    if (!overtaken) input.show();
    const take = (words: string) => {
      const beforeEnter = words.replace(/\r?\n\s*$/, "");
      question.early += beforeEnter.replace(/\r?\n/g, " ");
      this.keep(question);
      if (this.question !== question) return;
      if (beforeEnter === words || shown.value !== opening) {
        input.prompt = withoutLinks(withoutIcons(`What you type here follows “${question.early}”`));
        return;
      }
      if (!this.send()) this.leave();
      void this.caughtUp().then(() => this.question ?? this.close());
    };
    return { take, isOpen: () => this.question === question && !shown.isHidden };
  }

  get isAsking(): boolean {
    return Boolean(this.question);
  }

  /** The box stays, for `ask` or `close`. Undefined if it has no words. */
  send(): Promise<void> | undefined {
    const { question } = this;
    if (!question || question.isBlank) return undefined;
    this.question = undefined;
    return this.deliver(question);
  }

  /** False if it is open and holds words. */
  closeIfUnused(): boolean {
    if (!this.question?.words && !this.shown?.input.value) this.close();
    return !this.shown;
  }

  close(): void {
    this.leave();
    const { shown } = this;
    if (!shown) return;
    this.shown = undefined;
    if (shown.input.value !== shown.value) showStrayWords(shown.input.value);
    shown.input.dispose();
    void commands.executeCommand("setContext", "workdoc.isAsking", false);
  }

  /**
   * Until they have reached the plan, the words are kept under a key that no box opens with. Only the person brings
   * refused words back: a key that is on its way would send them to a question that nobody has read.
   */
  async deliver({ asking, words }: Pick<Question, "asking" | "words">): Promise<void> {
    const { inBoxes } = this.drafts;
    const key = `${asking.key} ${++this.sent}`;
    const show = () => {
      const anew = asking.again();
      inBoxes.delete(key);
      inBoxes.set(anew.key, { words: [inBoxes.get(anew.key)?.words, words].filter(Boolean).join(" "), show: () => this.ask(anew) });
      this.ask(anew);
    };
    inBoxes.delete(asking.key);
    inBoxes.set(key, { words, show });
    if (await asking.send(words).catch(() => false)) inBoxes.delete(key);
    else void this.drafts.offer(key);
  }

  private create(value: string): Shown {
    const input = window.createInputBox();
    const shown = { input, value, isHidden: false };
    const inTurn = (work: () => void) => void this.caughtUp().then(() => this.shown === shown && work());
    input.value = value;
    input.valueSelection = [value.length, value.length];
    input.onDidChangeValue((now) =>
      inTurn(() => {
        shown.value = now;
        if (this.question) this.keep(this.question);
      }),
    );
    input.onDidAccept(() =>
      inTurn(() => {
        void this.send();
        this.close();
      }),
    );
    input.onDidHide(() => {
      shown.isHidden = true;
      inTurn(() => this.close());
    });
    void commands.executeCommand("setContext", "workdoc.isAsking", true);
    return shown;
  }

  private keep(question: Question): void {
    const { asking, words, isBlank } = question;
    if (isBlank) this.drafts.inBoxes.delete(asking.key);
    else this.drafts.inBoxes.set(asking.key, { words, show: () => this.ask(asking) });
    if (this.question === question) question.shown.input.ignoreFocusOut = !isBlank;
  }

  private leave(): void {
    if (this.question) void this.drafts.offer(this.question.asking.key);
    this.question = undefined;
  }
}
