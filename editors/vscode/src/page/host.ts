/** The page's way to the extension, and what it remembers across a reload. */

import type { Draft, Request, Update } from "./messages";

export interface Edit {
  /** Its thread, if it has one. */
  asked: string;
  /** The words that an option took along from the thread's box. */
  condition?: string;
}

interface Memory {
  folds: Record<string, boolean>;
  scroll: number;
  /** The verdict whose reason is being typed. */
  revealed?: string;
  /** Those that can be undone, oldest first. */
  edits?: Edit[];
  /** The box that has the focus, or had it when the page lost it. */
  typedIn?: string;
  /** Of the work. */
  view?: string;
}

declare function acquireVsCodeApi(): {
  postMessage(request: Request): void;
  getState(): Memory | undefined;
  setState(memory: Memory): void;
};

const editor = acquireVsCodeApi();
const waiting = new Map<number, (isDone: boolean) => void>();
let lastId = 0;

export const memory: Memory = editor.getState() ?? { folds: {}, scroll: 0 };
/** By the name of their box. The extension keeps them, since the page's own state goes with its tab. */
export const drafts = new Map<string, Draft>();

export function remember(changes: Partial<Memory>): void {
  editor.setState(Object.assign(memory, changes));
}

export function keep(key: string, draft: Draft | undefined): void {
  if (JSON.stringify(draft) === JSON.stringify(drafts.get(key))) return;
  if (draft) drafts.set(key, draft);
  else drafts.delete(key);
  tell("keep", Object.fromEntries(drafts));
}

export function wordsOf(key: string | undefined): string {
  return drafts.get(key ?? "")?.words ?? "";
}

/** For what needs no answer. */
export function tell(command: string, values: object): void {
  editor.postMessage({ id: 0, command, values });
}

export function send(command: string, values: object = {}): Promise<boolean> {
  editor.postMessage({ id: ++lastId, command, values });
  return new Promise((resolve) => waiting.set(lastId, resolve));
}

export function onUpdate(show: (update: Update) => void): void {
  let hasDrafts = false;
  window.addEventListener("message", ({ data }: MessageEvent<Update>) => {
    for (const [key, draft] of Object.entries(data.drafts ?? {})) drafts.set(key, draft);
    hasDrafts ||= Boolean(data.drafts);
    // The first showing finds each draft its place. A page follows the drafts in any case.
    if (hasDrafts) show(data);
    if (data.answered) waiting.get(data.answered.id)?.(data.answered.isDone);
    if (data.answered) waiting.delete(data.answered.id);
  });
  void send("show");
}
