/** The work's part of the page. The server sends a file's diff only while its fold is open. */

import { all, closest, marked } from "./dom";
import { memory, remember, tell } from "./host";
import type { CodeLine, Update, WorkWanted } from "./messages";

const READING_MS = 1500;

let plan: Update["page"];
let work: string[] = [];
let asked = "";
let shown = { tree: "", since: 0 };

/** The plan and the work arrive apart. The work stands below the card. */
export function withWork(update: Update): Update["page"] {
  if (update.page !== undefined) plan = update.page;
  else if (!update.work) return undefined;
  work = update.work ?? work;
  return plan && { ...plan, sections: plan.sections.toSpliced(1, 0, ...work) };
}

export function askForWork(): void {
  const folds = Object.fromEntries(Object.entries(memory.folds).filter(([key]) => key.startsWith("file ")));
  const wanted: WorkWanted = { folds, view: memory.view ?? "steps" };
  if (JSON.stringify(wanted) !== asked) tell("work", wanted);
  asked = JSON.stringify(wanted);
}

export function showView(view: string): void {
  remember({ view });
  askForWork();
}

/** Call this once the page has changed. */
export function noteTree(): void {
  const tree = all("[data-tree]")[0]?.dataset["tree"] ?? "";
  if (tree !== shown.tree) shown = { tree, since: shown.tree ? Date.now() : 0 };
}

/** Names the code that the person has seen, if the page shows any. What has only just appeared does not count. */
export function treeSeen(): string | undefined {
  return Date.now() < shown.since + READING_MS ? "unread" : shown.tree || undefined;
}

export function lineAt(node: EventTarget | null | undefined): CodeLine | undefined {
  const [row, file] = [closest(node, "[data-line]"), closest(node, "[data-path]")];
  if (!row || !file) return undefined;
  const [fold = "", path = "", text = ""] = [file.dataset["fold"], file.dataset["path"], row.querySelector("code")?.textContent];
  const state = file.dataset[row.matches(".minus") ? "before" : "after"] ?? "";
  return { fold, path, state, number: Number(row.dataset["line"]), text };
}

/** The nearest row that says the same, since the agent may be at work in the file. */
export function rowOf(line: CodeLine | undefined): HTMLElement | undefined {
  const rows = [...(marked("fold", line?.fold)?.querySelectorAll<HTMLElement>("[data-line]") ?? [])];
  const distance = (row: HTMLElement) => Math.abs(Number(row.dataset["line"]) - (line?.number ?? 0));
  return rows.filter((row) => row.querySelector("code")?.textContent === line?.text).sort((a, b) => distance(a) - distance(b))[0];
}
