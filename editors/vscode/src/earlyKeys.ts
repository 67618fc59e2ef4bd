/**
 * Gives keys the effect that they would have had if each of our commands took no time.
 *
 * VS Code does not wait for an extension, and only the one owner of `type` can hold a letter back. So typing and
 * deleting go ahead wherever the cursor is, and the keyboard never depends on us. No timing decides the result:
 *
 * - Our keys, changes of the text and moves of the cursor reach us on one channel, in the order in which they happened.
 *   So each change is booked to the key before it, in a `Turn`.
 * - Turns run one by one. Each ends with a single edit, which repairs the text where the typing fell, deletions too,
 *   and writes the words where they belong. VS Code refuses that edit unless we have seen every change before it.
 *   So a key is either in the edit, or comes after it and finds all in place.
 * - The server is asked for its edit only after that, and Undo waits for that edit (see `holding.ts`).
 * - An undo ends at a text that the person made, by VS Code's own steps or else by such an edit (see `detours.ts`).
 */

import {
  commands,
  Disposable,
  EndOfLine,
  Position,
  Range,
  type Selection,
  type TextDocument,
  type TextDocumentChangeEvent,
  TextDocumentChangeReason,
  type TextEditor,
  TextEditorSelectionChangeKind,
  type TextEditorSelectionChangeEvent,
  window,
  workspace,
} from "vscode";
import { Detours } from "./detours";
import { Holding } from "./holding";
import { hint } from "./messages";
import type { Spot } from "./protocol";
import { Queue } from "./queue";
import { insertRoom } from "./room";
import { holdSaves } from "./saving";
import { inOrder, offsetAfter, offsetBefore, type Splice, spliced, splicesTo } from "./splices";
import { Typing } from "./typing";
import { inTime } from "./waiting";
import type { Box } from "./wordsBox";

export const LONGEST_KEY = 2;
const MOST_AIMS = 20;
/** Typing that we take out again leaves a step that changes nothing. Undoing it looks just like having nothing to undo. */
const MOST_EMPTY_STEPS = 8;

/** Sends the cursor somewhere. The text may have moved by the time that it gets there. */
export type Aim = (editor: TextEditor, to: Position) => void;

interface Landing {
  at: Position;
  lacks: Spot["lacks"];
}

class Turn extends Typing {
  /** Without one, the words stay where they fell. */
  goal: { aim?: Aim; lacks?: Spot["lacks"]; toBox?: Box } | undefined;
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
}

export class EarlyKeys implements Disposable {
  private readonly queue = new Queue();
  /** Those that are not over, after the last that is. */
  private turns: Turn[] = [];
  private running: Turn | undefined;
  private readonly holding = new Holding(() => (this.turns = []));
  private serverEdits: Promise<unknown> = Promise.resolve();
  private readonly afterTurn: (() => void)[] = [];
  private readonly detours = new WeakMap<TextDocument, Detours>();
  /** Each document's text before its next change. */
  private readonly texts = new WeakMap<TextDocument, string>();
  /** `editor.selection` takes a move of ours for made before it is. */
  private readonly selections = new WeakMap<TextEditor, Selection>();
  private readonly early = new WeakSet<TextDocumentChangeEvent>();
  private readonly carets = new WeakMap<TextDocumentChangeEvent, Position>();
  private ownEdit: { turn: Turn; text: string; onMade?: () => void } | undefined;
  /** Whether an undo or a redo that is being reported is that of the running command. */
  isUndoing = false;
  /** The text that the last of those has left. */
  private undoneTo: string | undefined;
  private isStepPassed = Promise.resolve(false);
  private readonly listeners = Disposable.from(
    workspace.onDidChangeTextDocument((event) => this.follow(event)),
    window.onDidChangeTextEditorSelection((event) => this.followCursor(event)),
    holdSaves((document) => (this.running?.document === document || this.waiting(document).length > 0 ? this.caughtUp() : undefined)),
  );

  /** Call this as the key arrives. The command runs once the turns before it are over. */
  inTurn(document: TextDocument, command: () => unknown, cursor = this.selectionIn(document)?.active): Promise<void> {
    const turn = new Turn(document, cursor ? document.offsetAt(cursor) : 0);
    this.waiting(document).at(-1)?.leave(document.getText());
    this.detoursOf(document).endWord();
    this.turns.push(turn);
    this.texts.set(document, document.getText());
    const over = this.queue.add(async () => {
      this.running = turn;
      try {
        await command();
      } finally {
        await this.finish(turn);
      }
    });
    this.holding.until(over);
    return over;
  }

  /** For the running command. */
  belong(goal: Turn["goal"], at?: Position): void {
    const turn = this.running;
    if (!turn) return;
    turn.goal = { ...turn.goal, ...goal };
    if (at) [turn.caret, turn.hasLanded] = [turn.document.offsetAt(at), false];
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

  caughtUp(): Promise<void> {
    return this.queue.add(() => Promise.resolve());
  }

  /** Asks the server for an edit once the running command's turn is over, so that it sees no word astray. */
  askServer<T>(request: () => Promise<T>): Promise<T> {
    const reply = this.running ? new Promise<void>((resolve) => this.afterTurn.push(resolve)).then(request) : request();
    this.holding.until(inTime(reply));
    this.serverEdits = Promise.allSettled([this.serverEdits, reply]);
    return reply;
  }

  /** For a running command, as if the words were typed first after its key. */
  write(words: string): void {
    const turn = this.running;
    if (!turn) return;
    turn.words = words.replace(/\r?\n/g, turn.document.eol === EndOfLine.CRLF ? "\r\n" : "\n") + turn.words;
    turn.goal ??= {};
  }

  /**
   * For a running command. Takes back the last thing before its key, and nothing that came after.
   * Gives where the cursor should go, unless it is there. `lacks` is that of its present place.
   */
  async undo(command: "undo" | "redo", lacks: Spot["lacks"] = null): Promise<Landing | undefined> {
    const turn = this.running;
    if (!turn) return undefined;
    const { document } = turn;
    const detours = this.detoursOf(document);
    if (!(await inTime(this.serverEdits))) {
      this.serverEdits = Promise.resolve();
      hint("Nothing was undone, since the server has not answered.");
      return undefined;
    }
    if (command === "undo") this.noteWordsOnTop(document);
    const text = this.trueText(document);
    const caret = offsetAfter(this.astray(document), turn.caret);
    const redo = command === "redo" ? detours.takeRedo(text) : undefined;
    await this.retrace(turn, command);
    if (command === "undo" && this.trueText(document) !== text)
      detours.noteUndo({ text, caret, lacks }, this.trueText(document));
    if (turn.words || this.astray(document).length > 0 || this.waiting(document).length > 1) turn.goal ??= {};
    if (turn.goal) turn.goal.lacks = redo?.lacks ?? null;
    if (!redo || this.trueText(document) === redo.text) return undefined;
    await this.rewrite(turn, redo.text);
    return { at: document.positionAt(offsetBefore(this.astray(document), redo.caret)), lacks: redo.lacks };
  }

  /** For the step that the running command has just undone. */
  passOverIf(isPassed: Promise<boolean>): void {
    this.isStepPassed = isPassed;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private waiting(document: TextDocument): Turn[] {
    return this.turns.filter((turn) => turn.document === document && !turn.isOver);
  }

  private detoursOf(document: TextDocument): Detours {
    const detours = this.detours.get(document) ?? new Detours(document);
    this.detours.set(document, detours);
    return detours;
  }

  private astray(document: TextDocument): Splice[] {
    return this.waiting(document).flatMap(({ repairs }) => repairs);
  }

  /** Without the typing that has yet to have its turn. */
  private trueText(document: TextDocument): string {
    return spliced(document.getText(), this.astray(document));
  }

  /** Notes that the next undo is for the words of the last turn, wherever they lie on VS Code's stack. */
  private noteWordsOnTop(document: TextDocument): void {
    const last = this.turns.findLast((turn) => turn.document === document && turn.isOver);
    if (!last) return;
    const [text, detours] = [this.trueText(document), this.detoursOf(document)];
    const withoutWords = spliced(document.getText(), [...last.repairs, ...this.astray(document)]);
    if (withoutWords === text) return;
    for (const below of last.placed.splice(0).filter((each) => each !== text)) detours.note(below, { isPassed: true });
    detours.note(text, { withoutWords });
  }

  /** Later typing may lie on top. It is undone first, and written again as the turn ends. */
  private async retrace(turn: Turn, command: "undo" | "redo"): Promise<void> {
    const { document } = turn;
    const [detours, before] = [this.detoursOf(document), this.trueText(document)];
    let passed = before;
    const isOnItsWay = () =>
      this.trueText(document) === passed || detours.at(this.trueText(document)).isPassed || this.isAtPassedText(turn);
    for (let empty = 0; empty <= MOST_EMPTY_STEPS && isOnItsWay() && window.activeTextEditor?.document === document; ) {
      const [text, version] = [this.trueText(document), document.version];
      const { withoutWords = before } = detours.at(text);
      if (command === "undo" && withoutWords !== before) {
        await this.rewrite(turn, withoutWords);
        detours.note(text, { isPassed: true });
        return;
      }
      [this.isUndoing, this.isStepPassed] = [true, Promise.resolve(false)];
      await commands.executeCommand(command);
      this.isUndoing = false;
      const cursor = this.selectionIn(document)?.active;
      if (version === document.version) empty++;
      else if (cursor) turn.caret = document.offsetAt(cursor);
      if (await this.isStepPassed) passed = this.trueText(document);
    }
  }

  /** Not by typing that has come since the last step. */
  private isAtPassedText({ document }: Turn): boolean {
    return this.undoneTo === document.getText() && Boolean(this.detoursOf(document).at(this.undoneTo).isPassed);
  }

  /** In a step of undo of its own. It lifts out all typing that has yet to have its turn. */
  private async rewrite(turn: Turn, wanted: string): Promise<void> {
    const { document } = turn;
    const known = this.detoursOf(document).at(wanted); // That text may also lie lower on the stack.
    for (let version; version !== document.version && this.trueText(document) !== wanted; ) {
      const editor = editorOf(document);
      if (!editor) return;
      [version, this.ownEdit] = [document.version, { turn, text: wanted }];
      await applyChanges(editor, splicesTo(wanted, document.getText(), this.astray(document)), true);
      this.ownEdit = undefined;
    }
    this.detoursOf(document).note(wanted, known);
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

  private selectionIn(document: TextDocument): Selection | undefined {
    const editor = editorOf(document);
    return editor && (this.selections.get(editor) ?? editor.selection);
  }

  private followCursor({ textEditor, selections: [selection], kind }: TextEditorSelectionChangeEvent): void {
    if (!selection) return;
    this.selections.set(textEditor, selection);
    const turn = this.running;
    // Someone who clicks has given up on the jump.
    if (kind === TextEditorSelectionChangeKind.Mouse) for (const each of this.waiting(textEditor.document)) each.hasLanded = true;
    if (turn?.document !== textEditor.document || turn.aims === 0 || !this.isAtCaret(turn)) return;
    turn.hasLanded = true;
    if (!turn.goal?.toBox && !turn.words && this.waiting(turn.document).every(({ repairs }) => repairs.length === 0)) this.end(turn);
  }

  private follow(event: TextDocumentChangeEvent): void {
    const { document, contentChanges, reason } = event;
    const turns = this.turns.filter((turn) => turn.document === document);
    const [last, [change]] = [turns.at(-1), contentChanges];
    if (!change) return;
    if (reason !== undefined) this.detours.get(document)?.endWord();
    if (reason !== undefined && !this.isUndoing) this.goPastDetour(event);
    if (!last) {
      this.detours.get(document)?.dropRedos();
      if (reason === undefined) this.detours.get(document)?.follow(event, this.isRoom(event));
      return;
    }
    const [before, text] = [this.texts.get(document) ?? "", document.getText()];
    this.texts.set(document, text);
    const lines = this.caretIn(document) && before.slice(0, this.running?.caret).split("\n");
    if (lines) this.carets.set(event, new Position(lines.length - 1, lines.at(-1)?.length ?? 0));
    const own = this.ownEdit?.turn.document === document && this.ownEdit.text === text ? this.ownEdit : undefined;
    const isTyping = !own && this.isTyping(event, last);
    if (isTyping) {
      const selection = this.selectionIn(document);
      const isBackspace = !change.text && Boolean(selection?.isEmpty && selection.active.isEqual(change.range.end));
      last.record(change, before, this.astray(document), isBackspace);
      if (!last.isOver) this.early.add(event);
    }
    const [detours, isRetraced] = [this.detoursOf(document), reason !== undefined && this.isUndoing];
    if (isRetraced || own) this.lift(document, before);
    for (const each of contentChanges) for (const turn of turns) turn.shift(each, isTyping && turn === last);
    if (isRetraced && this.running) this.running.repairs = structuredClone(detours.at((this.undoneTo = text)).repairs ?? []);
    own?.onMade?.();
    if (reason !== undefined) return;
    if (!own && !this.early.has(event)) detours.dropRedos();
    detours.follow(event, !isTyping);
    if (this.trueText(document) !== text) {
      detours.note(text, { isPassed: isTyping, repairs: structuredClone(this.astray(document)) });
      last.strays.push(text);
    }
    if (!isTyping && !own && !this.isRoom(event)) this.noteWordsOnTop(document);
    const over = turns.findLast(({ isOver }) => isOver);
    if (over?.repairs.length) over.placed.push(this.trueText(document));
  }

  /** For an undo or a redo that had no turn, such as the menu's. */
  private goPastDetour({ document, reason }: TextDocumentChangeEvent): void {
    if (!this.detours.get(document)?.at(document.getText()).isPassed) return;
    queueMicrotask(() => void this.inTurn(document, () => this.undo(reason === TextDocumentChangeReason.Undo ? "undo" : "redo")));
  }

  private isRoom({ document, contentChanges }: TextDocumentChangeEvent): boolean {
    const selection = this.selectionIn(document);
    return contentChanges.every(({ range, text }) => range.isEmpty && !text.trim() && !selection?.intersection(range));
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

  /** Or in the words that have been typed there. */
  private isAtCaret({ document, caret }: Turn): boolean {
    const [selection, open] = [this.selectionIn(document), this.waiting(document).at(-1)?.open];
    const cursor = selection?.isEmpty ? document.offsetAt(selection.active) : -1;
    return cursor === caret || (open?.start === caret && caret < cursor && cursor <= open.end);
  }

  private async finish(turn: Turn): Promise<void> {
    const { document } = turn;
    try {
      while (turn.goal && !turn.isOver) {
        const editor = editorOf(document);
        if (!editor) break;
        const mustAim = () => turn.goal?.aim && !turn.hasLanded && !this.isAtCaret(turn) && turn.aims < MOST_AIMS;
        if (mustAim()) {
          turn.aims++;
          turn.goal.aim?.(editor, document.positionAt(turn.caret));
        }
        // Once VS Code has answered, it has also moved the cursor or shown the box, and reported each key before that.
        await commands.executeCommand("noop");
        if (!mustAim() && !(await this.move(turn, editor))) break;
      }
      const [first] = turn.repairs;
      if (turn.isOver && first) await insertRoom(document, document.positionAt(first.start), turn.goal?.lacks ?? null);
    } finally {
      if (!turn.isOver && turn.words && turn.goal) void window.showWarningMessage(`These words have not reached their place: ${turn.words}`);
      for (const text of turn.strays) this.detoursOf(document).forget(text); // Its words were in their place after all.
      turn.isOver = true;
      this.running = undefined;
      this.turns = this.turns.slice(this.turns.indexOf(turn));
      for (const resolve of this.afterTurn.splice(0)) resolve();
    }
  }

  /** Ends the turn, unless a key overtakes the edit. False if VS Code has refused it for another reason. */
  private async move(turn: Turn, editor: TextEditor): Promise<boolean> {
    if (turn.isOver) return true;
    const { document } = turn;
    const [turns, text, version, toBox] = [this.waiting(document), document.getText(), document.version, turn.goal?.toBox];
    const cursor = document.offsetAt(this.selectionIn(document)?.active ?? document.positionAt(0));
    const { open } = turn;
    // Words that were typed in the right place stay, with the cursor in them. Later turns write theirs again.
    const kept = !toBox && open?.start === turn.caret && open.start < cursor && cursor <= open.end ? open : undefined;
    const words = kept ? turn.words : turn.wordsIn(text);
    const repairs = turns.flatMap((each) => each.repairs).reverse();
    const caret = repairs.find(({ start, end }) => start < turn.caret && turn.caret <= end)?.start ?? turn.caret;
    const splices = repairs.map((each) => (each === kept ? { ...each, end: each.start } : each));
    const start = spliced(text.slice(0, caret), splices.filter((each) => each.start <= caret)).length;
    splices.push({ start: caret, end: caret, text: toBox ? "" : words });
    const changes = inOrder(splices).filter((each) => each.text || each.start < each.end);
    const end = start + (toBox ? 0 : words.length) + (kept ? kept.end - kept.start : 0);
    const onMade = () => {
      this.ownEdit = undefined;
      turn.open = end > start ? { start, end, text: "" } : undefined;
      turn.repairs = turn.open ? [turn.open] : [];
      turn.caret = end;
      if (words) toBox?.take(words);
      this.end(turn);
    };
    if (changes.length === 0) onMade();
    else {
      this.ownEdit = { turn, text: spliced(text, changes), onMade };
      await applyChanges(editor, changes, false);
      this.ownEdit = undefined;
    }
    return changes.length === 0 || document.version !== version;
  }

  /** The next key finds the cursor where this one has left it. */
  private end(turn: Turn): void {
    turn.isOver = true;
    const [next] = this.waiting(turn.document);
    if (next) [next.caret, next.goal] = [turn.caret, { lacks: turn.repairs.length > 0 ? null : (turn.goal?.lacks ?? null) }];
  }
}

function editorOf(document: TextDocument): TextEditor | undefined {
  return [window.activeTextEditor, ...window.visibleTextEditors].find((editor) => editor?.document === document);
}

/** In the same step of undo as the typing. An insertion, unlike a replacement, pushes the cursor along. */
function applyChanges(editor: TextEditor, changes: Splice[], undoStopAfter: boolean): Thenable<boolean> {
  const at = (offset: number) => editor.document.positionAt(offset);
  return editor.edit(
    (edit) => {
      for (const { start, end, text } of changes) {
        if (text) edit.insert(at(start), text);
        if (start < end) edit.delete(new Range(at(start), at(end)));
      }
    },
    { undoStopBefore: false, undoStopAfter },
  );
}
