/** What a verdict needs first: an approval shows the terms, and the others ask for a reason. */

import { Uri, window } from "vscode";
import type { Terms, WhyRequest } from "./protocol";
import type { Server } from "./server";

const QUESTIONS = {
  changes: { title: "Request changes", prompt: "What should change?" },
  reject: { title: "Reject the plan", prompt: "Why?" },
  close: { title: "Accept the work anyway", prompt: "Why accept it?" },
};

export async function askWhy(server: Server, { uri, action, waives, why: value }: WhyRequest): Promise<void> {
  if (waives) {
    const question = `${value ? "The work has changed meanwhile. " : ""}Accepting the work would waive this:`;
    const detail = waives.map((each) => `• ${each}`).join("\n");
    if (!(await window.showWarningMessage(question, { modal: true, detail }, "Accept Anyway…"))) return;
  }
  const validateInput = (text: string) => (text.trim() ? undefined : "Say why, for whoever reads the plan next.");
  const why = await window.showInputBox({ ...QUESTIONS[action], value, ignoreFocusOut: true, validateInput });
  if (why !== undefined) await server.execute("workdoc.act", Uri.parse(uri), { action, why: why.trim() });
}

export async function showTerms(server: Server, { uri, version, text, why }: Terms): Promise<void> {
  const detail = text.replace(/^ +/gm, (margin) => "\u00a0".repeat(2 * margin.length)); // A dialog drops plain spaces.
  if (await window.showInformationMessage("Approve this plan?", { modal: true, detail }, "Approve"))
    await server.execute("workdoc.act", Uri.parse(uri), { action: "approve", version, why });
}
