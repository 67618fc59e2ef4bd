/**
 * Choosing one of a thread's options.
 *
 * The key that begins it also sets `workdoc.isChoosing`, inside VS Code and so before the next key. While that is set,
 * letters, arrows, Enter and Escape are commands, which come here in order. The choice is shown beside the cursor:
 * a list would take the focus, and with it any words that were typed before we closed it.
 */

import { commands, Disposable, Range, type TextEditor, TextEditorSelectionChangeKind, ThemeColor, window } from "vscode";
import type { Cursor } from "./cursor";
import { showStrayWords } from "./messages";
import type { Option } from "./protocol";
import { holdSaves } from "./saving";
import { withoutIcons, withoutLinks } from "./text";

const LONGEST_SHOWN = 50;
const NONE = "There is no option to choose here";
const DELETED: Record<string, RegExp> = { backspace: /.$/su, deleteWord: /\S*\s*$/ };

interface Choice {
  editor: TextEditor;
  options: Option[];
  chosen: (option: Option) => void;
  /** For words that name no option, as in “B, but later”. With Enter the person goes on to the next question. */
  said: (words: string, isEntered: boolean) => Promise<void>;
  /** Whether the cursor has gone somewhere else. */
  isLeft: () => boolean;
  typed: string;
  /** Among the options that fit what is typed. */
  index: number;
}

export class Chooser implements Disposable {
  private open: Choice | undefined;
  private readonly prompt = window.createTextEditorDecorationType({
    after: { color: new ThemeColor("badge.foreground"), backgroundColor: new ThemeColor("badge.background"), margin: "0 0 0 1ch" },
  });
  private readonly parts = Disposable.from(
    this.prompt,
    window.onDidChangeActiveTextEditor(() => this.cancel()),
    window.onDidChangeTextEditorSelection(({ kind }) => kind === TextEditorSelectionChangeKind.Mouse && this.cancel()),
    holdSaves((document, isPersons) =>
      isPersons && (this.open || this.cursor.ledger.waiting(document).length > 0) ? this.sendForSave() : undefined,
    ),
  );

  constructor(private readonly cursor: Cursor) {}

  begin(editor: TextEditor, offer: Pick<Choice, "options" | "chosen" | "said" | "isLeft">): void {
    this.end();
    this.show((this.open = { editor, ...offer, typed: "", index: 0 }));
    this.takeSigns();
  }

  /** A character, or `backspace`, `deleteWord`, `up`, `down`, `enter`, `escape` or `leave`. */
  press(key: string): void {
    if (key === "leave") this.end();
    const [choice, deleted] = [this.underWay(), DELETED[key]];
    if (!choice) this.stop(); // Something else has ended it, as a click does.
    if (key.length === 1) this.write(key);
    else if (key === "escape") this.giveUp();
    else if (choice && key === "enter") this.confirm(choice);
    else if (choice && deleted) this.retype(choice, choice.typed.replace(deleted, ""));
    else if (choice) this.step(choice, key === "up" ? -1 : 1);
    this.takeSigns();
  }

  /** Into the choice, or into the text if there is none. */
  write(words: string): void {
    const choice = this.underWay();
    if (choice) this.retype(choice, choice.typed + words);
    else this.cursor.earlyKeys.write(words);
    this.takeSigns();
  }

  /** False if no choice is under way. */
  undo(): boolean {
    const wasOpen = Boolean(this.underWay());
    this.giveUp();
    return wasOpen;
  }

  /** The person has gone on to something else. */
  end(isEntered = false): void {
    if (this.open && isAnswer(this.open)) void this.send(this.open, isEntered);
    else this.giveUp();
  }

  /** For a move that no key of ours may have made. */
  leave(): void {
    if (this.open) this.stop();
    this.end();
  }

  /** As a key would, so that letters which are on their way come first. */
  cancel(): void {
    if (!this.open) return;
    giveKeysBack();
    void commands.executeCommand("workdoc.editor.pressWhileChoosing", "leave");
    if (!window.activeTextEditor) this.end();
  }

  dispose(): void {
    this.parts.dispose();
  }

  private underWay(): Choice | undefined {
    if (this.open?.isLeft()) this.end();
    return this.open;
  }

  /** No command stands for digits and signs, so they are taken out of the text. */
  private takeSigns(): void {
    const choice = this.open;
    if (!choice) return;
    const take = (words: string) => (this.open === choice ? this.retype(choice, choice.typed + words) : showStrayWords(words));
    this.cursor.earlyKeys.belong({ toBox: { isInText: true, isOpen: () => this.open === choice, take } });
  }

  /** For a choice that no key has ended. A turn that waits may be another Choose, which needs the keys. */
  private stop(): void {
    const { ledger } = this.cursor;
    if (ledger.turns.every((turn) => turn.isOver || turn === ledger.running)) giveKeysBack();
  }

  private retype(choice: Choice, typed: string): void {
    [choice.typed, choice.index] = [typed, 0];
    this.show(choice);
  }

  private step(choice: Choice, by: number): void {
    const { length } = fitIn(choice);
    choice.index = (choice.index + by + length) % length || 0;
    this.show(choice);
  }

  private confirm(choice: Choice): void {
    const option = fitIn(choice)[choice.index];
    if (option) {
      this.close();
      choice.chosen(option);
    } else this.end(true);
  }

  /** Whatever is typed becomes the answer, as it would in the Input. If nothing is, the choice goes on. */
  private async sendForSave(): Promise<void> {
    await this.cursor.earlyKeys.caughtUp();
    if (!this.open?.typed.trim() || this.open.options.length === 0) return;
    const sent = this.send(this.open, false);
    this.stop();
    await sent;
  }

  private send(choice: Choice, isEntered: boolean): Promise<void> {
    this.close();
    return choice.said(choice.typed.trim(), isEntered);
  }

  /** Whatever was typed is told, since it may have been meant as an answer. */
  private giveUp(): void {
    const typed = this.open?.typed.trim();
    if (typed) void window.showWarningMessage(`No option was chosen for “${withoutLinks(typed)}”.`);
    this.close();
  }

  private close(): void {
    this.open?.editor.setDecorations(this.prompt, []);
    this.open = undefined;
  }

  private show(choice: Choice): void {
    const { end } = choice.editor.document.lineAt(this.cursor.in(choice.editor).line).range;
    choice.editor.setDecorations(this.prompt, [{ range: new Range(end, end), renderOptions: { after: { contentText: promptFor(choice) } } }]);
  }
}

function giveKeysBack(): void {
  void commands.executeCommand("setContext", "workdoc.isChoosing", false);
}

/** For the Command Palette, where the person looks before they press. */
export async function pickOption(options: Option[]): Promise<Option | undefined> {
  const items = options.map((option) => ({ option, label: withoutIcons(named(option)) }));
  const list = window.createQuickPick<(typeof items)[number]>();
  list.items = items;
  list.placeholder = items.length > 0 ? "Choose an option, or type its letter" : NONE;
  // Left to the list's own filter, a letter would match any option that has it somewhere.
  list.onDidChangeValue((typed) => (list.items = items.filter(({ option }) => fitIn({ options, typed }).includes(option))));
  const picked = new Promise<Option | undefined>((resolve) => {
    list.onDidAccept(() => resolve(list.activeItems[0]?.option));
    list.onDidHide(() => resolve(undefined));
  });
  list.show();
  return picked.finally(() => list.dispose());
}

/** One letter names an option. More are looked for in the options' words. */
function fitIn({ options, typed }: Pick<Choice, "options" | "typed">): Option[] {
  const wanted = typed.trim().toUpperCase();
  return options.filter((option) => (wanted.length === 1 ? option.letter === wanted : named(option).toUpperCase().includes(wanted)));
}

function promptFor(choice: Choice): string {
  if (choice.options.length === 0) return `${NONE}. Esc goes back.`;
  const option = fitIn(choice)[choice.index];
  const letters = choice.options.map(({ letter }) => letter).join(" ");
  if (isAnswer(choice)) return `Enter answers “${choice.typed.replace(/\r?\n/g, " ")}” · Esc goes back`;
  if (!option) return `No option is “${choice.typed}” · ${letters} · Esc goes back`;
  const name = named(option);
  return `Enter chooses ${name.length > LONGEST_SHOWN ? `${name.slice(0, LONGEST_SHOWN)}…` : name} · ${letters} or ↑↓ · Esc`;
}

function isAnswer(choice: Choice): boolean {
  return choice.options.length > 0 && choice.typed.trim().length > 1 && fitIn(choice).length === 0;
}

function named({ label, text }: Option): string {
  return `${label}: ${text}`;
}
