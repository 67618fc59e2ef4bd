/** Lists the decisions behind the file and the line in the editor, or behind some words, and opens the one picked. */

import { ProgressLocation, type QuickPickItem, QuickPickItemKind, Range, Uri, window, workspace } from "vscode";
import type { Decision } from "./protocol";
import type { Server } from "./server";
import { withoutIcons, withoutLinks } from "./text";

type Item = QuickPickItem & { decision?: Decision };

export async function whyHere(server: Server): Promise<void> {
  const editor = window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") return searchDecisions(server);
  const { document, selection } = editor;
  const about = { line: selection.active.line, text: document.isDirty ? document.getText() : undefined };
  await show(server, document.uri, about, `Why ${workspace.asRelativePath(document.uri)}?`);
}

export async function searchDecisions(server: Server): Promise<void> {
  const here = window.activeTextEditor?.document.uri ?? Uri.parse("untitled:");
  const words = await window.showInputBox({ title: "Search decisions", prompt: "What was it about?" });
  if (words?.trim()) await show(server, here, { words }, `Decisions about “${words}”`);
}

async function show(server: Server, uri: Uri, about: object, title: string): Promise<void> {
  if (!(await server.ensureRunning())) return;
  const { decisions, remark } = await window.withProgress(
    { location: ProgressLocation.Window, title: "Reading the project's plans" },
    () => server.execute("workdoc.why", uri, about),
  );
  if (!decisions.length) {
    void window.showInformationMessage(withoutLinks(remark));
    return;
  }
  const options = { title, placeHolder: "Pick one to open its plan", matchOnDescription: true, matchOnDetail: true };
  const picked = (await window.showQuickPick(decisions.flatMap(itemsFor), options))?.decision;
  if (!picked) return;
  const selection = new Range(picked.line - 1, 0, picked.line - 1, 0);
  await window.showTextDocument(Uri.parse(picked.uri), { selection });
}

function itemsFor(decision: Decision, index: number, all: Decision[]): Item[] {
  const isAgents = decision.by === "the agent";
  const facts = [
    decision.superseded_by && `Superseded by ${decision.superseded_by}`,
    decision.title.length < 80 && !decision.decision.startsWith(decision.title) && decision.title,
    decision.words && `Said: “${decision.words}”`,
    decision.turned_down.length && `Turned down: ${decision.turned_down.join(" / ")}`,
  ];
  const who = [isAgents ? "the agent's, not confirmed" : decision.by, decision.date];
  const icon = decision.superseded_by ? "history" : isAgents ? "robot" : "check";
  const item = {
    label: `$(${icon}) ${withoutIcons(decision.decision)}`,
    description: withoutIcons(who.filter(Boolean).join(" · ")),
    detail: withoutIcons(facts.filter(Boolean).join(" · ")),
    decision,
  };
  if (all[index - 1]?.plan === decision.plan) return [item];
  const plan = [decision.madeLine && "This line", decision.plan_title || decision.plan];
  const label = [...plan, decision.approved === false && "not approved"].filter(Boolean).join(" · ");
  return [{ label: withoutIcons(label), kind: QuickPickItemKind.Separator }, item];
}
