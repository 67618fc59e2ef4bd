/** Half-written words. Those in a review outlast its tab, and follow a plan that is renamed. */

import { commands, type Disposable, type Memento, Uri, window, workspace } from "vscode";
import type { Draft } from "./page/messages";
import { withoutLinks } from "./text";

/** What was left in a box over the text editor. */
export interface BoxDraft {
  words: string;
  show: () => void;
}

interface Action {
  uri?: string;
  action?: string;
  /** A key and the review name a thread by this. */
  asked?: string;
  /** A lens does by this, with which the thread's name starts. */
  question?: string;
}

/** `key` is that of a draft. A thread's draft has the thread's name for its first word. */
function passesOver({ action = "", asked, question }: Action, key: string): boolean {
  if (["approve", "close", "accept-all"].includes(action)) return true;
  return /^(accept|resolve|choose .*)$/.test(action) && (key.split(" ")[0] === asked || (question !== undefined && key.startsWith(`${question}-`)));
}

export class Drafts implements Disposable {
  /** Each key starts with its plan's URI and a space. */
  readonly inBoxes = new Map<string, BoxDraft>();
  private readonly renames = workspace.onDidRenameFiles(async ({ files }) => {
    for (const { oldUri, newUri } of files)
      await Promise.all([this.keep(newUri, this.of(oldUri)), this.keep(oldUri, {})]);
  });

  constructor(private readonly store: Memento) {}

  of(uri: Uri): Record<string, Draft> {
    // Earlier releases kept the words alone.
    const kept = Object.entries(this.store.get<Record<string, Draft | string>>(`drafts ${uri.toString()}`, {}));
    const drafts = kept.map(([key, draft]) => [key, typeof draft === "string" ? { words: draft } : draft] as const);
    return Object.fromEntries(drafts.filter(([, { words }]) => words.trim()));
  }

  async keep(uri: Uri, drafts: Record<string, Draft>): Promise<void> {
    const hasWords = Object.values(drafts).some(({ words }) => words.trim());
    await this.store.update(`drafts ${uri.toString()}`, hasWords ? drafts : undefined);
  }

  /** Whether a request to the server would pass over unsent words, and so must wait. If so, the person is told. */
  holdsBack(params: unknown): boolean {
    const action = (params as { arguments?: Action[] } | undefined)?.arguments?.[0] ?? {};
    if (!action.uri) return false;
    const uri = Uri.parse(action.uri);
    const lead = `${uri.toString()} `;
    const inBox = [...this.inBoxes.keys()].find((key) => key.startsWith(lead) && passesOver(action, key.slice(lead.length)));
    if (inBox) {
      void this.offer(inBox);
      return true;
    }
    if (!Object.keys(this.of(uri)).some((key) => passesOver(action, key))) return false;
    void window
      .showWarningMessage("The review has words that are not sent. Send or clear them first.", "Open Review")
      .then((pressed) => pressed && commands.executeCommand("vscode.openWith", uri, "workdoc.review"));
    return true;
  }

  /** Tells of the words that are left in a box, if there are any. */
  async offer(key: string): Promise<void> {
    const draft = this.inBoxes.get(key);
    if (!draft) return;
    const text = withoutLinks(`You have not sent “${draft.words}”. Send or discard it.`);
    const pressed = await window.showWarningMessage(text, "Show", "Discard");
    if (pressed === "Show") this.inBoxes.get(key)?.show();
    if (pressed === "Discard" && this.inBoxes.get(key) === draft) this.inBoxes.delete(key);
  }

  dispose(): void {
    this.renames.dispose();
  }
}
