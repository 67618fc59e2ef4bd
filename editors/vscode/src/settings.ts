/** The user's settings. A workspace's values are never read. */

import { workspace } from "vscode";

const AGENT_KEYS = [
  "backend",
  "command",
  "onSave",
  "model",
  "effort",
  "maxTokens",
  "maxPromptTokens",
  "timeout",
  "passesPerHour",
];

/** Null where the user set nothing, so that their config.toml holds. */
function userValue(key: string): unknown {
  return workspace.getConfiguration("workdoc").inspect(key)?.globalValue ?? null;
}

export function serverPath(): string {
  const value = userValue("server.path");
  return typeof value === "string" ? value.trim() : "";
}

export function forcedAgentSettings(): object {
  return workspace.isTrusted ? {} : { backend: "rules" };
}

export function serverSettings(): object {
  const chosen = Object.fromEntries(AGENT_KEYS.map((key) => [key, userValue(`agent.${key}`)]));
  return { agent: { ...chosen, ...forcedAgentSettings() } };
}
