/** What the `when` clauses of keys and menus read. */

import { commands, type Disposable } from "vscode";
import type { PlanStates } from "./planStates";

export function contextKeys(states: PlanStates): Disposable {
  return states.onChange(() => {
    void commands.executeCommand("setContext", "workdoc.isPlan", Boolean(states.active));
    void commands.executeCommand("setContext", "workdoc.isRunning", Boolean(states.active?.running));
  });
}
