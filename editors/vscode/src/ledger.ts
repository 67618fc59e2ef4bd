/**
 * Books each change of the text to the key before it, in a `Turn`.
 *
 * Our keys, changes of the text and moves of the cursor reach us on one channel, in the order in which they happened.
 */

import {
  Disposable,
  Position,
  type Selection,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextEditor,
  window,
  workspace,
} from "vscode";
import { Detours } from "./detours";
import { editAsTyping, editorOf, noteUndone } from "./editing";
import type { Spot } from "./protocol";
import { offsetAfter, type Splice, spliced } from "./splices";
import { Typing } from "./typing";
import type { Box } from "./wordsBox";

export const LONGEST_KEY = 2;

/** Sends the cursor somewhere. The text may have moved by the time that it gets there. */
export type Aim = (editor: TextEditor, to: Position) => void;

export class Turn extends Typing {
  /** Without one, the words stay where they fell. */
  goal: { aim?: Aim; lacks?: Spot["lacks"]; toBox?: Box } | undefined;
  /** When its key arrived. */
  readonly pressedAt = Date.now();
  aims = 0;
  hasLanded = false;
  isOver = false;
  /** The texts in which its words were astray. */
  readonly strays: string[] = [];
  /** Those in which they have stood in their place. */
  readonly placed: string[] = [];

  constructor(
    readonly document: TextDocument,
    caret: number,
  ) {
    super(caret);
  }

  /** Whether typing that comes after its end is still for its box. */
  get takesMore(): boolean {
    return Boolean(this.goal?.toBox?.isInText && this.goal.toBox.isOpen());
  }
}

/** An edit of ours that is on its way, which is known by the text that it leaves. */
interface OwnEdit {
  turn: Turn;
  text: string;
  onMade?: () => void;
}

export class Ledger implements Disposable {
  /** Those that are not over, after the last that is. */
  turns: Turn[] = [];
  running: Turn | undefined;
  /** Whether an undo or a redo that is being reported is that of the running command. */
  isUndoing = false;
  /** The text that the last of those has left. */
  undoneTo: string | undefined;
  retraced = 0;
  /** Runs a turn to its end once more, for typing that has come after it. */
  resume: ((turn: Turn) => void) | undefined;
  private readonly detours = new WeakMap<TextDocument, Detours>();
  /** Each document's text before its next change. */
  private readonly texts = new WeakMap<TextDocument, string>();
  /** `editor.selection` takes a move of ours for made before it is. */
  private readonly selections = new WeakMap<TextEditor, Selection>();
  private readonly early = new WeakSet<TextDocumentChangeEvent>();
  private readonly own = new WeakSet<TextDocumentChangeEvent>();
  private readonly carets = new WeakMap<TextDocumentChangeEvent, Position>();
  /** The last version of each document in which words were astray. */
  private readonly lastAstray = new WeakMap<TextDocument, number>();
  private ownEdit: OwnEdit | undefined;
  private readonly listeners = Disposable.from(
    workspace.onDidChangeTextDocument((event) => this.follow(event)),
    window.onDidChangeTextEditorSelection(({ textEditor, selections: [first] }) => first && this.selections.set(textEditor, first)),
  );

  /** For a key that has just arrived. */
  open(document: TextDocument, cursor: Position | undefined): Turn {
    const turn = new Turn(document, cursor ? document.offsetAt(cursor) : 0);
    this.waiting(document).at(-1)?.leave(document.getText());
    this.detoursOf(document).endWord();
    this.turns.push(turn);
    this.texts.set(document, document.getText());
    return turn;
  }

  async edit(changes: Splice[], own: OwnEdit, undoStopAfter: boolean): Promise<void> {
    this.ownEdit = own;
    await editAsTyping(own.turn.document, changes, undoStopAfter);
    this.ownEdit = undefined;
  }

  /** Where the running command finds the cursor, or has sent it. */
  caretIn(document: TextDocument): Position | undefined {
    const turn = this.running;
    return turn?.document === document && !turn.isOver ? document.positionAt(turn.caret) : undefined;
  }

  /** Likewise, before the change that is being reported. */
  caretBefore(event: TextDocumentChangeEvent): Position | undefined {
    return this.carets.get(event);
  }

  /** Whether the change is typing that may yet be moved. */
  isEarly(event: TextDocumentChangeEvent): boolean {
    return this.early.has(event);
  }

  /** Whether the change was made by `edit`. */
  isOwn(event: TextDocumentChangeEvent): boolean {
    return this.own.has(event);
  }

  waiting(document: TextDocument): Turn[] {
    return this.turns.filter((turn) => turn.document === document && !turn.isOver);
  }

  detoursOf(document: TextDocument): Detours {
    const detours = this.detours.get(document) ?? new Detours(document);
    this.detours.set(document, detours);
    return detours;
  }

  astray(document: TextDocument): Splice[] {
    return this.waiting(document).flatMap(({ repairs }) => repairs);
  }

  wasAstraySince(document: TextDocument, version: number): boolean {
    return (this.lastAstray.get(document) ?? -1) >= version;
  }

  /** Without the typing that has yet to have its turn. */
  trueText(document: TextDocument): string {
    return spliced(document.getText(), this.astray(document));
  }

  /** The number that a line has in that text. */
  trueLineNumber(document: TextDocument, line: number): number {
    const start = offsetAfter(this.astray(document), document.offsetAt(new Position(line, 0)));
    return this.trueText(document).slice(0, start).split("\n").length - 1;
  }

  /** Notes that the next undo is for the words of the last turn, wherever they lie on VS Code's stack. */
  noteWordsOnTop(document: TextDocument): void {
    const last = this.turns.findLast((turn) => turn.document === document && turn.isOver);
    if (!last) return;
    const [text, detours] = [this.trueText(document), this.detoursOf(document)];
    const withoutWords = spliced(document.getText(), [...last.repairs, ...this.astray(document)]);
    if (withoutWords === text) return;
    for (const below of last.placed.splice(0).filter((each) => each !== text)) detours.note(below, { isPassed: true });
    detours.note(text, { withoutWords });
  }

  selectionIn(document: TextDocument): Selection | undefined {
    const editor = editorOf(document);
    return editor && (this.selections.get(editor) ?? editor.selection);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private follow(event: TextDocumentChangeEvent): void {
    const { document, contentChanges, reason } = event;
    const turns = this.turns.filter((turn) => turn.document === document);
    const [last, [change]] = [turns.at(-1), contentChanges];
    if (!change) return;
    if (reason !== undefined) this.detours.get(document)?.endWord();
    if (!last) {
      this.detours.get(document)?.dropRedos(!this.isAside(event));
      if (reason === undefined) this.detours.get(document)?.follow(event, this.isAside(event));
      return;
    }
    const [before, text] = [this.texts.get(document) ?? "", document.getText()];
    this.texts.set(document, text);
    const lines = this.caretIn(document) && before.slice(0, this.running?.caret).split("\n");
    if (lines) this.carets.set(event, new Position(lines.length - 1, lines.at(-1)?.length ?? 0));
    const own = this.ownEdit?.turn.document === document && this.ownEdit.text === text ? this.ownEdit : undefined;
    if (own) this.own.add(event);
    const isTyping = !own && this.isTyping(event, last);
    if (isTyping) {
      if (last.isOver && last.takesMore) {
        [last.isOver, last.words] = [false, ""];
        this.resume?.(last);
      }
      const selection = this.selectionIn(document);
      const isBackspace = !change.text && Boolean(selection?.isEmpty && selection.active.isEqual(change.range.end));
      if (!last.isOver && !last.hasLanded && !last.isContinuedBy(change)) last.followHome(change, before);
      last.record(change, before, this.astray(document), isBackspace);
      if (!last.isOver) this.early.add(event);
    }
    const [detours, isRetraced] = [this.detoursOf(document), reason !== undefined && this.isUndoing];
    if (isRetraced) {
      this.retraced++;
      noteUndone(document, before);
    }
    if (isRetraced || own) this.lift(document, before);
    for (const each of contentChanges) for (const turn of turns) turn.shift(each, isTyping && turn === last);
    if (isRetraced && this.running) this.running.repairs = structuredClone(detours.at((this.undoneTo = text)).repairs ?? []);
    if (own?.onMade) {
      this.ownEdit = undefined;
      own.onMade();
    }
    if (reason !== undefined) return;
    if (!own && !this.early.has(event)) detours.dropRedos(!this.isAside(event));
    detours.follow(event, !isTyping);
    if (this.trueText(document) !== text) {
      detours.note(text, { isPassed: isTyping, repairs: structuredClone(this.astray(document)) });
      last.strays.push(text);
      this.lastAstray.set(document, document.version);
    }
    if (!isTyping && !own && !this.isRoom(event)) this.noteWordsOnTop(document);
    const over = turns.findLast(({ isOver }) => isOver);
    if (over?.repairs.length) over.placed.push(this.trueText(document));
  }

  /** Before `shift`, for a change that takes the waiting turns' words out of `text`. Each turn writes its own again. */
  private lift(document: TextDocument, text: string): void {
    for (const turn of this.waiting(document)) {
      turn.close(text);
      turn.repairs = [];
      turn.strays.length = 0;
      if (turn.words) turn.goal ??= {};
    }
  }

  private isAside({ document, contentChanges }: TextDocumentChangeEvent): boolean {
    const selection = this.selectionIn(document);
    return contentChanges.every(({ range }) => !selection?.intersection(range));
  }

  private isRoom(event: TextDocumentChangeEvent): boolean {
    return this.isAside(event) && event.contentChanges.every(({ range, text }) => range.isEmpty && !text.trim());
  }

  /** Other writers change whole lines, or something that is not at the cursor. */
  private isTyping({ document, contentChanges: [change, ...more], reason }: TextDocumentChangeEvent, turn: Turn): boolean {
    const selection = this.selectionIn(document);
    if (!change || more.length > 0 || reason !== undefined || !selection?.intersection(change.range)) return false;
    if (!turn.isOver && turn.goal?.toBox?.isOpen() === false) return false; // The person has left the box.
    const { range, rangeOffset: at, rangeLength: removed, text } = change;
    if (turn.isContinuedBy(change) && range.isSingleLine && !text.includes("\n")) return true;
    if (turn.hasLanded && !turn.isOver && !turn.isContinuedBy(change) && at + removed !== turn.caret) return false;
    return text.trim().length <= LONGEST_KEY && (range.end.line - range.start.line <= 1 || range.isEqual(selection));
  }
}
