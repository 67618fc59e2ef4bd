/** Notifications, whose text may come from a plan or a model. */

import { commands, type Disposable, type LogOutputChannel, window } from "vscode";
import {
  type Command,
  MessageType,
  type MessageActionItem,
  type ShowMessageRequestParams,
} from "vscode-languageclient/node";
import type { Notice } from "./protocol";
import { withoutLinks } from "./text";

const SET_API_KEY: Command = { title: "Set API Key", command: "workdoc.editor.setApiKey" };

let shownHint: Disposable | undefined;

export async function showMessage(params: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  const text = withoutLinks(params.message);
  const actions = params.actions ?? [];
  if (params.type === MessageType.Error) return (await window.showErrorMessage(text, ...actions)) ?? null;
  if (params.type === MessageType.Warning) return (await window.showWarningMessage(text, ...actions)) ?? null;
  return (await window.showInformationMessage(text, ...actions)) ?? null;
}

/** A message with a button is shown whole, so every error gets one. */
export async function showNotice(notice: Notice, log: LogOutputChannel): Promise<void> {
  const { type, message, detail } = notice;
  const buttons = notice.needsApiKey ? [SET_API_KEY, ...notice.buttons] : notice.buttons;
  const isError = type === MessageType.Error;
  if (isError) log.error(detail ? `${message}\n${detail}` : message);
  const more = isError ? [{ title: detail ? "Show Output" : "Show Log" }] : [];
  const pressed = await showMessage({ type, message, actions: [...buttons.map(({ title }) => ({ title })), ...more] });
  const button = buttons.find(({ title }) => title === pressed?.title);
  if (button) await commands.executeCommand(button.command, ...((button.arguments ?? []) as unknown[]));
  else if (pressed) log.show();
}

export async function showFailure(what: string, error: unknown, log: LogOutputChannel): Promise<void> {
  const message = `${what} ${error instanceof Error ? error.message : String(error)}`;
  await showNotice({ type: MessageType.Error, message, buttons: [], detail: "" }, log);
}

/** The last resort for typed words, so that they can at least be copied. */
export function showStrayWords(words: string): void {
  void window.showWarningMessage(withoutLinks(`These words have not reached their place: ${words}`));
}

/** For what is too slight for a notification. */
export function hint(text: string): void {
  dropHint();
  shownHint = window.setStatusBarMessage(text, 8000);
}

export function dropHint(): void {
  shownHint?.dispose();
}
