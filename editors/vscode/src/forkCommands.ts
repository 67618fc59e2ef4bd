/** Moving between threads, and acting on the one at the cursor. */

import { commands, Selection, type TextEditor, TextEditorRevealType, window } from "vscode";
import type { Position } from "vscode-languageclient/node";
import { hint } from "./messages";
import type { PlanStates } from "./planStates";
import type { Server } from "./server";
import { withoutIcons } from "./text";

function cursor(editor: TextEditor): object {
  const { line, character } = editor.selection.active;
  return { position: { line, character } };
}

export async function jump(server: Server, editor: TextEditor, to: "next" | "previous"): Promise<void> {
  const found = await server.execute(`workdoc.${to}Input`, editor.document.uri, cursor(editor));
  if (!found) {
    hint("No Input is waiting for an answer.");
    return;
  }
  await goTo(editor, found);
}

export async function comment(server: Server, editor: TextEditor): Promise<void> {
  const [start, end] = [editor.selection.start, editor.selection.end].map(({ line, character }) => ({ line, character }));
  const found = await server.execute("workdoc.comment", editor.document.uri, { range: { start, end } });
  if (found) await goTo(editor, found);
}

async function goTo(editor: TextEditor, found: Position): Promise<void> {
  // A click on the status bar takes the focus, and the answer should be typed at once.
  await commands.executeCommand("workbench.action.focusActiveEditorGroup");
  editor.selection = new Selection(found.line, found.character, found.line, found.character);
  editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
}

export async function act(server: Server, editor: TextEditor, action: string): Promise<boolean> {
  return (await server.execute("workdoc.act", editor.document.uri, { ...cursor(editor), action })).ok;
}

export async function actAndGoOn(server: Server, editor: TextEditor, action: string): Promise<void> {
  if (await act(server, editor, action)) await jump(server, editor, "next");
}

export async function choose(server: Server, editor: TextEditor): Promise<void> {
  const actions = await server.execute("workdoc.listActions", editor.document.uri, cursor(editor));
  const options = actions
    .filter(({ option }) => option !== null)
    .map(({ action, title }) => ({ action, label: withoutIcons(title) }));
  if (options.length === 0) {
    hint("There is no option to choose here.");
    return;
  }
  const picked = await window.showQuickPick(options, { placeHolder: "Choose an option" });
  if (picked) await actAndGoOn(server, editor, picked.action);
}

export async function foldSettled(states: PlanStates, editor: TextEditor): Promise<void> {
  const selectionLines = states.of(editor.document)?.settledForks ?? [];
  if (selectionLines.length === 0) hint("No fork is settled yet.");
  // With no `levels`, a fork that is folded already would fold its parent.
  else await commands.executeCommand("editor.fold", { selectionLines, levels: 1, direction: "down" });
}
