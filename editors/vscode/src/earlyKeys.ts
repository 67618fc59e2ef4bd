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
  type TextEditor,
  TextEditorSelectionChangeKind,
  type TextEditorSelectionChangeEvent,
  window,
  workspace,
} from "vscode";
import { Holding } from "./holding";
import { hint } from "./messages";
import type { Spot } from "./protocol";
import { Queue } from "./queue";
import { insertRoom } from "./room";
import { holdSave } from "./saving";
import { inOrder, type Splice, spliced, Typing } from "./typing";
import { PassedOver } from "./undo";

export const LONGEST_KEY = 2;
const MOST_AIMS = 20;
const MOST_WAIT_MS = 30_000;

/** Sends the cursor somewhere. The text may have moved by the time that it gets there. */
export type Aim = (editor: TextEditor, to: Position) => void;

class Turn extends Typing {
  /** Without one, the words stay where they fell. */
  goal: { aim?: Aim; lacks?: Spot["lacks"]; toBox?: (words: string) => void } | undefined;
  aims = 0;
  hasLanded = false;
  isOver = false;
  /** The texts in which its words were astray. */
  readonly strays: string[] = [];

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
  private readonly passedOver = new PassedOver();
  /** Each document's text before its next change. */
  private readonly texts = new WeakMap<TextDocument, string>();
  /** `editor.selection` takes a move of ours for made before it is. */
  private readonly selections = new WeakMap<TextEditor, Selection>();
  private readonly early = new WeakSet<TextDocumentChangeEvent>();
  private readonly carets = new WeakMap<TextDocumentChangeEvent, Position>();
  private ownEdit: { turn: Turn; text: string; onMade: () => void } | undefined;
  /** Whether an undo or a redo that is being reported is that of the running command. */
  isUndoing = false;
  private readonly listeners = Disposable.from(
    this.passedOver,
    workspace.onDidChangeTextDocument((event) => this.follow(event)),
    window.onDidChangeTextEditorSelection((event) => this.followCursor(event)),
    workspace.onWillSaveTextDocument((event) => {
      if (this.running?.document === event.document || this.waiting(event.document).length > 0)
        holdSave(event, this.caughtUp());
    }),
  );

  /** Call this as the key arrives. The command runs once the turns before it are over. */
  inTurn(document: TextDocument, command: () => unknown, cursor = this.selectionIn(document)?.active): Promise<void> {
    const turn = new Turn(document, cursor ? document.offsetAt(cursor) : 0);
    this.waiting(document).at(-1)?.close(document.getText());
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

  /** For a running command. Takes back the last thing before its key, and nothing that came after. */
  async undo(command: "undo" | "redo"): Promise<void> {
    const [turn, [last]] = [this.running, this.turns];
    if (!turn) return;
    const { document } = turn;
    const typed = command === "undo" && last !== turn && last?.document === document ? last.repairs : [];
    if (spliced(document.getText(), typed) !== document.getText()) {
      turn.repairs.unshift(...typed.splice(0));
      turn.goal ??= {};
      return;
    }
    if (!(await inTime(this.serverEdits))) {
      this.serverEdits = Promise.resolve();
      hint("Nothing was undone, since the server has not answered.");
      return;
    }
    // Later typing may lie on top. It is undone first, and written again as the turn ends.
    const withoutLater = () => spliced(document.getText(), this.waiting(document).flatMap(({ repairs }) => repairs));
    const before = withoutLater();
    for (let version; version !== document.version && withoutLater() === before; ) {
      if (window.activeTextEditor?.document !== document) return;
      [version, this.isUndoing] = [document.version, true];
      await commands.executeCommand(command);
      this.isUndoing = false;
    }
    const cursor = this.selectionIn(document)?.active;
    if (cursor) turn.caret = document.offsetAt(cursor);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private waiting(document: TextDocument): Turn[] {
    return this.turns.filter((turn) => turn.document === document && !turn.isOver);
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
    if (!last || !change) return;
    const [before, text] = [this.texts.get(document) ?? "", document.getText()];
    this.texts.set(document, text);
    const lines = this.caretIn(document) && before.slice(0, this.running?.caret).split("\n");
    if (lines) this.carets.set(event, new Position(lines.length - 1, lines.at(-1)?.length ?? 0));
    const own = this.ownEdit?.turn.document === document && this.ownEdit.text === text ? this.ownEdit : undefined;
    const isTyping = !own && this.isTyping(event, last);
    if (isTyping) {
      const selection = this.selectionIn(document);
      const isBackspace = !change.text && Boolean(selection?.isEmpty && selection.active.isEqual(change.range.end));
      last.record(change, before, this.waiting(document).flatMap(({ repairs }) => repairs), isBackspace);
      if (!last.isOver) this.early.add(event);
    } else if (reason !== undefined && this.isUndoing) {
      for (const turn of this.waiting(document).filter(({ repairs }) => repairs.length > 0)) {
        turn.close(before);
        turn.goal ??= {};
      }
    }
    for (const each of contentChanges) for (const turn of turns) turn.shift(each, isTyping && turn === last);
    if (isTyping && !last.isOver && spliced(text, last.repairs) !== text) last.strays.push(text);
    own?.onMade();
  }

  /** Other writers change whole lines, or something that is not at the cursor. */
  private isTyping({ document, contentChanges: [change, ...more], reason }: TextDocumentChangeEvent, turn: Turn): boolean {
    const selection = this.selectionIn(document);
    if (!change || more.length > 0 || reason !== undefined || !selection?.intersection(change.range)) return false;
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
    const lifted = turns.map((each) => each.wordsIn(text));
    const onMade = () => {
      this.ownEdit = undefined;
      for (const [index, each] of turns.entries()) {
        [each.words, each.repairs, each.open] = [lifted[index] ?? "", [], undefined];
        if (changes.length > 0) this.passedOver.add(document, each.strays.splice(0));
      }
      if (end > start) turn.repairs = [(turn.open = { start, end, text: "" })];
      turn.caret = end;
      if (words) toBox?.(words);
      this.end(turn);
    };
    if (changes.length === 0) onMade();
    else {
      this.ownEdit = { turn, text: spliced(text, changes), onMade };
      await applyChanges(editor, changes);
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
function applyChanges(editor: TextEditor, changes: Splice[]): Thenable<boolean> {
  const at = (offset: number) => editor.document.positionAt(offset);
  return editor.edit(
    (edit) => {
      for (const { start, end, text } of changes) {
        if (text) edit.insert(at(start), text);
        if (start < end) edit.delete(new Range(at(start), at(end)));
      }
    },
    { undoStopBefore: false, undoStopAfter: false },
  );
}

/** False if the server seems to hang. */
function inTime(reply: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, MOST_WAIT_MS, false);
    void Promise.allSettled([reply]).then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}
