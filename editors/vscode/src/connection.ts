/** Connects the user's coding agents, through `workdoc init --user`. Nothing is written into a project. */

import { existsSync } from "node:fs";
import * as path from "node:path";
import { commands, Disposable, type ExtensionContext, type LogOutputChannel, window } from "vscode";
import { DOWNLOADS, type Locator } from "./locator";
import { showFailure } from "./messages";
import { LINK } from "./programs";
import type { Server } from "./server";

const WAS_OFFERED = "wasConnectionOffered";
const CONNECT = "Connect";
const SHOW_CHANGES = "Show What Changed";
const TERMS =
  "This adds workdoc's skill and hooks to your own settings of Claude Code, Codex and Copilot CLI, for all " +
  "projects. Saving a plan then wakes the agent that wrote it, which costs what a message to it costs.";

export class Connection implements Disposable {
  private readonly listeners: Disposable;

  constructor(
    private readonly context: ExtensionContext,
    private readonly locator: Locator,
    private readonly server: Server,
    private readonly log: LogOutputChannel,
  ) {
    this.listeners = Disposable.from(
      locator.onInstalled(() => void this.offerOnce()),
      window.onDidChangeWindowState(() => this.show()), // Another window, or a terminal, may have changed it.
    );
    context.environmentVariableCollection.description = "Puts `workdoc` on PATH, for you and your coding agent.";
    this.show();
  }

  async connect(): Promise<void> {
    try {
      const installing = (await this.locator.find())
        ? ""
        : `\n\nFirst, workdoc is installed in this extension's storage. ${DOWNLOADS}`;
      const options = { modal: true, detail: TERMS + installing };
      if (!(await window.showInformationMessage("Connect your coding agent?", options, CONNECT))) return;
      await this.context.globalState.update(WAS_OFFERED, true);
      if (!(await this.locator.install())) return;
      await this.server.ensureRunning();
      await this.locator.run("init", "--user");
      void this.report(
        "Your coding agent is connected. Start it anew, and ask it for a workdoc. Codex first asks you to trust the hooks.",
      );
    } catch (error) {
      void showFailure("Your coding agent was not connected.", error, this.log);
    }
  }

  async disconnect(): Promise<void> {
    try {
      if (!(await this.locator.find()) && !(await this.locator.offerInstall())) return;
      await this.locator.run("init", "--user", "--remove");
      void this.report("Your coding agent is disconnected. A project's own hooks, and a plug-in, are left as they are.");
    } catch (error) {
      void showFailure("Your coding agent was not disconnected.", error, this.log);
    }
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async offerOnce(): Promise<void> {
    if (existsSync(LINK) || this.context.globalState.get(WAS_OFFERED)) return;
    await this.context.globalState.update(WAS_OFFERED, true);
    const text = "workdoc is installed. Your coding agent can write plans with it, and wake when you save one.";
    if (await window.showInformationMessage(text, "Connect Your Coding Agent")) await this.connect();
  }

  private async report(text: string): Promise<void> {
    this.show();
    if (await window.showInformationMessage(text, SHOW_CHANGES)) this.log.show();
  }

  private show(): void {
    const isConnected = existsSync(LINK);
    const terminals = this.context.environmentVariableCollection;
    void commands.executeCommand("setContext", "workdoc.isConnected", isConnected);
    if (isConnected) terminals.append("PATH", path.delimiter + path.dirname(LINK));
    else terminals.delete("PATH");
  }
}
