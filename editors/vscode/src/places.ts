/** Where a plan's unsettled threads are now: as the server last said, moved along by each edit since. */

import {
  Disposable,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextDocumentContentChangeEvent,
  workspace,
} from "vscode";
import type { Ledger } from "./ledger";
import type { PlanStates } from "./planStates";
import type { Place, Spot } from "./protocol";

const MOST_WAIT_MS = 30_000;

export class Places implements Disposable {
  /** The edits since the one that the server's last word on each document covers, that one included. */
  private readonly edits = new WeakMap<TextDocument, { version: number; event: TextDocumentChangeEvent; hasStrays: boolean }[]>();
  /** By name, the threads that have been acted on, each with the version that has the result once that is known. */
  private readonly taken = new WeakMap<TextDocument, Map<string, number>>();
  /** By the undo that brought it back, a thread of which the server has yet to tell. */
  private readonly reopened = new WeakMap<TextDocumentChangeEvent, Place>();
  private readonly listener: Disposable;

  constructor(
    private readonly states: PlanStates,
    private readonly ledger: Ledger,
  ) {
    this.listener = workspace.onDidChangeTextDocument((event) => {
      const { document } = event;
      const known = states.of(document)?.version ?? document.version - 200;
      const kept = this.edits.get(document)?.filter(({ version }) => version >= known) ?? [];
      const edit = { version: document.version, event, hasStrays: ledger.astray(document).length > 0 };
      if (document.languageId === "markdown") this.edits.set(document, [...kept, edit]);
    });
  }

  /** Undefined where only the server can tell, as just after another program has rewritten a fork. */
  now(document: TextDocument): Place[] | undefined {
    const state = this.states.of(document);
    if (!state) return undefined;
    const taken = this.taken.get(document);
    let places: (Place | undefined)[] = state.places.filter(({ asked }) => (taken?.get(asked) ?? 0) <= state.version);
    const edits = this.edits.get(document) ?? [];
    // It may have taken words that were astray for an answer.
    const doubted = edits.some(({ version, hasStrays }) => version === state.version && hasStrays);
    for (const { version, event } of edits) {
      if (version <= state.version) continue;
      const back = this.reopened.get(event);
      if (back) places = places.filter((place) => place?.asked !== back.asked);
      for (const change of event.contentChanges)
        places = places.map((place) => (!place || (doubted && mayEmpty(place, change)) ? undefined : moved(place, change, this.ledger.isEarly(event))));
      if (back && (taken?.get(back.asked) ?? 0) <= version) places.push(back);
    }
    return places.every((place) => place !== undefined) ? places : undefined;
  }

  async soon(document: TextDocument): Promise<Place[]> {
    const deadline = Date.now() + MOST_WAIT_MS;
    while (!this.now(document) && (await this.states.isPlan(document)) && Date.now() < deadline)
      await new Promise((resolve) => setTimeout(resolve, 20));
    return this.now(document) ?? [];
  }

  /** The thread is passed over from now on, unless the action is refused. */
  async take(document: TextDocument, { asked }: Spot, action: Promise<boolean>): Promise<void> {
    const taken = this.taken.get(document) ?? new Map<string, number>();
    this.taken.set(document, taken.set(asked, Infinity));
    if (await action.catch(() => false)) taken.set(asked, document.version);
    else taken.delete(asked);
  }

  /** The last change has unsettled this thread again. */
  putBack(document: TextDocument, place: Place): void {
    const last = this.edits.get(document)?.at(-1);
    if (last) this.reopened.set(last.event, place);
  }

  dispose(): void {
    this.listener.dispose();
  }
}

function mayEmpty({ isOpen, lines }: Place, { range }: TextDocumentContentChangeEvent): boolean {
  return !isOpen && !range.isEmpty && range.start.line <= lines[1] && lines[0] <= range.end.line;
}

/** Undefined if more than typing has happened in it. Early typing is meant for another place, and answers nothing. */
function moved(place: Place, { range, text }: TextDocumentContentChangeEvent, isEarly: boolean): Place | undefined {
  const added = text.split("\n").length - 1;
  const by = added - (range.end.line - range.start.line);
  const isWholeLines = range.end.character === 0 && (text.endsWith("\n") || (!text && range.start.character === 0));
  const shifted = (line: number) => (range.end.line < line || (range.end.line === line && isWholeLines) ? line + by : line);
  const [first, last] = place.lines;
  const [{ line, character }, typed] = [place.cursor, place.typed ?? 0];
  const isInside = range.start.line <= last && !(range.end.line < first || (range.end.line === first && isWholeLines));
  if (isInside && ((added > 0 && text.trim()) || range.end.line - range.start.line > 1)) return undefined;
  const isAnswered = !isEarly && range.start.line === line && Boolean(text.trim()) && added === 0;
  const isBeforeCursor = range.isSingleLine && range.start.line === line && added === 0 && range.end.character <= character + typed;
  const grown = !isEarly && isBeforeCursor ? text.length - (range.end.character - range.start.character) : 0;
  return {
    ...place,
    lines: [shifted(first), isInside ? last + by : shifted(last)],
    cursor: { line: range.start.line === line && !text.trim() ? line : shifted(line), character },
    typed: typed + grown,
    isOpen: place.isOpen && !isAnswered,
  };
}
