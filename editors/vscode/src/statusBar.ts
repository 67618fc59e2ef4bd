/** The active plan's count. It jumps on click, and spins during a pass. */

import { Disposable, StatusBarAlignment, window } from "vscode";
import type { PlanStates } from "./planStates";
import { withoutIcons } from "./text";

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
    const { running, agent, summary, unsettled, turn } = state;
    const icon = running ? "sync~spin" : unsettled ? "comment-discussion" : "check";
    const next = turn ? ` Next, for ${turn.who === "person" ? "you" : "the agent"}: ${withoutIcons(turn.text)}` : "";
    item.text = `$(${icon}) ${unsettled || summary}${agent ? ` · ${agent.name} is ${agent.state}` : ""}`;
    item.tooltip = `${running ? "A pass is running. " : ""}${summary}. Click for the next Input.${next}`;
    item.accessibilityInformation = { label: `Workdoc: ${item.tooltip}` };
    item.show();
  });
  return Disposable.from(item, listener);
}
