/** Lets Undo pass over what VS Code takes for a step of the person's: another program's write, or our moving their words. */

import { commands, type Disposable, type TextDocument, TextDocumentChangeReason, window, workspace } from "vscode";
import { activePlanUri, type PlanStates } from "./planStates";
import type { Server } from "./server";

const MOST_TEXTS = 100;

/** Texts in which words were astray. No undo or redo stops at one. */
export class PassedOver implements Disposable {
  private readonly texts = new WeakMap<TextDocument, string[]>();
  private readonly listener = workspace.onDidChangeTextDocument(({ document, reason }) => {
    if (reason === undefined || window.activeTextEditor?.document !== document) return;
    if (this.texts.get(document)?.includes(document.getText()))
      void commands.executeCommand(reason === TextDocumentChangeReason.Undo ? "undo" : "redo");
  });

  add(document: TextDocument, texts: string[]): void {
    const others = [...(this.texts.get(document) ?? []), ...texts].filter((text) => text !== document.getText());
    this.texts.set(document, others.slice(-MOST_TEXTS));
  }

  dispose(): void {
    this.listener.dispose();
  }
}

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
