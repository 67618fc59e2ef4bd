/**
 * The list of a thread's options.
 *
 * The key that opens it also sets `workdoc.isChoosing`, inside VS Code and so before the next key. While that is set,
 * letters, Enter and Escape are commands, which come here in order whether or not the list has appeared.
 */

import { commands, type QuickPick, type QuickPickItem, window } from "vscode";
import type { Option } from "./protocol";
import { withoutIcons } from "./text";

type Item = QuickPickItem & { option: Option };

/** Someone who knows their letter is done by then, and the list never takes the focus. */
const SHOW_AFTER_MS = 250;

export class Chooser {
  private open: { list: QuickPick<Item>; items: Item[]; chosen: (option: Option) => void } | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  begin(options: Option[], chosen: (option: Option) => void, hasKeys: boolean): void {
    this.end();
    const items = options.map((option) => ({ option, label: withoutIcons(`${option.label}: ${option.text}`) }));
    const list = window.createQuickPick<Item>();
    this.open = { list, items, chosen };
    list.items = items;
    list.placeholder = items.length > 0 ? "Choose an option, or type its letter" : "There is no option to choose here";
    list.onDidChangeValue(() => this.narrow());
    const endedBy = (key: string) => () => {
      if (this.open?.list !== list) return;
      void commands.executeCommand("setContext", "workdoc.isChoosing", false);
      // As the key's binding would, so that what follows has its turn.
      void commands.executeCommand("workdoc.editor.pressWhileChoosing", key);
    };
    list.onDidAccept(endedBy("enter"));
    list.onDidHide(endedBy("escape"));
    this.timer = setTimeout(() => list.show(), hasKeys ? SHOW_AFTER_MS : 0);
  }

  /** A letter, `enter` or `escape`. */
  press(key: string): void {
    if (!this.open) return;
    const { list, chosen } = this.open;
    if (key.length === 1) {
      list.value += key;
      this.narrow();
      return;
    }
    const item = this.named() ?? (list.value.trim().length === 1 ? undefined : list.activeItems[0]);
    this.end();
    if (key === "enter" && item) chosen(item.option);
  }

  /** Left to the list's own filter, a letter would match any option that has it somewhere. */
  private narrow(): void {
    const named = this.named();
    if (this.open) this.open.list.items = named ? [named] : this.open.items;
  }

  private named(): Item | undefined {
    return this.open?.items.find(({ option }) => option.letter === this.open?.list.value.trim().toUpperCase());
  }

  private end(): void {
    clearTimeout(this.timer);
    const list = this.open?.list;
    this.open = undefined;
    list?.dispose();
  }
}
