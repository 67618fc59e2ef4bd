/** Comments on the work, as VS Code's own threads. They live in the plan, and the server says where each now stands. */

import {
  commands,
  type Comment,
  CommentMode,
  type CommentReply,
  comments,
  type CommentThread,
  CommentThreadCollapsibleState,
  CommentThreadState,
  Disposable,
  Range,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import type { PlanStates } from "./planStates";
import type { CodeComment, FileComments } from "./protocol";
import { Queue } from "./queue";
import type { Server } from "./server";
import { fileOf, VERSION_SCHEME } from "./workDiffs";

const PAUSE_MS = 300;
const LABELS = { open: "Needs you", answered: "With the agent", settled: "Settled" };

export class WorkComments implements Disposable {
  private readonly controller = comments.createCommentController("workdoc", "Workdoc");
  /** Each file that a plan's work has changed, with its threads by their refs. */
  private readonly reviewed = new Map<string, Map<string, CommentThread>>();
  /** A thread may be sent after its file has left the work, as when the agent restores it. */
  private readonly lastReviewed = new Map<string, FileComments>();
  private readonly shown = new WeakMap<CommentThread, CodeComment>();
  /** Words that did not reach the plan. VS Code has emptied their box by then. */
  private readonly unsent = new WeakMap<CommentThread, string>();
  private readonly turns = new Queue();
  private readonly listeners: Disposable;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly server: Server,
    private readonly states: PlanStates,
  ) {
    this.controller.options = { prompt: "Reply", placeHolder: "Your comment goes into the plan, and to the agent" };
    this.listeners = Disposable.from(
      server.onPlansChanged(() => this.refreshSoon()),
      window.onDidChangeVisibleTextEditors(() => this.refreshSoon()),
      workspace.onDidChangeTextDocument(({ document }) => document.isDirty || this.refreshIfReviewed(document)),
      workspace.onDidCloseTextDocument((document) => this.show(document, null)),
      commands.registerCommand("workdoc.editor.sendComment", (reply: CommentReply) => this.send(reply, false)),
      commands.registerCommand("workdoc.editor.closeComment", (reply: CommentReply) => this.send(reply, true)),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
    this.controller.dispose();
  }

  private refreshIfReviewed({ uri }: TextDocument): void {
    if (this.reviewed.has(uri.toString())) this.refreshSoon();
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const { document } of window.visibleTextEditors) void this.refresh(document);
    }, PAUSE_MS);
  }

  private async refresh(document: TextDocument): Promise<void> {
    if (!["file", VERSION_SCHEME].includes(document.uri.scheme) || this.states.of(document)) return;
    const ask = async () => {
      const content = document.isDirty || document.uri.scheme !== "file" ? document.getText() : undefined;
      const found = await this.server.execute("workdoc.workComments", fileOf(document.uri), { content });
      if (!document.isClosed) this.show(document, found);
    };
    await this.turns.add(ask).catch(() => undefined); // The server is not running, which it says itself.
  }

  private show(document: TextDocument, found: FileComments | null): void {
    const key = document.uri.toString();
    const [earlier, threads] = [this.reviewed.get(key), new Map<string, CommentThread>()];
    // An earlier version shows only the threads whose lines it has.
    const here = found?.comments.filter(({ line }) => line !== null || document.uri.scheme === "file") ?? [];
    for (const comment of here) {
      const line = Math.min(comment.line ?? comment.was.line, document.lineCount) - 1;
      const range = new Range(line, 0, line, 0);
      // VS Code takes a thread that starts empty for a new one, and moves the focus to its box.
      const thread =
        earlier?.get(comment.ref) ?? this.controller.createCommentThread(document.uri, range, saidIn(comment));
      threads.set(comment.ref, Object.assign(thread, { range }));
      if (JSON.stringify(this.shown.get(thread)) !== JSON.stringify(comment)) this.fill(thread, comment);
    }
    for (const [ref, thread] of earlier ?? []) if (!threads.has(ref)) thread.dispose();
    if (found) this.lastReviewed.set(key, found);
    if (found) this.reviewed.set(key, threads);
    else this.reviewed.delete(key);
    if (Boolean(found) !== Boolean(earlier)) this.offerLines();
  }

  /** VS Code asks after every edit, so the answer is one that we have. A new provider makes it ask again. */
  private offerLines(): void {
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) =>
        this.reviewed.has(uri.toString()) ? [new Range(0, 0, lineCount - 1, 0)] : [],
    };
  }

  private fill(thread: CommentThread, comment: CodeComment | undefined): void {
    const unsent = this.unsent.get(thread);
    const said = comment ? saidIn(comment) : [];
    thread.comments = unsent ? [...said, message("You", unsent, "Not sent. Send again")] : said;
    if (!comment) return;
    const { state, line, was } = comment;
    if (state !== "settled") thread.collapsibleState = CommentThreadCollapsibleState.Expanded;
    thread.state = state === "settled" ? CommentThreadState.Resolved : CommentThreadState.Unresolved;
    thread.label = LABELS[state] + (line === null ? `. Its line is gone: ${was.text}` : "");
    thread.contextValue = state === "settled" ? "settled" : "unsettled";
    this.shown.set(thread, comment);
  }

  private async send({ thread, text: typed }: CommentReply, close: boolean): Promise<void> {
    const text = [this.unsent.get(thread), typed.trim()].filter(Boolean).join("\n");
    const [file, comment] = [this.lastReviewed.get(thread.uri.toString()), this.shown.get(thread)];
    if (!text && !close) return;
    const document = await workspace.openTextDocument(thread.uri);
    const line = (thread.range?.end.line ?? 0) + 1;
    const about = comment ? { ref: comment.ref, close } : { path: file?.path, line, content: document.getText() };
    const sending = file && this.server.execute("workdoc.commentOnWork", Uri.parse(file.plan), { ...about, text });
    const isSent = (await sending?.catch(() => undefined))?.ok;
    this.unsent.set(thread, isSent ? "" : text);
    if (isSent && !comment) thread.dispose();
    else this.fill(thread, comment);
    await this.refresh(document);
  }
}

function saidIn({ said }: CodeComment): Comment[] {
  return said.map(({ byAgent, text }) => message(byAgent ? "Agent" : "You", text));
}

/** A body that is a string is shown as plain text. */
function message(name: string, body: string, label?: string): Comment {
  return { author: { name }, body, label, mode: CommentMode.Preview };
}
