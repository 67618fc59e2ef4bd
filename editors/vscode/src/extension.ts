/** Puts the parts together. All knowledge of the format is in the server. */

import { type ExtensionContext, languages, type TextDocument, window, workspace } from "vscode";
import { MARKDOWN } from "./client";
import { registerCommands } from "./commands";
import { Connection } from "./connection";
import { contextKeys } from "./contextKeys";
import { Cursor } from "./cursor";
import { Drafts } from "./drafts";
import { highlights } from "./highlights";
import { keepPlace, keepPlaceWhileHidden } from "./keepingPlace";
import { watchReads } from "./lastRead";
import { Locator } from "./locator";
import { mcpServers } from "./mcp";
import { outlineRefresh } from "./outline";
import { Places } from "./places";
import { PlanStates } from "./planStates";
import { plansView } from "./plansView";
import { reviewEditor } from "./review";
import { makeRoom } from "./room";
import { repeatEarlySaves } from "./saving";
import { Server } from "./server";
import { statusBar } from "./statusBar";
import { undoOwnSteps } from "./undo";
import { WorkComments } from "./workComments";
import { provideVersions } from "./workDiffs";

let current: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("workdoc", { log: true });
  const locator = new Locator(context, log);
  const drafts = new Drafts(context.workspaceState);
  const cursor = new Cursor();
  const server = (current = new Server(locator, context.secrets, log, drafts, cursor.earlyKeys));
  const connection = new Connection(context, locator, server, log);
  const states = new PlanStates(server);
  const places = new Places(states, cursor.ledger);
  const startFor = (document: TextDocument) => {
    if (languages.match(MARKDOWN, document)) void server.startOnce();
  };

  context.subscriptions.push(
    log,
    states,
    contextKeys(states),
    statusBar(states),
    highlights(states),
    outlineRefresh(states),
    plansView(server, states, log),
    mcpServers(locator),
    reviewEditor(context.extensionUri, server, states, drafts),
    provideVersions(server),
    new WorkComments(server, states),
    connection,
    drafts,
    places,
    cursor,
    keepPlace(states, cursor),
    keepPlaceWhileHidden(states, cursor),
    makeRoom(places, cursor.ledger),
    watchReads(),
    repeatEarlySaves(() => server.startUnderWay()),
    undoOwnSteps(server, states, cursor),
    registerCommands(server, states, places, cursor, drafts, context.secrets, connection),
    workspace.onDidOpenTextDocument(startFor),
    workspace.onDidGrantWorkspaceTrust(() => server.restartIfWanted()),
    context.secrets.onDidChange(() => server.restartIfWanted()),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("workdoc.server")) await server.restartIfWanted();
      else if (change.affectsConfiguration("workdoc.agent")) await server.sendSettings();
    }),
  );
  workspace.textDocuments.forEach(startFor);
  if (workspace.workspaceFolders?.length) void server.startIfInstalled();
}

export async function deactivate(): Promise<void> {
  await current?.stop();
}
