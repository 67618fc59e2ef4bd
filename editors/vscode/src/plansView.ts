/** The side bar's list of plans, with a badge for what waits for the human. */

import { Disposable, EventEmitter, type LogOutputChannel, window } from "vscode";
import { planRow, type Row } from "./planItems";
import type { Server } from "./server";

export function plansView(server: Server, log: LogOutputChannel): Disposable {
  let rows: Row[] = [];
  let latest = 0;
  const changed = new EventEmitter<void>();
  const view = window.createTreeView<Row>("workdoc.plans", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (row) => row?.children ?? rows,
      getTreeItem: (row) => row,
    },
  });

  async function refresh(): Promise<void> {
    const request = ++latest;
    const plans = await server.plans();
    if (request !== latest) return;
    rows = plans.map(planRow);
    const value = plans.reduce((sum, plan) => sum + plan.waiting.length, 0);
    view.badge = { value, tooltip: `${value} waiting for you` };
    changed.fire();
  }

  const listener = server.onPlansChanged(() => {
    refresh().catch((error: unknown) => log.warn(`The plans could not be listed: ${String(error)}`));
  });
  return Disposable.from(view, changed, listener);
}
