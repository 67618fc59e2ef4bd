/** What the server adds to LSP. docs/lsp.md is the contract. */

import { NotificationType, type Position, RequestType } from "vscode-languageclient/node";

export type ForkState = "open" | "answered" | "working" | "settled";

export interface PlanState {
  uri: string;
  version: number;
  isPlan: boolean;
  running: boolean;
  agent: { name: string; state: "waiting" | "working" } | null;
  counts: Record<ForkState, number>;
  summary: string;
  unsettled: string;
  turn: Duty | null;
  emptySlots: number[];
  settledForks: number[];
}

export interface Fork {
  number: number | null;
  title: string;
  line: number;
  state: ForkState;
  choice: string | null;
  cursor: Position;
}

export interface Comment {
  text: string;
  line: number;
  state: ForkState;
  cursor: Position;
}

export type StepState = "pending" | "in_progress" | "done" | "skipped";

export interface Step {
  number: string | null;
  title: string;
  line: number;
  state: StepState;
}

export interface Duty {
  line: number;
  text: string;
  who: "person" | "agent";
  /** Of the entry in `forks` or `comments` that it is about. */
  ref: string | null;
}

export interface Plan {
  uri: string;
  title: string;
  forks: Fork[];
  comments: Comment[];
  steps: Step[];
  progress: { done: number; total: number };
  waiting: Duty[];
  turn: Duty | null;
}

export interface CommandResults {
  "workdoc.nextInput": Position | null;
  "workdoc.previousInput": Position | null;
  "workdoc.listActions": { action: string; title: string; option: string | null }[];
  "workdoc.act": { ok: boolean };
  "workdoc.card": { markdown: string } | null;
  "workdoc.comment": Position | null;
  "workdoc.agentPass": unknown;
  "workdoc.review": unknown;
  "workdoc.cancelPass": boolean;
  "workdoc.lastPass": { before: string; after: string } | null;
  "workdoc.newPlan": { uri: string } | null;
}

export const plansRequest = new RequestType<object, Plan[], void>("workdoc/plans");
export const planStateNotification = new NotificationType<PlanState>("workdoc/planState");
export const plansChangedNotification = new NotificationType<unknown>("workdoc/plansChanged");
export const saveNotification = new NotificationType<{ uri: string; version: number }>("workdoc/save");
