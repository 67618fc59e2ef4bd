/** The verdicts that need a reason. */

import { type TextEditor, window } from "vscode";
import type { Server } from "./server";

const QUESTIONS = {
  changes: { title: "Request changes", prompt: "What should change?" },
  reject: { title: "Reject the plan", prompt: "Why?" },
};

export async function askWhy(server: Server, { document }: TextEditor, action: keyof typeof QUESTIONS): Promise<void> {
  const why = await window.showInputBox({ ...QUESTIONS[action], ignoreFocusOut: true });
  if (why !== undefined) await server.execute("workdoc.act", document.uri, { action, why: why.trim() });
}
