/** The extension's commands. The language client registers the server's, so these have a prefix of their own. */

import { commands, Disposable, type SecretStorage, type TextEditor, window } from "vscode";
import { clearApiKey, setApiKey } from "./apiKey";
import { Card } from "./card";
import { act, actAndGoOn, choose, comment, foldSettled, jump } from "./forkCommands";
import { LastPass } from "./lastPass";
import { hint } from "./messages";
import { newPlan } from "./newPlan";
import type { PlanStates } from "./planStates";
import { Queue } from "./queue";
import type { Server } from "./server";
import { askWhy } from "./verdicts";

type EditorCommand = (editor: TextEditor) => Promise<unknown>;

export function registerCommands(server: Server, states: PlanStates, secrets: SecretStorage): Disposable {
  const lastPass = new LastPass();
  const card = new Card();
  const keys = new Queue();
  const inEditor = (command: EditorCommand) => () => window.activeTextEditor && command(window.activeTextEditor);
  // A key pressed early must act where the one before it leaves the cursor.
  const inTurn = (command: EditorCommand) => inEditor((editor) => keys.add(() => command(editor)));
  // What may wait for minutes starts in its turn, but holds up no later key.
  const afterKeys = (command: EditorCommand) =>
    inEditor(async (editor) => {
      await keys.add(() => Promise.resolve());
      await command(editor);
    });

  const handlers: Record<string, () => unknown> = {
    nextInput: inTurn((editor) => jump(server, editor, "next")),
    previousInput: inTurn((editor) => jump(server, editor, "previous")),
    accept: inTurn((editor) => actAndGoOn(server, editor, "accept")),
    choose: inTurn((editor) => choose(server, editor)),
    resolve: inTurn((editor) => act(server, editor, "resolve")),
    acceptAll: inTurn((editor) => act(server, editor, "accept-all")),
    comment: inTurn((editor) => comment(server, editor)),
    foldSettled: inTurn((editor) => foldSettled(states, editor)),
    approve: inTurn((editor) => act(server, editor, "approve")),
    requestChanges: afterKeys((editor) => askWhy(server, editor, "changes")),
    reject: afterKeys((editor) => askWhy(server, editor, "reject")),
    startStep: inTurn((editor) => act(server, editor, "start")),
    finishStep: inTurn((editor) => act(server, editor, "done")),
    verifyStep: afterKeys((editor) => act(server, editor, "verify")),
    showCard: afterKeys((editor) => card.show(server, editor)),
    runPass: afterKeys(({ document }) => server.execute("workdoc.agentPass", document.uri)),
    review: afterKeys(({ document }) => server.execute("workdoc.review", document.uri)),
    cancelPass: inEditor(async ({ document }) => {
      if (!(await server.execute("workdoc.cancelPass", document.uri))) hint("No pass is running.");
    }),
    showLastPass: inEditor((editor) => lastPass.show(server, editor)),
    newPlan: () => newPlan(server),
    setApiKey: () => setApiKey(secrets),
    clearApiKey: () => clearApiKey(secrets),
    restart: () => server.restart(),
  };
  const registered = Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`workdoc.editor.${name}`, handler),
  );
  return Disposable.from(lastPass, card, ...registered);
}
