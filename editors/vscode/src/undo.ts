/** Lets Undo pass over another program's write, which VS Code takes for a step of the person's. */

import { commands, type Disposable, TextDocumentChangeReason, workspace } from "vscode";
import { activePlanUri, type PlanStates } from "./planStates";
import type { Server } from "./server";

/** The server puts the other program's change back afterwards. */
export function undoOwnSteps(server: Server, states: PlanStates): Disposable {
  return workspace.onDidChangeTextDocument(async ({ document, reason }) => {
    if (reason !== TextDocumentChangeReason.Undo || !states.of(document)) return;
    const { version, uri } = document;
    const wasOutsideWrite = await server.execute("workdoc.undone", uri).catch(() => false);
    if (wasOutsideWrite && document.version === version && activePlanUri()?.toString() === uri.toString())
      await commands.executeCommand("undo");
  });
}
