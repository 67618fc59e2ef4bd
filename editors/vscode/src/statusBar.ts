/** The active plan's count. It jumps on click, and spins during a pass. */

import { Disposable, StatusBarAlignment, window } from "vscode";
import type { PlanStates } from "./planStates";

export function statusBar(states: PlanStates): Disposable {
  const item = window.createStatusBarItem("count", StatusBarAlignment.Left);
  item.name = "Workdoc";
  item.command = "workdoc.editor.nextInput";
  const listener = states.onChange(() => {
    const state = states.active;
    if (!state) {
      item.hide();
      return;
    }
    const counts = Object.entries(state.counts).filter(([, count]) => count > 0);
    const phrases = (entries: typeof counts) => entries.map(([name, count]) => `${count} ${name}`).join(" · ");
    const unsettled = phrases(counts.filter(([name]) => name !== "settled"));
    const icon = state.running ? "sync~spin" : unsettled ? "comment-discussion" : "check";
    const all = phrases(counts) || "No forks";
    item.text = `$(${icon}) ${unsettled || all}`;
    item.tooltip = `${state.running ? "A pass is running. " : ""}${all}. Click for the next Input.`;
    item.accessibilityInformation = { label: `Workdoc: ${item.tooltip}` };
    item.show();
  });
  return Disposable.from(item, listener);
}
