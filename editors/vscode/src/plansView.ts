/** The side bar's list of plans, with a badge for what waits for the human. */

import { commands, Disposable, EventEmitter, type LogOutputChannel, TreeItem, Uri, window, workspace } from "vscode";
import { planRow, quietRows, type Row } from "./planItems";
import type { PlanStates } from "./planStates";
import type { Plan } from "./protocol";
import type { Server } from "./server";

interface Known {
  waiting: Set<string>;
  /** The number of the listing that last brought something new for the human. */
  askedAt: number;
  /** The threads that have been unsettled since the plan last had none open. */
  inHand: Set<string>;
}

function follow(plan: Plan, known: Known | undefined, listing: number): Known {
  const waiting = new Set(plan.waiting.map(({ text }) => text));
  const isSame = known && [...waiting].every((text) => known.waiting.has(text));
  const threads = [...plan.forks, ...plan.comments];
  const unsettled = threads.filter(({ state }) => state !== "settled").map(({ asked }) => asked);
  const earlier = known && threads.some(({ state }) => state === "open") ? known.inHand : [];
  return { waiting, askedAt: isSame ? known.askedAt : listing, inHand: new Set([...earlier, ...unsettled]) };
}

/** VS Code keeps a row folded for as long as its id lasts. `reveal` would unfold it too, but opens the side bar. */
function renamed(row: Row, askedAt: number): Row {
  if (row.id) row.id += ` ${askedAt}`;
  for (const child of row.children) renamed(child, askedAt);
  return row;
}

/** As VS Code tells rows apart that have no id. */
function isSameThread(row: Row, other: Row | undefined): boolean {
  return row.label === other?.label && row.thread?.[0].toString() === other?.thread?.[0].toString();
}

function withAllBelow(rows: Row[]): Row[] {
  return rows.flatMap((row) => [row, ...withAllBelow(row.children)]);
}

export function plansView(server: Server, states: PlanStates, log: LogOutputChannel): Disposable {
  let rows: Row[] = [];
  let drawn = "";
  let known = new Map<string, Known>();
  let latest = 0;
  let selected: Row | undefined;
  const changed = new EventEmitter<Row[] | undefined>();
  const view = window.createTreeView<Row>("workdoc.plans", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (row) => row?.children ?? rows,
      getTreeItem: (row) => (row.onceSelected && isSameThread(row, selected) ? Object.assign(new TreeItem(""), row, { command: row.onceSelected }) : row),
    },
  });

  async function refresh(): Promise<void> {
    const request = ++latest;
    const plans = await server.plans();
    if (request !== latest) return;
    states.list(plans.map(({ uri }) => Uri.parse(uri)));
    const followed = plans.map((plan) => [plan, follow(plan, known.get(plan.uri), request)] as const);
    known = new Map(followed.map(([{ uri }, now]) => [uri, now]));
    const live = followed.filter(([{ life }]) => life === "live");
    const listed = live.map(([plan, { inHand, askedAt }]) => renamed(planRow(plan, inHand), askedAt));
    listed.push(...quietRows(plans.filter(({ life }) => life !== "live")));
    const value = plans.reduce((sum, plan) => sum + plan.waiting.length, 0);
    view.badge = { value, tooltip: `${value} waiting for you` };
    const text = JSON.stringify(listed);
    if (text === drawn) return; // VS Code may drop a click while it draws the rows anew.
    [rows, drawn] = [listed, text];
    changed.fire(undefined);
  }

  const relist = () => void refresh().catch((error: unknown) => log.warn(`The plans could not be listed: ${String(error)}`));
  const listener = server.onPlansChanged(relist);
  // The rows of a plan that is loaded have a quicker command.
  const openings = workspace.onDidOpenTextDocument(({ uri }) => {
    if ([...known.keys()].some((listed) => Uri.parse(listed).toString() === uri.toString())) relist();
  });
  const clicks = view.onDidChangeSelection(({ selection: [row] }) => {
    if (row?.thread) void commands.executeCommand("workdoc.editor.followRow", ...row.thread);
    const switched = withAllBelow(rows).filter((each) => each.onceSelected && (isSameThread(each, selected) || each === row));
    selected = row;
    if (switched.length > 0) changed.fire(switched);
  });
  return Disposable.from(view, changed, listener, openings, clicks);
}
