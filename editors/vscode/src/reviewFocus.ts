/** A review takes the keyboard only once it is drawn, and never from someone who has typed on. Until then it loses keys. */

import { commands, type Disposable, EventEmitter, type TextDocument, type TextEditor, type WebviewPanel, window } from "vscode";

const asked = new EventEmitter<void>();
/** The editor from which a review was last opened, as it was then. */
let opener: { editor: TextEditor; version: number } | undefined;

export function focusWhenDrawn(editor: TextEditor, version: number): void {
  opener = { editor, version };
  asked.fire();
}

export class ReviewFocus implements Disposable {
  private isDrawn = false;
  private readonly listener = asked.event(() => void this.takeIfAsked());

  constructor(
    private readonly document: TextDocument,
    private readonly panel: WebviewPanel,
  ) {}

  onDrawn(): void {
    this.isDrawn = true;
    void this.takeIfAsked();
  }

  dispose(): void {
    this.listener.dispose();
  }

  private async takeIfAsked(): Promise<void> {
    if (!this.isDrawn || opener?.editor.document !== this.document) return;
    const { editor, version } = opener;
    opener = undefined;
    await commands.executeCommand("noop"); // Once VS Code has answered, it has reported every key before that.
    if (window.activeTextEditor === editor && this.document.version === version) this.panel.reveal(this.panel.viewColumn);
  }
}
