/** The extension's commands. The language client registers the server's, so these have a prefix of their own. */

import { commands, Disposable, env, type SecretStorage, type TextEditor, type Uri, window } from "vscode";
import { clearApiKey, setApiKey } from "./apiKey";
import type { Connection } from "./connection";
import type { Cursor } from "./cursor";
import type { Drafts } from "./drafts";
import { ForkCommands } from "./forkCommands";
import { LastPass } from "./lastPass";
import { hint } from "./messages";
import { newPlan } from "./newPlan";
import type { Places } from "./places";
import { activePlanUri, type PlanStates } from "./planStates";
import type { Spot } from "./protocol";
import { openReview, switchTo } from "./review";
import { saveAfterOurs } from "./saving";
import type { Server } from "./server";
import { askWhy, giveReason, showTerms } from "./verdicts";
import { searchDecisions, whyHere } from "./why";

const WARM_UP = "warm up";

type EditorCommand = (editor: TextEditor) => unknown;

export function registerCommands(
  server: Server,
  states: PlanStates,
  places: Places,
  cursor: Cursor,
  drafts: Drafts,
  secrets: SecretStorage,
  connection: Connection,
): Disposable {
  const lastPass = new LastPass();
  const forks = new ForkCommands(server, states, places, cursor, drafts);
  const keys = cursor.earlyKeys;
  const inEditor = (command: EditorCommand) => () => window.activeTextEditor && command(window.activeTextEditor);
  // A key pressed early must act where the one before it leaves the cursor.
  const inTurn = (command: EditorCommand) => inEditor((editor) => keys.inTurn(editor.document, () => command(editor)));
  // No key waits for the server's answer to an earlier one.
  const act = (action: string) => inTurn((editor) => void forks.act(editor, action).catch(() => undefined));
  // These need no cursor, and so work in the review too.
  const onPlan = (command: (uri: Uri) => Thenable<unknown>) => async () => {
    const uri = activePlanUri();
    await keys.caughtUp();
    forks.boxes.closeIfUnused(); // An Escape may have come before it appeared.
    if (uri) await command(uri);
  };

  const handlers: Record<string, (...values: never[]) => unknown> = {
    nextInput: inTurn((editor) => forks.jump(editor, "next")),
    // A click on the status bar takes the focus, and the answer should be typed at once.
    nextInputFromBar: inTurn(async (editor) => {
      await window.showTextDocument(editor.document, editor.viewColumn);
      await forks.jump(editor, "next");
    }),
    previousInput: inTurn((editor) => forks.jump(editor, "previous")),
    accept: inTurn((editor) => forks.accept(editor)),
    choose: (hasKeys?: unknown) => inTurn((editor) => forks.choose(editor, hasKeys === true))(),
    pressWhileChoosing: (key: string) => inTurn(() => forks.chooser.press(key))(),
    goToThread: (uri: Uri, spot: Spot) => forks.goToThread(uri, spot),
    followRow: (uri: Uri, spot: Spot) => forks.followRow(uri, spot),
    pressLens: (question: string, line: number, action: string, askServer: () => unknown) =>
      inTurn((editor) => forks.pressLens(editor, question, line, action) || void askServer())(),
    goToFork: (uri: Uri, number: number) => forks.goToFork(uri, number),
    resolve: inTurn((editor) => forks.resolve(editor)),
    acceptAll: inTurn((editor) => void forks.edit(editor, "accept-all").catch(() => undefined)),
    comment: inEditor((editor) => inTurn(forks.boxes.commentOn(editor))()),
    foldSettled: inTurn((editor) => forks.foldSettled(editor)),
    undoInTurn: inEditor((editor) => forks.undoInTurn(editor, "undo")),
    redoInTurn: inEditor((editor) => forks.undoInTurn(editor, "redo")),
    pasteInTurn: inTurn(async () => forks.chooser.write(await env.clipboard.readText())),
    saveAfterOurs: inEditor((editor) => saveAfterOurs(editor.document)),
    approve: onPlan((uri) => server.execute("workdoc.act", uri, { action: "approve", showTerms: true })),
    requestChanges: onPlan((uri) => giveReason(server, uri, "changes")),
    reject: onPlan((uri) => giveReason(server, uri, "reject")),
    close: onPlan((uri) => server.execute("workdoc.act", uri, { action: "close" })),
    keep: onPlan((uri) => server.execute("workdoc.act", uri, { action: "keep" })),
    consent: onPlan((uri) => server.execute("workdoc.consent", uri)),
    startStep: act("start"),
    finishStep: act("done"),
    verifyStep: act("verify"),
    checkByHand: act("check"),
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
    why: () => whyHere(server),
    searchDecisions: () => searchDecisions(server),
    connect: () => connection.connect(),
    disconnect: () => connection.disconnect(),
    setApiKey: () => setApiKey(secrets),
    clearApiKey: () => clearApiKey(secrets),
    restart: () => server.restart(),
  };
  const registered = Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`workdoc.editor.${name}`, (...values: never[]) =>
      (values[0] as unknown) === WARM_UP ? undefined : handler(...values),
    ),
  );
  // VS Code delays the first use of each command, and the next key would overtake it. So no plan shows, and no key works, before that.
  server.startAfter(
    Promise.allSettled([
      ...Object.keys(handlers).map((name) =>
        commands.executeCommand("runCommands", { commands: [{ command: `workdoc.editor.${name}`, args: WARM_UP }] }),
      ),
      commands.executeCommand("setSelection", {}),
      commands.executeCommand("noop"),
    ]).then(() => commands.executeCommand("setContext", "workdoc.isReady", true)),
  );
  return Disposable.from(
    lastPass,
    server.onAskWhy((request) => askWhy(server, request)),
    server.onShowTerms((terms) => showTerms(server, terms)),
    forks,
    ...registered,
  );
}
