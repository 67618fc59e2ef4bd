/** What is typed in each box, and undo for it. The browser's own undo ends whenever a box is drawn again. */

import { drafts, keep, wordsOf } from "./host";

interface History {
  undo: string[];
  redo: string[];
  lastKind?: string;
}

const histories = new Map<string, History>();

function historyOf(key: string): History {
  const history = histories.get(key) ?? { undo: [], redo: [] };
  histories.set(key, history);
  return history;
}

/** A word, or a run of deletions, is one step. */
export function write(key: string, words: string, event?: InputEvent): void {
  const history = historyOf(key);
  const kind = event?.inputType;
  const goesOn = kind === history.lastKind && /Text$|^deleteContent/.test(kind ?? "") && event?.data !== " ";
  if (!goesOn) history.undo.push(wordsOf(key));
  Object.assign(history, { redo: [], lastKind: kind });
  keep(key, { ...drafts.get(key), words });
}

export function retrace(box: HTMLTextAreaElement, way: "undo" | "redo"): void {
  const key = box.dataset["draft"] ?? "";
  const [history, old] = [historyOf(key), box.value];
  const words = history[way].pop();
  if (words === undefined) return;
  history[way === "undo" ? "redo" : "undo"].push(old);
  history.lastKind = undefined;
  keep(key, { ...drafts.get(key), words });
  let tail = 0;
  while (tail < Math.min(old.length, words.length) && old.at(-1 - tail) === words.at(-1 - tail)) tail++;
  box.value = words;
  box.setSelectionRange(words.length - tail, words.length - tail);
}

export function forget(key: string): void {
  histories.delete(key);
  keep(key, undefined);
}
