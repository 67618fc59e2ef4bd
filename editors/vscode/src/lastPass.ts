/** What the last pass changed, as a diff. */

import { posix } from "node:path";
import { commands, Disposable, type TextEditor, Uri, workspace } from "vscode";
import { hint } from "./messages";
import type { Server } from "./server";

const SCHEME = "workdoc-pass";

export class LastPass {
  private readonly texts = new Map<string, string>();
  private serial = 0;
  private readonly listeners = Disposable.from(
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
    }),
    workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  async show(server: Server, { document }: TextEditor): Promise<void> {
    const pass = await server.execute("workdoc.lastPass", document.uri);
    if (!pass) {
      hint("No pass has changed this plan since it was opened.");
      return;
    }
    const name = posix.basename(document.uri.path);
    const sides = [pass.before, pass.after].map((text) => {
      const uri = Uri.from({ scheme: SCHEME, path: `/${name}`, query: String(++this.serial) });
      this.texts.set(uri.toString(), text);
      return uri;
    });
    await commands.executeCommand("vscode.diff", ...sides, `${name} (last pass)`);
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
