/** Where the active plan stands. It jumps on click, and spins during a pass. */

import { Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import { dropHint } from "./messages";
import type { PlanStates } from "./planStates";
import type { PlanState } from "./protocol";
import { withoutIcons } from "./text";

export function statusBar(states: PlanStates): Disposable {
  const item = window.createStatusBarItem("count", StatusBarAlignment.Left);
  item.name = "Workdoc";
  item.command = "workdoc.editor.nextInputFromBar";
  const consent = window.createStatusBarItem("consent", StatusBarAlignment.Left);
  consent.name = "Workdoc consent";
  consent.text = "$(question) Send this plan to the model?";
  consent.command = "workdoc.editor.consent";
  consent.backgroundColor = new ThemeColor("statusBarItem.warningBackground");
  let shown: PlanState | undefined;
  const listener = states.onChange(() => {
    const state = states.active;
    // A hint may say whose turn it is.
    if (shown && state && state.standing !== shown.standing) dropHint();
    shown = state ?? shown;
    if (state?.asksConsent) consent.show();
    else consent.hide();
    if (!state) {
      item.hide();
      return;
    }
    const { running, agent, summary, unsettled, standing, turn, verdict, counts, gate } = state;
    const held = gate && gate.verdict !== "continue" ? ` The gate says ${gate.verdict}: ${withoutIcons(gate.reasons[0] ?? "")}` : "";
    const next = turn ? ` Next, for ${turn.who === "person" ? "you" : "the agent"}: ${withoutIcons(turn.text)}` : "";
    const settled = turn || verdict || gate || counts.settled === 0 ? standing : summary;
    const text = verdict === "rejected" ? standing : unsettled || settled;
    item.text = `$(${iconFor(state)}) ${text}${agent ? ` · ${agent.name} is ${agent.state}` : ""}`;
    item.tooltip = `${running ? "A pass is running. " : ""}${summary}. Click for the next Input.${next}${held}`;
    item.accessibilityInformation = { label: `Workdoc: ${item.tooltip}` };
    item.show();
  });
  return Disposable.from(item, consent, listener);
}

function iconFor({ running, verdict, unsettled, turn, gate }: PlanState): string {
  if (running) return "sync~spin";
  if (verdict === "rejected" && !turn) return "circle-slash";
  if (unsettled) return "comment-discussion";
  if (gate?.verdict === "stop") return "error";
  if (gate?.verdict === "ask" && !turn) return "warning";
  return turn ? (turn.who === "person" ? "bell" : "hubot") : "check";
}
