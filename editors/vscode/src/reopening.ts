/** Notices when Undo takes back an Accept or a Choose, and says where that thread is now. */

import { type Disposable, type TextDocument, type TextDocumentChangeEvent, TextDocumentChangeReason, workspace } from "vscode";
import { LONGEST_KEY } from "./ledger";
import { noteLines } from "./keepingPlace";
import type { Place } from "./protocol";

const MOST_KEPT = 20;

interface Settling {
  place: Place;
  findLine: (line: number) => number | undefined;
  isUnderWay: boolean;
  /** The texts on either side of the server's edit. */
  edit?: { before: string; after: string };
}

export class Reopenings implements Disposable {
  private readonly documents = new WeakMap<TextDocument, { text: string; settlings: Settling[] }>();
  private readonly listener = workspace.onDidChangeTextDocument((event) => this.follow(event));

  constructor(private readonly onReopened: (document: TextDocument, place: Place) => void) {}

  note(document: TextDocument, place: Place, action: Promise<boolean>): void {
    const settling: Settling = { place, findLine: noteLines(() => document.getText()), isUnderWay: true };
    const earlier = this.documents.get(document)?.settlings.slice(-MOST_KEPT) ?? [];
    this.documents.set(document, { text: document.getText(), settlings: [...earlier, settling] });
    void action
      .catch(() => false)
      .then((isDone) => {
        settling.isUnderWay = false;
        if (!isDone) delete settling.edit;
      });
  }

  dispose(): void {
    this.listener.dispose();
  }

  private follow({ document, contentChanges, reason }: TextDocumentChangeEvent): void {
    const known = this.documents.get(document);
    if (!known || contentChanges.length === 0) return;
    const [before, after] = [known.text, (known.text = document.getText())];
    if (reason === TextDocumentChangeReason.Undo) {
      const undone = known.settlings.findLast(({ edit }) => edit?.after === before && edit.before === after);
      const place = undone && placeNow(document, undone);
      if (place) this.onReopened(document, place);
    } else if (reason === undefined && contentChanges.some(({ text }) => text.trim().length > LONGEST_KEY)) {
      // The server settles them in order, and only its edit writes in the thread.
      const waiting = known.settlings.find(({ isUnderWay, edit }) => isUnderWay && !edit);
      const [first = -1, last = -1] = (waiting && placeNow(document, waiting)?.lines) ?? [];
      const isInThread = contentChanges.some(({ range, text }) => text.trim() && first <= range.end.line && range.start.line <= last + 1);
      if (waiting && isInThread) waiting.edit = { before, after };
    }
  }
}

function placeNow(document: TextDocument, { place, findLine }: Settling): Place | undefined {
  const [first, last] = place.lines;
  const found = findLine(first);
  if (found === undefined) return undefined;
  const line = Math.min(place.cursor.line + found - first, document.lineCount - 1);
  const character = place.isOpen ? place.cursor.character : document.lineAt(line).text.length;
  return { ...place, lines: [found, last + found - first], cursor: { line, character } };
}
