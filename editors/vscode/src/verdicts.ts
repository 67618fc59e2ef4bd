/** The verdicts that need a reason. */

import { Uri, window } from "vscode";
import type { WhyRequest } from "./protocol";
import type { Server } from "./server";

const QUESTIONS = {
  changes: { title: "Request changes", prompt: "What should change?" },
  reject: { title: "Reject the plan", prompt: "Why?" },
};

export async function askWhy(server: Server, { uri, action }: WhyRequest): Promise<void> {
  const validateInput = (text: string) => (text.trim() ? undefined : "Say why, so that the agent knows what to do.");
  const why = await window.showInputBox({ ...QUESTIONS[action], ignoreFocusOut: true, validateInput });
  if (why !== undefined) await server.execute("workdoc.act", Uri.parse(uri), { action, why: why.trim() });
}
