/** The page's way to the extension, and what it remembers across a reload. */

import type { Request, Update } from "./messages";

interface Memory {
  drafts: Record<string, string>;
  folds: Record<string, boolean>;
  scroll: number;
  /** The verdict whose reason is being typed. */
  revealed?: string;
  comment?: { block: string; on: string; about: string };
}

declare function acquireVsCodeApi(): {
  postMessage(request: Request): void;
  getState(): Memory | undefined;
  setState(memory: Memory): void;
};

const editor = acquireVsCodeApi();
const waiting = new Map<number, (isDone: boolean) => void>();
let lastId = 0;

export const memory: Memory = editor.getState() ?? { drafts: {}, folds: {}, scroll: 0 };

export function remember(changes: Partial<Memory> = {}): void {
  editor.setState(Object.assign(memory, changes));
  // The page's own state goes with its tab.
  if (changes.drafts) editor.postMessage({ id: 0, command: "keep", values: changes.drafts });
}

export function send(command: string, values: object): Promise<boolean> {
  editor.postMessage({ id: ++lastId, command, values });
  return new Promise((resolve) => waiting.set(lastId, resolve));
}

export function onPage(show: (page: Update["page"]) => void): void {
  let hasDrafts = false;
  window.addEventListener("message", ({ data: { page, answered, drafts } }: MessageEvent<Update>) => {
    if (drafts) remember({ drafts: { ...drafts, ...memory.drafts } });
    hasDrafts ||= Boolean(drafts);
    // The first showing finds each draft its place. A page follows the drafts in any case.
    if (page !== undefined && hasDrafts) show(page);
    if (answered) waiting.get(answered.id)?.(answered.isDone);
    if (answered) waiting.delete(answered.id);
  });
  void send("show", {});
}
