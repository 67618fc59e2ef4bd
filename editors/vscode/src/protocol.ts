/** What the server adds to LSP. docs/lsp.md is the contract. */

import {
  type Command,
  type MessageType,
  NotificationType,
  type Position,
  RequestType,
} from "vscode-languageclient/node";

export type ForkState = "open" | "answered" | "working" | "settled";

export type Verdict = "approved" | "stale" | "changes" | "revised" | "rejected";

export interface Gate {
  verdict: "continue" | "ask" | "stop";
  reasons: string[];
  /** No step is left, so this is the verdict of `gate --done`. */
  done: boolean;
}

export interface PlanState {
  uri: string;
  version: number;
  isPlan: boolean;
  running: boolean;
  agent: { name: string; state: "waiting" | "working" } | null;
  asksConsent: boolean;
  verdict: Verdict | null;
  /** Whose turn it is, in a few words. */
  standing: string;
  gate: Gate | null;
  counts: Record<ForkState, number>;
  summary: string;
  unsettled: string;
  turn: Duty | null;
  emptySlots: number[];
  settledForks: number[];
  places: Place[];
}

/** Where the answer to a thread goes. */
export interface Spot {
  asked: string;
  title: string;
  cursor: Position;
  /** What words that were typed at the cursor would lack. */
  lacks: "space" | "line" | "gap" | "place" | null;
}

export interface Place extends Spot {
  /** Ours: by how much the answer has grown at `cursor` since the server said this. */
  typed?: number;
  lines: [number, number];
  isOpen: boolean;
  options: Option[];
}

export interface Option {
  letter: string;
  label: string;
  text: string;
  isBlank: boolean;
}

export interface Fork extends Spot {
  ref: string;
  number: number | null;
  line: number;
  state: ForkState;
  choice: string | null;
}

export interface Comment extends Omit<Spot, "title"> {
  ref: string;
  text: string;
  line: number;
  state: ForkState;
}

export type StepState = "pending" | "in_progress" | "done" | "skipped";

export interface Step {
  number: string | null;
  title: string;
  line: number;
  state: StepState;
  proof: "passed" | "failed" | "missing" | "outdated" | null;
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
  checks: Step[];
  life: "live" | "dormant" | "closed";
  gate: Gate | null;
  standing: string;
  verdict: Verdict | null;
  progress: { done: number; total: number; skipped: number };
  waiting: Duty[];
  turn: Duty | null;
}

export interface CodeComment {
  ref: string;
  state: "open" | "answered" | "settled";
  /** Counted from 1. Null once it is gone. */
  line: number | null;
  was: { line: number; text: string };
  said: { byAgent: boolean; text: string }[];
}

export interface FileComments {
  plan: string;
  path: string;
  comments: CodeComment[];
}

export interface Refusal {
  message: string;
  version: number;
}

export interface CommandResults {
  "workdoc.workPage": { sections: string[]; isPartial?: boolean };
  "workdoc.workText": { text: string; isCurrent: boolean } | null;
  "workdoc.workComments": FileComments | null;
  "workdoc.commentOnWork": { ok: boolean };
  "workdoc.nextInput": Position | null;
  "workdoc.comment": { refusal?: Refusal } | null;
  "workdoc.act": { ok: boolean; refusal?: Refusal };
  "workdoc.undone": boolean;
  "workdoc.redo": string | null;
  "workdoc.page": { version: number; sections: string[]; bar: string } | null;
  "workdoc.locate": Record<string, { uri: string; line: number | null }> | null;
  "workdoc.consent": null;
  "workdoc.agentPass": unknown;
  "workdoc.review": unknown;
  "workdoc.cancelPass": boolean;
  "workdoc.lastPass": { before: string; after: string } | null;
  "workdoc.newPlan": { uri: string } | null;
  "workdoc.why": { decisions: Decision[]; remark: string };
}

/** As `workdoc why --format json` has it, so its line counts from 1. */
export interface Decision {
  uri: string;
  plan: string;
  plan_title: string;
  line: number;
  title: string;
  decision: string;
  words: string | null;
  turned_down: string[];
  by: string | null;
  date: string | null;
  approved: boolean | null;
  superseded_by: string | null;
  madeLine: boolean;
}

export interface Notice {
  type: MessageType;
  message: string;
  buttons: Command[];
  detail: string;
  needsApiKey?: boolean;
}

export interface WhyRequest {
  uri: string;
  action: "changes" | "reject" | "close";
  waives?: string[];
  why?: string;
}

export interface Terms {
  uri: string;
  version: number;
  text: string;
  why: string;
}

/** The file as VS Code read it. */
export interface Base {
  textDocument: { uri: string };
  text: string;
  modified: string;
}

export const baseNotification = new NotificationType<Base>("workdoc/base");
export const showTermsNotification = new NotificationType<Terms>("workdoc/showTerms");
export const noticeNotification = new NotificationType<Notice>("workdoc/notice");
export const askWhyNotification = new NotificationType<WhyRequest>("workdoc/askWhy");
export const plansRequest = new RequestType<object, Plan[], void>("workdoc/plans");
export const planStateNotification = new NotificationType<PlanState>("workdoc/planState");
export const plansChangedNotification = new NotificationType<unknown>("workdoc/plansChanged");
export const saveNotification = new NotificationType<{ uri: string; version: number }>("workdoc/save");
export const savedEarlyNotification = new NotificationType<{ uri: string }>("workdoc/savedEarly");
export const mergedNotification = new NotificationType<{ uri: string }>("workdoc/merged");
export const movedNotification = new NotificationType<{ uri: string; version: number; to: string }>("workdoc/moved");
