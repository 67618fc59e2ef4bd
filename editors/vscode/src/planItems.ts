/** The rows of the side bar: plans, then states, then forks. Labels and tooltips are plain strings. */

import { Range, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, Uri, workspace } from "vscode";
import type { Fork, ForkState, Plan, Waiting } from "./protocol";

const STATES: { state: ForkState; label: string; icon: ThemeIcon }[] = [
  { state: "open", label: "Open", icon: icon("circle-large-outline", "editorWarning.foreground") },
  { state: "answered", label: "Answered", icon: icon("comment", "charts.blue") },
  { state: "working", label: "Working", icon: icon("watch", "charts.purple") },
  { state: "settled", label: "Settled", icon: icon("pass", "charts.green") },
];

export class Row extends TreeItem {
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

export function planRow(plan: Plan): Row {
  const groups = STATES.flatMap(({ state, label, icon }) => {
    const forks = plan.forks.filter((fork) => fork.state === state).map((fork) => forkRow(plan, fork, icon));
    const group = new Row(label, forks, state !== "settled");
    group.id = `${plan.uri} ${state}`;
    group.description = `(${forks.length})`;
    return forks.length > 0 ? [group] : [];
  });
  const row = new Row(plan.title, groups, plan.waiting.length > 0);
  row.id = plan.uri;
  row.description = workspace.asRelativePath(Uri.parse(plan.uri));
  row.tooltip = `${plan.title}\n${row.description}`;
  return leadingTo(row, plan);
}

function forkRow(plan: Plan, fork: Fork, icon: ThemeIcon): Row {
  const row = new Row(fork.number === null ? fork.title : `${fork.number}. ${fork.title}`);
  row.iconPath = icon;
  row.description = fork.choice ?? undefined;
  return leadingTo(row, plan, waitingIn(plan, fork)?.line ?? fork.line);
}

/** Where an open fork's answer goes. */
function waitingIn(plan: Plan, fork: Fork): Waiting | undefined {
  return fork.state === "open" ? plan.waiting.find((item) => item.line >= fork.line) : undefined;
}

function leadingTo(row: Row, plan: Plan, line?: number): Row {
  const options = line === undefined ? {} : { selection: new Range(line, 0, line, 0) };
  row.command = { title: "Open", command: "vscode.open", arguments: [Uri.parse(plan.uri), options] };
  return row;
}

function icon(name: string, color: string): ThemeIcon {
  return new ThemeIcon(name, new ThemeColor(color));
}
