/** The Anthropic key, kept in SecretStorage. */

import { type SecretStorage, window, workspace } from "vscode";
import { hint } from "./messages";

const NAME = "anthropicApiKey";

export async function setApiKey(secrets: SecretStorage): Promise<void> {
  const key = await window.showInputBox({
    title: "Anthropic API key",
    prompt: "Kept in VS Code's secret storage, and given only to the workdoc server.",
    password: true,
    ignoreFocusOut: true,
  });
  if (!key?.trim()) return;
  await secrets.store(NAME, key.trim());
  hint("The API key is stored.");
}

export async function clearApiKey(secrets: SecretStorage): Promise<void> {
  await secrets.delete(NAME);
  hint("The API key is forgotten.");
}

export async function serverEnvironment(secrets: SecretStorage): Promise<NodeJS.ProcessEnv> {
  const key = workspace.isTrusted ? await secrets.get(NAME) : undefined;
  return key ? { ...process.env, ANTHROPIC_API_KEY: key } : process.env;
}
