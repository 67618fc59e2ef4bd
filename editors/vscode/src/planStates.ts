/** The last `workdoc/planState` of every open plan. */

import { commands, Disposable, EventEmitter, TabInputCustom, type TextDocument, Uri, window } from "vscode";
import type { PlanState } from "./protocol";
import type { Server } from "./server";

/** Of the text editor or the review that has the focus. */
export function activePlanUri(): Uri | undefined {
  const input = window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof TabInputCustom ? input.uri : window.activeTextEditor?.document.uri;
}

export class PlanStates {
  private readonly states = new Map<string, PlanState>();
  /** The side bar's plans. One that has just been opened has no state until the server has read it. */
  private listed = new Set<string>();
  /** The files that the server has read, and found to be no plans. */
  private readonly denied = new Set<string>();
  private readonly changed = new EventEmitter<void>();
  private readonly listeners: Disposable;
  /** A state changed, or which editors are in sight. */
  readonly onChange = this.changed.event;

  constructor(private readonly server: Server) {
    this.listeners = Disposable.from(
      server.onPlanState((state) => {
        const key = Uri.parse(state.uri).toString();
        if (state.isPlan) this.states.set(key, state);
        else this.states.delete(key);
        if (state.isPlan) this.denied.delete(key);
        else this.denied.add(key);
        this.changed.fire();
      }),
      server.onStopped(() => {
        this.states.clear();
        this.changed.fire();
      }),
      window.onDidChangeActiveTextEditor(() => this.changed.fire()),
      window.tabGroups.onDidChangeTabs(() => this.changed.fire()),
      window.tabGroups.onDidChangeTabGroups(() => this.changed.fire()),
      window.onDidChangeVisibleTextEditors(() => this.changed.fire()),
    );
  }

  of(document: TextDocument | undefined): PlanState | undefined {
    return document && this.states.get(document.uri.toString());
  }

  list(uris: Uri[]): void {
    this.listed = new Set(uris.map(String));
    // VS Code gives the path of a local file in the system's form, and that of a remote one as in its URI.
    void commands.executeCommand("setContext", "workdoc.paths", uris.flatMap(({ path, fsPath }) => [path, fsPath]));
  }

  /** Whether it has a state, or is about to. The keys go by the same signs, and so work while the server starts. */
  async isPlan(document: TextDocument): Promise<boolean> {
    const key = document.uri.toString();
    if (this.states.has(key) || this.listed.has(key)) return true;
    return key.endsWith(".workdoc.md") && !this.denied.has(key) && this.server.isRunning();
  }

  get active(): PlanState | undefined {
    return this.states.get(activePlanUri()?.toString() ?? "");
  }

  get running(): string[] {
    return [...this.states].filter(([, state]) => state.running).map(([uri]) => uri);
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
