/** The plan card, in the Markdown preview. The server has escaped the plan's words. */

import { posix } from "node:path";
import { commands, Disposable, EventEmitter, type TextEditor, Uri, workspace } from "vscode";
import { hint } from "./messages";
import type { Server } from "./server";
import { withoutBareLinks } from "./text";

const SCHEME = "workdoc-card";

export class Card {
  private readonly texts = new Map<string, string>();
  private readonly changed = new EventEmitter<Uri>();
  private readonly provider = workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.changed.event,
    provideTextDocumentContent: (uri) => this.texts.get(uri.path) ?? "Run **Workdoc: Preview Plan Card** again.",
  });

  async show(server: Server, { document }: TextEditor): Promise<void> {
    const card = await server.execute("workdoc.card", document.uri);
    if (!card) {
      hint("This file is not a plan.");
      return;
    }
    const uri = Uri.from({ scheme: SCHEME, path: posix.join("/", `${document.uri.path} (card)`) });
    this.texts.set(uri.path, withoutBareLinks(card.markdown));
    this.changed.fire(uri);
    await commands.executeCommand("markdown.showPreviewToSide", uri);
  }

  dispose(): void {
    Disposable.from(this.provider, this.changed).dispose();
  }
}
