/** Asks for a task, and opens the workdoc that the server drafts for it. */

import { Uri, window, workspace, type WorkspaceFolder } from "vscode";
import type { Server } from "./server";

/** The last task, for as long as no plan has come of it. */
let undrafted = "";

export async function newPlan(server: Server): Promise<void> {
  if (!workspace.workspaceFolders?.length) {
    void window.showWarningMessage("Open a folder first: a new workdoc is written into a project.");
    return;
  }
  const folder = await chooseFolder(workspace.workspaceFolders);
  if (!folder || !(await server.ensureRunning())) return;
  const options = { title: "New workdoc", prompt: "What is the task?", value: undrafted, ignoreFocusOut: true };
  const task = await window.showInputBox(options);
  if (!task?.trim()) return;
  undrafted = task;
  const created = await server.execute("workdoc.newPlan", folder.uri, { task });
  if (!created) return;
  undrafted = "";
  await window.showTextDocument(Uri.parse(created.uri), { preview: false });
}

async function chooseFolder(folders: readonly WorkspaceFolder[]): Promise<WorkspaceFolder | undefined> {
  return folders.length === 1 ? folders[0] : window.showWorkspaceFolderPick();
}
