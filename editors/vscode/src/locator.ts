/** Finds the server: the setting, then PATH, then the extension's own copy, which it offers to install. */

import { commands, type ExtensionContext, type LogOutputChannel, ProgressLocation, window } from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { BundledServer } from "./bundledServer";
import { findProgram } from "./programs";
import { serverPath } from "./settings";

const INSTALL = "Install";
const SET_PATH = "Set Path";

export class Locator {
  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {}

  async find(subcommand: "serve" | "mcp"): Promise<Executable | undefined> {
    const setting = serverPath();
    const command = await findProgram(setting || "workdoc");
    if (command) return { command, args: [subcommand] };
    if (setting) {
      throw new Error(`workdoc.server.path is "${setting}", which is no program's absolute path or name on PATH.`);
    }
    return (await BundledServer.of(this.context)).installed(subcommand);
  }

  /** Whether the server was installed. */
  async offerInstall(): Promise<boolean> {
    const choice = await window.showInformationMessage(
      "The workdoc server is not installed. Install it in this extension's storage? That downloads its Python libraries.",
      INSTALL,
      SET_PATH,
    );
    if (choice === SET_PATH) await commands.executeCommand("workbench.action.openSettings", "workdoc.server.path");
    return choice === INSTALL && this.install();
  }

  private async install(): Promise<boolean> {
    const bundled = await BundledServer.of(this.context);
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
