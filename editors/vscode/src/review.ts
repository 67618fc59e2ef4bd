/** The review: a plan as a page. The server renders it, and every action on it is one of the server's commands. */

import { randomUUID } from "node:crypto";
import { commands, Disposable, type TextDocument, Uri, ViewColumn, type WebviewPanel, window, workspace } from "vscode";
import type { Drafts } from "./drafts";
import { type Draft, isUndoable, type Request, type Update, type Wanted, type WorkWanted } from "./page/messages";
import type { PlanStates } from "./planStates";
import { Queue } from "./queue";
import { ReviewEdits } from "./reviewEdits";
import { ReviewFiles } from "./reviewFiles";
import { focusWhenDrawn, ReviewFocus } from "./reviewFocus";
import { ReviewWork } from "./reviewWork";
import type { Server } from "./server";
import { openDiff, type Sides } from "./workDiffs";

const VIEW_TYPE = "workdoc.review";
const ALLOWED = ["act", "comment", "commentOnWork", "agentPass", "cancelPass"] as const;
// Whether evidence is out of date depends on files that nothing tells us about.
const REFRESH_MS = 4000;

export async function openReview(uri: Uri): Promise<void> {
  const editor = window.activeTextEditor;
  const preserveFocus = editor?.document.uri.toString() === uri.toString();
  const version = editor?.document.version ?? 0;
  await commands.executeCommand("vscode.openWith", uri, VIEW_TYPE, { viewColumn: ViewColumn.Beside, preview: false, preserveFocus });
  if (preserveFocus) focusWhenDrawn(editor, version);
}

/** In the tab that has the focus. */
export async function switchTo(view: "review" | "source"): Promise<void> {
  await commands.executeCommand("reopenActiveEditorWith", view === "review" ? VIEW_TYPE : "default");
}

export function reviewEditor(extension: Uri, server: Server, states: PlanStates, drafts: Drafts): Disposable {
  const resolveCustomTextEditor = (document: TextDocument, panel: WebviewPanel) => {
    const review = new Review(document, panel, server, drafts, states);
    panel.onDidDispose(() => review.dispose());
    panel.webview.options = {
      enableScripts: true,
      localResourceRoots: ["dist", "media"].map((name) => Uri.joinPath(extension, name)),
    };
    panel.webview.html = shell(panel, extension);
    void server.startOnce();
  };
  const webviewOptions = { enableFindWidget: true, retainContextWhenHidden: true };
  return window.registerCustomEditorProvider(VIEW_TYPE, { resolveCustomTextEditor }, { webviewOptions });
}

class Review {
  private readonly listeners: Disposable;
  private readonly edits: ReviewEdits;
  private readonly files: ReviewFiles;
  private readonly focus: ReviewFocus;
  private readonly actions = new Queue();
  private readonly work: ReviewWork;
  private isRendering = false;
  private isOutdated = false;

  constructor(
    private readonly document: TextDocument,
    private readonly panel: WebviewPanel,
    private readonly server: Server,
    private readonly drafts: Drafts,
    states: PlanStates,
  ) {
    this.edits = ReviewEdits.of(document);
    this.files = new ReviewFiles(document, server);
    this.focus = new ReviewFocus(document, panel);
    this.work = new ReviewWork(document, server, (work) => this.post({ work }));
    const timer = setInterval(() => void this.refresh(), REFRESH_MS);
    this.listeners = Disposable.from(
      this.focus,
      states.onChange(() => this.refresh()),
      panel.onDidChangeViewState(() => this.refresh()),
      panel.webview.onDidReceiveMessage((request: Request) => this.serve(request)),
      workspace.onDidChangeTextDocument((change) => change.document === document && this.tellIfUnsaved()),
      workspace.onDidSaveTextDocument((saved) => saved === document && this.tellIfUnsaved()),
      new Disposable(() => clearInterval(timer)),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** One rendering at a time, and then one more if the plan changed meanwhile. */
  private async refresh(): Promise<void> {
    this.isOutdated = true;
    if (this.isRendering) return;
    this.isRendering = true;
    try {
      while (this.isOutdated && this.panel.visible) {
        this.isOutdated = false;
        this.tellIfUnsaved();
        void this.work.refreshIfRested();
        this.post({ page: await this.server.execute("workdoc.page", this.document.uri, { git: workspace.isTrusted }) });
      }
    } catch {
      // The server is not running, which it says itself, or the panel has closed.
    } finally {
      this.isRendering = false;
    }
  }

  private async serve({ id, command, values }: Request): Promise<void> {
    if (command === "keep") return this.drafts.keep(this.document.uri, values as Record<string, Draft>);
    if (command === "open") return this.files.open((values as { target: string }).target, this.panel.viewColumn);
    if (command === "find") return this.find(values as Wanted);
    if (command === "show") this.post({ drafts: this.drafts.of(this.document.uri) });
    if (command === "work") return this.work.want(values as WorkWanted);
    if (command === "drawn") this.focus.onDrawn();
    if (command === "unsent") void window.showWarningMessage("These words are not sent. Use one of their buttons, or clear them.");
    if (command === "missed") void window.showWarningMessage("Not done: that has just changed or moved; read it again.");
    const isDone = await this.perform(command, values).catch(() => false);
    this.post({ answered: { id, isDone } });
    await Promise.all([isDone && this.work.refresh(), this.refresh()]);
  }

  private async find(wanted: Wanted): Promise<void> {
    try {
      this.post({ files: await this.files.find(wanted) });
    } catch {
      // As for a rendering. The page asks again.
    }
  }

  /** Edits take turns, since each is worked out from the text that the one before it leaves. */
  private async perform(command: string, values: { action?: string }): Promise<boolean> {
    if (command === "save") return this.document.save();
    if (command === "openDiff") await openDiff(this.server, this.document.uri, values as Sides, this.panel.viewColumn);
    if (command === "undo" || command === "redo") return this.actions.add(() => this.edits.retrace(command));
    const name = ALLOWED.find((allowed) => allowed === command);
    if (!name) return false;
    const run = async () => {
      const reveal = values.action === "close"; // The editor then asks why, and says what would be waived.
      const result = await this.server.execute(`workdoc.${name}`, this.document.uri, { ...values, reveal });
      const { ok = Boolean(result), needsWhy } = (result ?? {}) as { ok?: boolean; needsWhy?: boolean };
      if (needsWhy && !reveal) void window.showWarningMessage("Say why, so that the agent knows what to do.");
      return ok;
    };
    if (isUndoable(name, values)) return this.actions.add(() => this.edits.record(run));
    // What may last for minutes starts in its turn, but holds up nothing.
    await this.actions.add(() => Promise.resolve());
    return run();
  }

  private tellIfUnsaved(): void {
    this.post({ isUnsaved: this.document.isDirty });
  }

  private post(update: Update): void {
    void this.panel.webview.postMessage(update);
  }
}

function shell({ webview }: WebviewPanel, extension: Uri): string {
  const nonce = randomUUID();
  const resource = (name: string) => webview.asWebviewUri(Uri.joinPath(extension, name)).toString();
  const policy = `default-src 'none'; img-src data:; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; form-action 'none'; base-uri 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" nonce="${nonce}" href="${resource("media/review.css")}">
<link rel="stylesheet" nonce="${nonce}" href="${resource("media/work.css")}">
</head>
<body>
<main id="plan"></main>
<p id="absent">Waiting for the workdoc server. If this stays, the file is no plan.</p>
<button id="remark" type="button" class="primary" tabindex="-1" hidden>Comment</button>
<aside id="tools">
<form id="composer" class="words" hidden>
<div id="about"></div>
<div id="reworded" role="alert" hidden><strong>The text changed while you were writing.</strong> <del id="was"></del> <button id="reread" type="button">Use for the new text</button></div>
<textarea rows="2" name="text" data-draft="comment" placeholder="Your comment" aria-label="Your comment"></textarea>
<button type="submit" class="primary">Comment</button><button type="reset">Cancel</button>
</form>
<div id="bar"></div>
<div id="foot"><div id="unsaved" role="status" hidden>What you see is not saved. <button type="button" class="quiet" data-command="save">Save</button></div>
<div id="keys"><kbd>J</kbd> <kbd>K</kbd> block · <kbd>C</kbd> comment · <kbd>N</kbd> <kbd>P</kbd> change · <kbd>O</kbd> open question · <kbd>V</kbd> verdict</div></div>
</aside>
<template id="held"><form class="words held">
<div class="why" role="alert"></div>
<textarea rows="1" name="text" aria-label="Your words, which are not sent"></textarea>
<button type="button" class="primary" data-held="use">Use for this question</button><button type="button" data-held="comment">Send as a comment</button><button type="button" data-held="discard">Discard</button>
</form></template>
<script nonce="${nonce}" src="${resource("dist/page.js")}"></script>
</body>
</html>`;
}
