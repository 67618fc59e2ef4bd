/** Saves what the person does in the review, and takes it back without touching what anyone else wrote since. */

import { Range, type TextDocument, window, workspace, WorkspaceEdit } from "vscode";
import { saveQuietly } from "./saving";

interface Change {
  before: string;
  after: string;
}

const kept = new WeakMap<TextDocument, ReviewEdits>();

export class ReviewEdits {
  private readonly history: Record<"undo" | "redo", Change[]> = { undo: [], redo: [] };

  private constructor(private readonly document: TextDocument) {}

  static of(document: TextDocument): ReviewEdits {
    const edits = kept.get(document) ?? new ReviewEdits(document);
    kept.set(document, edits);
    return edits;
  }

  /** The command's edit is the last that comes while it runs: an agent's may be merged before it. */
  async record(command: () => Promise<boolean>): Promise<boolean> {
    const { document } = this;
    let change = { before: document.getText(), after: document.getText() };
    let wasDirty = document.isDirty;
    const listener = workspace.onDidChangeTextDocument((event) => {
      if (event.document !== document || event.contentChanges.length === 0) return;
      wasDirty ||= change.before !== change.after;
      change = { before: change.after, after: document.getText() };
    });
    const isDone = await command().finally(() => void listener.dispose());
    if (!isDone || change.before === change.after) return isDone;
    this.history.undo.push(change);
    this.history.redo = [];
    // The server has its edit of a clean plan saved.
    if (wasDirty) await this.save();
    return true;
  }

  async retrace(way: "undo" | "redo"): Promise<boolean> {
    const { document } = this;
    const change = this.history[way].at(-1);
    if (!change) return refuse(`You have done nothing in the review to ${way}.`);
    const before = document.getText();
    const reversal = reversalIn(before, change);
    if (!reversal) return refuse(`That part of the plan has changed since, so there is no way to ${way} it here.`);
    const edit = new WorkspaceEdit();
    const range = new Range(document.positionAt(reversal.start), document.positionAt(reversal.end));
    edit.replace(document.uri, range, reversal.text);
    if (!(await workspace.applyEdit(edit))) return refuse("The plan changed meanwhile. Try again.");
    this.history[way].pop();
    const after = before.slice(0, reversal.start) + reversal.text + before.slice(reversal.end);
    this.history[way === "undo" ? "redo" : "undo"].push({ before, after });
    await this.save();
    return true;
  }

  /** Never a file that has been moved or deleted, which a save would bring back. */
  private async save(): Promise<void> {
    try {
      await workspace.fs.stat(this.document.uri);
      await saveQuietly(this.document);
    } catch {
      // The page says that it is not saved.
    }
  }
}

function refuse(message: string): false {
  void window.showInformationMessage(message);
  return false;
}

/** The edit of `text` that reverses a change, if its lines still stand there, with those that tell them from any others. */
function reversalIn(text: string, change: Change): { start: number; end: number; text: string } | undefined {
  const [old, made] = [change.before.split(/(?<=\n)/), change.after.split(/(?<=\n)/)];
  const most = Math.min(old.length, made.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === made[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === made.at(-1 - tail)) tail++;
  const lines = made.slice(head, made.length - tail).join("");
  const below = made[made.length - tail] ?? "";
  const isOnce = (within: string, part: string) => within.indexOf(part) === within.lastIndexOf(part);
  // From the heading down, so that an answer never goes back under another question.
  const heading = made.findLastIndex((line, index) => index <= head && /^#{1,3} /.test(line));
  for (let first = Math.max(Math.min(head - 1, heading), 0); first >= 0; first--) {
    const above = made.slice(first, head).join("");
    const whole = above + lines + below;
    if (!text.includes(whole)) break;
    if (first > 0 && !(isOnce(change.after, whole) && isOnce(text, whole))) continue;
    const start = text.indexOf(whole) + above.length;
    return { start, end: start + lines.length, text: old.slice(head, old.length - tail).join("") };
  }
  return undefined;
}
