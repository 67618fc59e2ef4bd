/** Half-written words in a review, which outlast its tab and follow a plan that is renamed. */

import { type Disposable, type Memento, type Uri, workspace } from "vscode";

export class Drafts implements Disposable {
  private readonly renames = workspace.onDidRenameFiles(async ({ files }) => {
    for (const { oldUri, newUri } of files)
      await Promise.all([this.keep(newUri, this.of(oldUri)), this.keep(oldUri, {})]);
  });

  constructor(private readonly store: Memento) {}

  of(uri: Uri): Record<string, string> {
    return this.store.get(`drafts ${uri.toString()}`, {});
  }

  async keep(uri: Uri, drafts: object): Promise<void> {
    await this.store.update(`drafts ${uri.toString()}`, Object.values(drafts).some(Boolean) ? drafts : undefined);
  }

  dispose(): void {
    this.renames.dispose();
  }
}
