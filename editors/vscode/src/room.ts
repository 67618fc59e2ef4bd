/** Makes room for an answer as it is typed, in the same step of undo. Going to an Input writes nothing. */

import { Disposable, Position, type TextDocument, type TextDocumentChangeEvent, workspace } from "vscode";
import { editAsTyping } from "./editing";
import type { Ledger } from "./ledger";
import type { Places } from "./places";
import type { Spot } from "./protocol";
import { holdSaves } from "./saving";

const TRIES = 50;

export function makeRoom(places: Places, ledger: Ledger): Disposable {
  let making: { document: TextDocument; done: Promise<void> } | undefined;

  function onChange(event: TextDocumentChangeEvent): void {
    const { document, contentChanges: [change, ...more], reason } = event;
    const isTyping = change?.text.trim() && !change.text.includes("\n") && more.length === 0 && reason === undefined;
    if (!change || !isTyping || making || ledger.isEarly(event)) return;
    const at = change.range.start;
    const place = places.now(document)?.find(({ cursor }) => cursor.line === at.line && cursor.character === at.character);
    if (!place?.lacks || place.lacks === "place") return;
    making = { document, done: insertRoom(ledger, document, at, place.lacks).finally(() => (making = undefined)) };
  }

  return Disposable.from(
    workspace.onDidChangeTextDocument(onChange),
    holdSaves((document) => (making?.document === document ? making.done : undefined)),
  );
}

/** VS Code refuses an edit that more typing has overtaken, so it is tried again. */
export async function insertRoom(ledger: Ledger, document: TextDocument, typed: Position, lacks: Spot["lacks"]): Promise<void> {
  if (!lacks || lacks === "place") return;
  const below = new Position(typed.line + 1, 0);
  const spots = { space: [typed], line: [below], gap: [typed.with({ character: 0 }), below] }[lacks];
  const isText = ({ line, character }: Position) => line < document.lineCount && /^\S/.test(document.lineAt(line).text.slice(character));
  const isLacking = () => isText(typed) && spots.some(isText);
  const lines = document.lineCount;
  for (let tried = 0; tried < TRIES && document.lineCount === lines && isLacking(); tried++) {
    const [offsets, text] = [spots.filter(isText).map((at) => document.offsetAt(at)), lacks === "space" ? " " : "\n"];
    const cramped = document.getText();
    if (!(await editAsTyping(document, offsets.map((start) => ({ start, end: start, text }))))) continue;
    // If something has ended the typing's step by now, the room is a step of its own.
    ledger.detoursOf(document).note(cramped, { isPassed: true });
    return;
  }
}
