/** The language client's configuration. */

import { CancellationTokenSource, commands, type LogOutputChannel, Uri, window, workspace } from "vscode";
import {
  type ApplyWorkspaceEditResult,
  type Executable,
  LanguageClient,
  RevealOutputChannelOn,
  ShowMessageNotification,
  ShowMessageRequest,
  TextDocumentEdit,
} from "vscode-languageclient/node";
import type { Drafts } from "./drafts";
import type { EarlyKeys } from "./earlyKeys";
import { editForServer } from "./editing";
import { baseOf } from "./lastRead";
import { showMessage, showNotice } from "./messages";
import { baseNotification, noticeNotification, savedEarlyNotification } from "./protocol";
import { beforeSave, wasTooEarly, withTrueReason } from "./saving";
import { forcedAgentSettings, serverSettings } from "./settings";

export const MARKDOWN = ["file", "untitled"].map((scheme) => ({ scheme, language: "markdown" }));

interface Pressed {
  uri?: string;
  fork?: number;
  /** Only a fork's lens has one. */
  question?: string;
  position?: { line: number };
  action?: string;
}

export function createClient(executable: Executable, log: LogOutputChannel, drafts: Drafts, keys: EarlyKeys): LanguageClient {
  const client: LanguageClient = new LanguageClient("workdoc", "workdoc", executable, {
    documentSelector: MARKDOWN,
    outputChannel: log,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    // The user's settings are not here: the server would fall back on these after one is unset.
    initializationOptions: {
      notifications: true,
      prompts: true,
      places: true,
      terms: true,
      git: workspace.isTrusted,
      agent: forcedAgentSettings(),
    },
    middleware: {
      sendRequest: (type, params, token, next) =>
        drafts.holdsBack(params) ? Promise.resolve({ ok: false } as never) : next(type, withUnsaved(params), token),
      didOpen: async (document, next) => {
        await next(document);
        const base = await baseOf(document);
        if (base) await client.sendNotification(baseNotification, base);
      },
      willSave: (event, next) => next(withTrueReason(event)),
      willSaveWaitUntil: (event, next) => beforeSave(event, () => next(event)),
      didSave: (document, next) => {
        // Any other save counts at once, since later typing would keep its repeat from counting.
        if (wasTooEarly(document) && keys.hasWordsAstray(document))
          void client.sendNotification(savedEarlyNotification, { uri: document.uri.toString() });
        return next(document);
      },
      // The server's lenses and buttons that move the cursor.
      executeCommand: (command, values, next) => {
        const { uri, fork, question, position, action } = (values[0] ?? {}) as Pressed;
        if (command === "workdoc.nextInput") return commands.executeCommand("workdoc.editor.nextInput");
        if (uri && fork) return commands.executeCommand("workdoc.editor.goToFork", Uri.parse(uri), fork);
        const askServer = () => next(command, values) as unknown;
        const isInActive = uri && Uri.parse(uri).toString() === window.activeTextEditor?.document.uri.toString();
        if (isInActive && action === "changes") return commands.executeCommand("workdoc.editor.requestChanges");
        if (isInActive && action === "reject") return commands.executeCommand("workdoc.editor.reject");
        if (!isInActive || !question) return askServer();
        return commands.executeCommand("workdoc.editor.pressLens", question, position?.line, action, askServer);
      },
      workspace: {
        configuration: ({ items }) => items.map(serverSettings),
        handleApplyEdit: async (params, next) => {
          const edits = params.edit.documentChanges?.filter((each) => TextDocumentEdit.is(each)) ?? [];
          for (const { textDocument } of edits) await keys.wordsInPlace(Uri.parse(textDocument.uri).toString());
          return editForServer(edits, async () => (await next(params, new CancellationTokenSource().token)) as ApplyWorkspaceEditResult);
        },
      },
    },
  });
  client.onNotification(
    ShowMessageNotification.type,
    (params) => void showNotice({ ...params, buttons: [], detail: "" }, log),
  );
  client.onNotification(noticeNotification, (notice) => void showNotice(notice, log));
  client.onRequest(ShowMessageRequest.type, showMessage);
  return client;
}

/** A check runs on the files as they are on disk, so the server is told which have unsaved changes. */
function withUnsaved<P>(params: P): P {
  const [values] = (params as { arguments?: { action?: string }[] } | undefined)?.arguments ?? [];
  if (values?.action !== "verify") return params;
  const unsaved = workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.toString());
  return { ...params, arguments: [{ ...values, unsaved }] };
}
