/** The extension's commands. The language client registers the server's, so these have a prefix of their own. */

import { commands, Disposable, type SecretStorage, type TextEditor, type Uri, window } from "vscode";
import { clearApiKey, setApiKey } from "./apiKey";
import { act, actAndGoOn, choose, comment, foldSettled, goToThread, jump } from "./forkCommands";
import { LastPass } from "./lastPass";
import { hint } from "./messages";
import { newPlan } from "./newPlan";
import { activePlanUri, type PlanStates } from "./planStates";
import { Queue } from "./queue";
import { openReview, switchTo } from "./review";
import type { Server } from "./server";
import { holdingKeys } from "./typingAhead";
import { askWhy } from "./verdicts";

type EditorCommand = (editor: TextEditor) => Promise<unknown>;

export function registerCommands(server: Server, states: PlanStates, secrets: SecretStorage): Disposable {
  const lastPass = new LastPass();
  const keys = new Queue();
  const inEditor = (command: EditorCommand) => () => window.activeTextEditor && command(window.activeTextEditor);
  // A key pressed early must act where the one before it leaves the cursor.
  const inTurn = (command: EditorCommand) => inEditor((editor) => keys.add(() => command(editor)));
  const moving = (command: EditorCommand) => inEditor((editor) => holdingKeys(() => keys.add(() => command(editor))));
  // What may wait for minutes starts in its turn, but holds up no later key.
  const afterKeys = (command: EditorCommand) =>
    inEditor(async (editor) => {
      await keys.add(() => Promise.resolve());
      await command(editor);
    });
  // These need no cursor, and so work in the review too.
  const onPlan = (command: (uri: Uri) => Thenable<unknown>) => async () => {
    const uri = activePlanUri();
    await keys.add(() => Promise.resolve());
    if (uri) await command(uri);
  };

  const handlers: Record<string, () => unknown> = {
    nextInput: moving((editor) => jump(server, states, editor, "next")),
    previousInput: moving((editor) => jump(server, states, editor, "previous")),
    accept: moving((editor) => actAndGoOn(server, states, editor, "accept")),
    choose: moving((editor) => choose(server, states, editor)),
    resolve: inTurn((editor) => act(server, editor, "resolve")),
    acceptAll: inTurn((editor) => act(server, editor, "accept-all")),
    comment: moving((editor) => comment(server, editor)),
    foldSettled: inTurn((editor) => foldSettled(states, editor)),
    approve: onPlan((uri) => server.execute("workdoc.act", uri, { action: "approve" })),
    requestChanges: onPlan((uri) => server.execute("workdoc.act", uri, { action: "changes" })),
    reject: onPlan((uri) => server.execute("workdoc.act", uri, { action: "reject" })),
    consent: onPlan((uri) => server.execute("workdoc.consent", uri)),
    startStep: inTurn((editor) => act(server, editor, "start")),
    finishStep: inTurn((editor) => act(server, editor, "done")),
    verifyStep: afterKeys((editor) => act(server, editor, "verify")),
    openReview: onPlan(openReview),
    openReviewHere: () => switchTo("review"),
    showCard: onPlan(openReview),
    openSource: () => switchTo("source"),
    runPass: onPlan((uri) => server.execute("workdoc.agentPass", uri)),
    review: onPlan((uri) => server.execute("workdoc.review", uri)),
    cancelPass: async () => {
      const uri = activePlanUri();
      if (uri && !(await server.execute("workdoc.cancelPass", uri))) hint("No pass is running.");
    },
    showLastPass: inEditor((editor) => lastPass.show(server, editor)),
    newPlan: () => newPlan(server),
    setApiKey: () => setApiKey(secrets),
    clearApiKey: () => clearApiKey(secrets),
    restart: () => server.restart(),
  };
  const registered = Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`workdoc.editor.${name}`, handler),
  );
  return Disposable.from(
    lastPass,
    server.onAskWhy((request) => askWhy(server, request)),
    commands.registerCommand("workdoc.editor.goToThread", (uri: Uri, ref: string) => goToThread(server, uri, ref)),
    ...registered,
  );
}
