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
  const why = await window.showInputBox({ ...QUESTIONS[action], value, ignoreFocusOut: true, validateInput: requireReason });
  if (why !== undefined) await server.execute("workdoc.act", Uri.parse(uri), { action, why: why.trim() });
}

/** The box opens at once. While the server worked out whether to ask, the reason's first words would fall into the plan. */
export async function giveReason(server: Server, uri: Uri, action: "changes" | "reject", value = ""): Promise<void> {
  const placeHolder = action === "changes" ? "Leave this empty if your comments say it" : "";
  const validateInput = action === "reject" ? requireReason : undefined;
  const why = (await window.showInputBox({ ...QUESTIONS[action], value, placeHolder, ignoreFocusOut: true, validateInput }))?.trim();
  if (why === undefined) return;
  const { ok } = await server.execute("workdoc.act", uri, { action, why });
  if (!ok && why) await giveReason(server, uri, action, why);
}

function requireReason(text: string): string | undefined {
  return text.trim() ? undefined : "Say why, for whoever reads the plan next.";
}

export async function showTerms(server: Server, { uri, version, text, why }: Terms): Promise<void> {
  const detail = text.replace(/^ +/gm, (margin) => "\u00a0".repeat(2 * margin.length)); // A dialog drops plain spaces.
  if (await window.showInformationMessage("Approve this plan?", { modal: true, detail }, "Approve"))
    await server.execute("workdoc.act", Uri.parse(uri), { action: "approve", version, why });
}
