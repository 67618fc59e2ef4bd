/** Notifications, whose text may come from a plan or a model. */

import { type LogOutputChannel, window } from "vscode";
import { MessageType, type MessageActionItem, type ShowMessageRequestParams } from "vscode-languageclient/node";
import { withoutLinks } from "./text";

export async function showMessage(params: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  const text = withoutLinks(params.message);
  const actions = params.actions ?? [];
  if (params.type === MessageType.Error) return (await window.showErrorMessage(text, ...actions)) ?? null;
  if (params.type === MessageType.Warning) return (await window.showWarningMessage(text, ...actions)) ?? null;
  return (await window.showInformationMessage(text, ...actions)) ?? null;
}

export async function showFailure(what: string, error: unknown, log: LogOutputChannel): Promise<void> {
  const message = `${what} ${error instanceof Error ? error.message : String(error)}`;
  log.error(message);
  if (await showMessage({ type: MessageType.Error, message, actions: [{ title: "Show Log" }] })) log.show();
}

/** For what is too slight for a notification. */
export function hint(text: string): void {
  window.setStatusBarMessage(text, 8000);
}
