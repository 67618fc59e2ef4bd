/** The rows of the side bar: plans, then groups, then forks and steps. Labels and tooltips are plain strings. */

import { type Command, Range, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, Uri, workspace } from "vscode";
import type { Position } from "vscode-languageclient/node";
import type { Comment, Fork, ForkState, Plan, Spot, Step, StepState, Verdict } from "./protocol";

const THREAD_ICONS: Record<ForkState, ThemeIcon> = {
  open: icon("circle-large-outline", "editorWarning.foreground"),
  answered: icon("comment", "charts.blue"),
  working: icon("watch", "charts.purple"),
  settled: icon("pass", "charts.green"),
};

const STEP_ICONS: Record<StepState, ThemeIcon> = {
  pending: icon("circle-large-outline", "descriptionForeground"),
  in_progress: icon("play-circle", "charts.blue"),
  done: icon("pass", "charts.green"),
  skipped: icon("circle-slash", "disabledForeground"),
};

const PROOFS = {
  passed: { words: "passed", icon: icon("pass-filled", "charts.green") },
  failed: { words: "check failed", icon: icon("error", "errorForeground") },
  missing: { words: "no evidence", icon: icon("warning", "editorWarning.foreground") },
  outdated: { words: "out of date", icon: icon("history", "editorWarning.foreground") },
};

const VERDICTS: Record<Verdict, string> = {
  approved: "approved",
  stale: "approval is stale",
  changes: "changes requested",
  revised: "revised",
  rejected: "rejected",
};

export class Row extends TreeItem {
  /** The unsettled thread that it leads to, with no help from the extension. */
  thread?: [Uri, Spot];
  /** A click on the selected row changes no selection, so we would not hear of it. */
  onceSelected?: Command;

  constructor(
    label: string,
    readonly children: Row[] = [],
    isExpanded = true,
  ) {
    const { None, Expanded, Collapsed } = TreeItemCollapsibleState;
    super(label, children.length === 0 ? None : isExpanded ? Expanded : Collapsed);
    this.tooltip = label;
  }
}

/** `inHand` names the threads that keep their row even if they are settled, so that no other moves under the pointer. */
export function planRow(plan: Plan, inHand: Set<string>): Row {
  const threads = [...plan.forks, ...plan.comments];
  const rowOf = (thread: Fork | Comment) => ("text" in thread ? commentRow(plan, thread) : forkRow(plan, thread));
  const isInHand = ({ asked, state }: Fork | Comment) => state !== "settled" || inHand.has(asked);
  const open = `${threads.filter(({ state }) => state === "open").length} open`;
  const forkGroups = [
    ...group(plan, "Questions", threads.filter(isInHand).map(rowOf), true, open),
    ...group(plan, "Settled", threads.filter((each) => !isInHand(each)).map(rowOf), false),
  ];
  const groups = [...waitingGroup(plan), ...gateGroup(plan), ...forkGroups, ...stepGroups(plan)];
  const row = new Row(plan.title, groups, plan.waiting.length > 0 || isUnfinished(plan));
  row.id = plan.uri;
  const path = workspace.asRelativePath(Uri.parse(plan.uri));
  row.description = [plan.verdict && VERDICTS[plan.verdict], path !== plan.title && path].filter(Boolean).join(" · ");
  row.tooltip = `${plan.title}\n${row.description}`;
  return leadingTo(row, plan);
}

/** One folded row for all the plans that ask for nothing. */
export function quietRows(plans: Plan[]): Row[] {
  const rows = plans.map((plan) => {
    const row = new Row(plan.title);
    row.description = `${plan.life} · ${workspace.asRelativePath(Uri.parse(plan.uri))}`;
    return leadingTo(row, plan);
  });
  const row = new Row("Dormant and closed", rows, false);
  row.id = "quiet";
  row.description = `(${rows.length})`;
  return rows.length > 0 ? [row] : [];
}

/** No row for an empty group. */
function group(plan: Plan, label: string, rows: Row[], isExpanded = true, count = String(rows.length)): Row[] {
  const row = new Row(label, rows, isExpanded);
  row.id = `${plan.uri} ${label}`;
  row.description = `(${count})`;
  return rows.length > 0 ? [row] : [];
}

/** What waits for the human, apart from the open threads. */
function waitingGroup(plan: Plan): Row[] {
  const rows = plan.waiting
    .filter(({ ref }) => ref === null)
    .map(({ text, line }) => {
      const row = new Row(text);
      row.iconPath = icon("bell", "editorWarning.foreground");
      return leadingTo(row, plan, { line, character: 0 });
    });
  return group(plan, "Needs you", rows);
}

function isUnfinished({ progress, gate }: Plan): boolean {
  return progress.done + progress.skipped < progress.total || Boolean(gate?.done && gate.verdict !== "continue");
}

/** Why the gate holds the work, unless that is only what needs the person. */
function gateGroup(plan: Plan): Row[] {
  const { gate, waiting } = plan;
  if (!gate || gate.verdict === "continue" || (gate.verdict === "ask" && waiting.length > 0)) return [];
  const rows = gate.reasons.map((reason) => {
    const row = new Row(reason);
    row.iconPath = gate.verdict === "stop" ? icon("error", "errorForeground") : icon("warning", "editorWarning.foreground");
    return leadingTo(row, plan);
  });
  return group(plan, `The gate says ${gate.verdict}`, rows);
}

function stepGroups(plan: Plan): Row[] {
  const stepRow = (step: Step, state?: string) => {
    const row = new Row(numbered(step));
    const proof = step.proof && PROOFS[step.proof];
    row.iconPath = proof && (!state || step.state === "done" || step.proof === "failed") ? proof.icon : STEP_ICONS[step.state];
    row.description = [state, proof?.words].filter(Boolean).join(" · ");
    return leadingTo(row, plan, { line: step.line, character: 0 });
  };
  const { done, total, skipped } = plan.progress;
  const count = `${done} of ${total} done${skipped ? `, ${skipped} skipped` : ""}`;
  return [
    ...group(plan, "Steps", plan.steps.map((step) => stepRow(step, step.state.replace("_", " "))), true, count),
    ...group(plan, "Checks", plan.checks.map((check) => stepRow(check))),
  ];
}

function numbered({ number, title }: Fork | Step): string {
  return number === null ? title : `${number}. ${title}`;
}

function forkRow(plan: Plan, fork: Fork): Row {
  const row = new Row(numbered(fork));
  row.iconPath = THREAD_ICONS[fork.state];
  row.description = [fork.choice, isWithAgent(fork) && fork.state].filter(Boolean).join(" · ");
  return leadingToThread(row, plan, fork);
}

function commentRow(plan: Plan, comment: Comment): Row {
  const row = new Row(comment.text.split("\n", 1)[0] || "(empty)");
  row.iconPath = THREAD_ICONS[comment.state];
  row.description = isWithAgent(comment) ? "comment · for the agent" : "comment";
  return leadingToThread(row, plan, comment);
}

function isWithAgent({ state }: Fork | Comment): boolean {
  return state === "answered" || state === "working";
}

function leadingToThread(row: Row, plan: Plan, { state, line, asked, cursor, lacks }: Fork | Comment): Row {
  if (state === "settled") return leadingTo(row, plan, { line, character: 0 });
  const spot: Spot = { asked, cursor, lacks, title: row.label as string };
  const isLoaded = workspace.textDocuments.some(({ uri }) => uri.toString() === Uri.parse(plan.uri).toString());
  const ours = { title: "Answer", command: "workdoc.editor.goToThread", arguments: [Uri.parse(plan.uri), spot] };
  if (!isLoaded) return Object.assign(row, { command: ours });
  if (lacks === "place") row.onceSelected = ours;
  // VS Code runs this command at once, so the next key is not lost in the list.
  const options = { selection: new Range(cursor.line, cursor.character, cursor.line, cursor.character), preserveFocus: false };
  row.command = { title: "Answer", command: "vscode.open", arguments: [Uri.parse(plan.uri), options] };
  row.thread = [Uri.parse(plan.uri), spot];
  return row;
}

function leadingTo(row: Row, plan: Plan, at?: Position): Row {
  const options = at ? { selection: new Range(at.line, at.character, at.line, at.character) } : {};
  row.command = { title: "Open", command: "vscode.open", arguments: [Uri.parse(plan.uri), options] };
  return row;
}

function icon(name: string, color: string): ThemeIcon {
  return new ThemeIcon(name, new ThemeColor(color));
}
