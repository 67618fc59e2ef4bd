/** Finds the server: the setting, then PATH, then the extension's own copy, which it offers to install. */

import { homedir } from "node:os";
import { commands, EventEmitter, type ExtensionContext, type LogOutputChannel, ProgressLocation, window } from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { BundledServer } from "./bundledServer";
import { showFailure } from "./messages";
import { findProgram, run } from "./programs";
import { serverPath } from "./settings";

export const DOWNLOADS = "That downloads its Python libraries, and Python itself if you have none.";
const INSTALL = "Install";
const SET_PATH = "Set Path";

export class Locator {
  private readonly installed = new EventEmitter<void>();
  readonly onInstalled = this.installed.event;
  private installing: Promise<boolean> | undefined;

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {}

  async find(...args: string[]): Promise<Executable | undefined> {
    const setting = serverPath();
    const command = await findProgram(setting || "workdoc");
    if (command) return { command, args };
    if (setting) {
      throw new Error(`workdoc.server.path is "${setting}", which is no program's absolute path or name on PATH.`);
    }
    return (await BundledServer.of(this.context)).installed(...args);
  }

  /** Runs a command of workdoc's, outside any project, with its output in the log. */
  async run(...args: string[]): Promise<void> {
    const found = await this.find(...args);
    if (!found) throw new Error("workdoc is not installed.");
    await run(found.command, found.args ?? [], { cwd: homedir(), onOutput: (text) => this.log.info(text.trimEnd()) });
  }

  /** Whether the server was installed. */
  async offerInstall(): Promise<boolean> {
    const choice = await window.showInformationMessage(
      `The workdoc server is not installed. Install it in this extension's storage? ${DOWNLOADS}`,
      INSTALL,
      SET_PATH,
    );
    if (choice === SET_PATH) await commands.executeCommand("workbench.action.openSettings", "workdoc.server.path");
    return choice === INSTALL && this.install();
  }

  /** Whether workdoc is there afterwards. An offer can be answered late, or while another is carried out. */
  async install(): Promise<boolean> {
    if (await this.find()) return true;
    return (this.installing ??= this.installOwnCopy().finally(() => (this.installing = undefined)));
  }

  private async installOwnCopy(): Promise<boolean> {
    const bundled = await BundledServer.of(this.context);
    if (!(await this.withProgress(bundled))) return false;
    try {
      await this.run("init", "--user", "--upgrade");
      await bundled.discardEarlier();
    } catch (error) {
      void showFailure("Your coding agent's skill and hooks were not upgraded.", error, this.log);
    }
    this.installed.fire();
    return true;
  }

  private async withProgress(bundled: BundledServer): Promise<boolean> {
    const options = { location: ProgressLocation.Notification, title: "Installing workdoc", cancellable: true };
    return window.withProgress(options, async (progress, token) => {
      const abort = new AbortController();
      token.onCancellationRequested(() => abort.abort());
      try {
        await bundled.install((message) => progress.report({ message }), {
          signal: abort.signal,
          onOutput: (text) => this.log.info(text.trimEnd()),
        });
        return true;
      } catch (error) {
        if (token.isCancellationRequested) return false;
        throw error;
      }
    });
  }
}
