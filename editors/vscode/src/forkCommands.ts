/** Moving between threads, and acting on the one at the cursor. */

import {
  commands,
  type QuickPickItem,
  Selection,
  type TextEditor,
  TextEditorRevealType,
  type Uri,
  window,
} from "vscode";
import type { Position } from "vscode-languageclient/node";
import { hint } from "./messages";
import type { PlanStates } from "./planStates";
import type { Server } from "./server";
import { withoutIcons } from "./text";
import { takeHeldKeys } from "./typingAhead";

function cursor(editor: TextEditor): object {
  const { line, character } = editor.selection.active;
  return { position: { line, character } };
}

export async function jump(
  server: Server,
  states: PlanStates,
  editor: TextEditor,
  to: "next" | "previous",
): Promise<void> {
  const found = await server.execute(`workdoc.${to}Input`, editor.document.uri, cursor(editor));
  if (!found) {
    hint(`No Input is waiting for an answer. ${states.of(editor.document)?.standing ?? "This is no plan"}.`);
    return;
  }
  await goTo(editor, found);
}

export async function comment(server: Server, editor: TextEditor): Promise<void> {
  const [start, end] = [editor.selection.start, editor.selection.end].map(({ line, character }) => ({
    line,
    character,
  }));
  const found = await server.execute("workdoc.comment", editor.document.uri, { range: { start, end } });
  if (found) await goTo(editor, found);
}

async function goTo(editor: TextEditor, found: Position): Promise<void> {
  // A click on the status bar takes the focus, and the answer should be typed at once.
  await commands.executeCommand("workbench.action.focusActiveEditorGroup");
  editor.selection = new Selection(found.line, found.character, found.line, found.character);
  editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Whether it is done, and has left nothing to type. */
export async function act(
  server: Server,
  editor: TextEditor,
  action: string,
  about = cursor(editor),
): Promise<boolean> {
  const { ok, cursor: place } = await server.execute("workdoc.act", editor.document.uri, {
    ...about,
    action,
    reveal: false,
  });
  if (place) await goTo(editor, place);
  return ok && !place;
}

/** For a row of the side bar. */
export async function goToThread(server: Server, uri: Uri, ref: string): Promise<void> {
  await act(server, await window.showTextDocument(uri), "go", { ref });
}

export async function actAndGoOn(
  server: Server,
  states: PlanStates,
  editor: TextEditor,
  action: string,
): Promise<void> {
  if (await act(server, editor, action)) await jump(server, states, editor, "next");
}

export async function choose(server: Server, states: PlanStates, editor: TextEditor): Promise<void> {
  const actions = await server.execute("workdoc.listActions", editor.document.uri, cursor(editor));
  const options = actions
    .filter(({ option }) => option !== null)
    .map(({ action, title, option }) => ({ action, option, label: withoutIcons(title.slice(title.indexOf(" ") + 1)) }));
  if (options.length === 0) {
    hint("There is no option to choose here.");
    return;
  }
  const picked = await pickOption(options);
  if (picked) await actAndGoOn(server, states, editor, picked.action);
}

/** A letter names its option. Left to the list's own filter, it would match any option that has it somewhere. */
function pickOption<Item extends QuickPickItem & { option: string | null }>(items: Item[]): Promise<Item | undefined> {
  const list = window.createQuickPick<Item>();
  const named = () => items.find(({ option }) => option === list.value.trim().toUpperCase());
  list.placeholder = "Choose an option, or type its letter";
  const narrow = () => (list.items = named() ? items.filter((item) => item === named()) : items);
  list.onDidChangeValue(narrow);
  list.value = takeHeldKeys().trim();
  narrow();
  list.show();
  return new Promise<Item | undefined>((resolve) => {
    list.onDidAccept(() => {
      list.value = takeHeldKeys().trim() + list.value; // Typed before the list had the focus.
      resolve(named() ?? list.selectedItems[0]);
    });
    list.onDidHide(() => resolve(undefined));
  }).finally(() => list.dispose());
}

export async function foldSettled(states: PlanStates, editor: TextEditor): Promise<void> {
  const selectionLines = states.of(editor.document)?.settledForks ?? [];
  if (selectionLines.length === 0) hint("No fork is settled yet.");
  // With no `levels`, a fork that is folded already would fold its parent.
  else await commands.executeCommand("editor.fold", { selectionLines, levels: 1, direction: "down" });
}
