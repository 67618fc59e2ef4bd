/**
 * Gives keys the effect that they would have had if each of our commands took no time.
 *
 * VS Code does not wait for an extension, and only the one owner of `type` can hold a letter back. So typing and
 * deleting go ahead wherever the cursor is, and the keyboard never depends on us. No timing decides the result:
 *
 * - Each change is booked to the key before it, in a `Turn` (see `ledger.ts`).
 * - Turns run one by one. Each ends with a single edit, which repairs the text where the typing fell, deletions too,
 *   and writes the words where they belong. VS Code refuses that edit unless we have seen every change before it.
 *   So a key is either in the edit, or comes after it and finds all in place.
 * - The server is asked for its edit only after that, and Undo waits for that edit (see `holding.ts` and `retracing.ts`).
 */

import {
  commands,
  Disposable,
  EndOfLine,
  type Position,
  type TextDocument,
  TextEditorSelectionChangeKind,
  type TextEditorSelectionChangeEvent,
  window,
} from "vscode";
import { editorOf } from "./editing";
import { Holding } from "./holding";
import type { Ledger, Turn } from "./ledger";
import { showStrayWords } from "./messages";
import { Queue } from "./queue";
import { insertRoom } from "./room";
import { holdSaves } from "./saving";
import { inOrder, type Splice, spliced } from "./splices";
import { inTime } from "./waiting";

const MOST_AIMS = 20;
const POLL_MS = 5;

export class EarlyKeys implements Disposable {
  private readonly queue = new Queue();
  private readonly holding = new Holding(() => (this.ledger.turns = this.ledger.turns.filter(({ takesMore }) => takesMore)));
  private serverEdits: Promise<unknown> = Promise.resolve();
  private isWaitingForServer = false;
  private readonly afterTurn: (() => void)[] = [];
  private readonly listeners = Disposable.from(
    window.onDidChangeTextEditorSelection((event) => this.followCursor(event)),
    holdSaves((document) =>
      this.ledger.running?.document === document || this.ledger.waiting(document).length > 0 ? this.caughtUp() : undefined,
    ),
  );

  constructor(private readonly ledger: Ledger) {
    ledger.resume = (turn) => void this.run(turn, () => undefined);
  }

  /** Call this as the key arrives. The command runs once the turns before it are over. */
  inTurn(document: TextDocument, command: () => unknown, cursor = this.ledger.selectionIn(document)?.active): Promise<void> {
    return this.run(this.ledger.open(document, cursor), command);
  }

  /** For the running command. */
  belong(goal: Turn["goal"], at?: Position): void {
    const turn = this.ledger.running;
    if (!turn) return;
    turn.goal = { ...turn.goal, ...goal };
    if (!at) return;
    // The server may have read the first of these words already, and name a place among them.
    turn.caret = beforeWords(turn.repairs, turn.document.offsetAt(at));
    turn.hasLanded = false;
  }

  caughtUp(): Promise<void> {
    return this.queue.add(() => Promise.resolve());
  }

  hasWordsAstray(document: TextDocument): boolean {
    return this.ledger.astray(document).length > 0;
  }

  /**
   * For an edit of the server's. It might rewrite words that are astray, or change the question that they answer.
   * It goes ahead while a turn waits for the server, as that of Undo does.
   */
  async wordsInPlace(uri: string): Promise<void> {
    const document = this.ledger.turns.find((turn) => turn.document.uri.toString() === uri)?.document;
    while (document && this.hasWordsAstray(document) && !this.isWaitingForServer)
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }

  /** Whether words were astray in that version, and have left since. It waits for them. */
  async hasMendedSince(document: TextDocument, version: number): Promise<boolean> {
    if (!this.ledger.wasAstraySince(document, version)) return false;
    await this.wordsInPlace(document.uri.toString());
    return document.version > version && !this.hasWordsAstray(document);
  }

  /** Asks the server for an edit once the running command's turn is over, so that it sees no word astray. */
  askServer<T>(request: (pressedAt: number) => Promise<T>): Promise<T> {
    const turn = this.ledger.running;
    const reply = turn ? new Promise<void>((resolve) => this.afterTurn.push(resolve)).then(() => request(turn.pressedAt)) : request(Date.now());
    this.holding.until(inTime(reply));
    this.serverEdits = Promise.allSettled([this.serverEdits, reply]);
    return reply;
  }

  /** Waits for the edits that it was asked for. Once it seems to hang, they are waited for no more. */
  async hasServerAnswered(): Promise<boolean> {
    this.isWaitingForServer = true;
    const hasAnswered = await inTime(this.serverEdits);
    this.isWaitingForServer = false;
    if (!hasAnswered) this.serverEdits = Promise.resolve();
    return hasAnswered;
  }

  /** For a running command, as if the words were typed first after its key. */
  write(words: string): void {
    const turn = this.ledger.running;
    if (!turn) return;
    turn.words = words.replace(/\r?\n/g, turn.document.eol === EndOfLine.CRLF ? "\r\n" : "\n") + turn.words;
    turn.goal ??= {};
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private run(turn: Turn, command: () => unknown): Promise<void> {
    const over = this.queue.add(async () => {
      this.ledger.running = turn;
      try {
        await command();
      } finally {
        await this.finish(turn);
      }
    });
    this.holding.until(over);
    return over;
  }

  private followCursor({ textEditor, selections: [selection], kind }: TextEditorSelectionChangeEvent): void {
    if (!selection) return;
    const turn = this.ledger.running;
    // Someone who clicks has given up on the jump.
    if (kind === TextEditorSelectionChangeKind.Mouse) for (const each of this.ledger.waiting(textEditor.document)) each.hasLanded = true;
    if (turn?.document !== textEditor.document || turn.aims === 0 || !this.isAtCaret(turn)) return;
    turn.hasLanded = true;
    if (!turn.goal?.toBox && !turn.words && this.ledger.waiting(turn.document).every(({ repairs }) => repairs.length === 0)) this.end(turn);
  }

  /** Or in the words that have been typed there. */
  private isAtCaret({ document, caret }: Turn): boolean {
    const [selection, open] = [this.ledger.selectionIn(document), this.ledger.waiting(document).at(-1)?.open];
    const cursor = selection?.isEmpty ? document.offsetAt(selection.active) : -1;
    return cursor === caret || (open?.start === caret && caret < cursor && cursor <= open.end);
  }

  private async finish(turn: Turn): Promise<void> {
    const { document } = turn;
    try {
      while (turn.goal && !turn.isOver) {
        const mustAim = () => turn.goal?.aim && editorOf(document) && !turn.hasLanded && !this.isAtCaret(turn) && turn.aims < MOST_AIMS;
        const editor = editorOf(document);
        if (editor && mustAim()) {
          turn.aims++;
          turn.goal.aim?.(editor, document.positionAt(turn.caret));
        }
        // Once VS Code has answered, it has also moved the cursor or shown the box, and reported each key before that.
        await commands.executeCommand("noop");
        if (!mustAim() && !(await this.move(turn))) break;
      }
      const [first] = turn.repairs;
      if (turn.isOver && first) await insertRoom(this.ledger, document, document.positionAt(first.start), turn.goal?.lacks ?? null);
    } finally {
      if (!turn.isOver && turn.words && turn.goal) showStrayWords(turn.words);
      for (const text of turn.strays) this.ledger.detoursOf(document).forget(text); // Its words were in their place after all.
      turn.isOver = true;
      this.ledger.running = undefined;
      this.ledger.turns = this.ledger.turns.slice(this.ledger.turns.indexOf(turn));
      for (const resolve of this.afterTurn.splice(0)) resolve();
    }
  }

  /** Ends the turn, unless a key overtakes the edit. False if VS Code has refused it for another reason. */
  private async move(turn: Turn): Promise<boolean> {
    if (turn.isOver) return true;
    const { document } = turn;
    const [turns, text, version, toBox] = [this.ledger.waiting(document), document.getText(), document.version, turn.goal?.toBox];
    const cursor = document.offsetAt(this.ledger.selectionIn(document)?.active ?? document.positionAt(0));
    const { open } = turn;
    // Words that were typed in the right place stay, with the cursor in them. Later turns write theirs again.
    const kept = !toBox && !turn.tail && open?.start === turn.caret && open.start < cursor && cursor <= open.end ? open : undefined;
    const words = kept ? turn.words : turn.wordsIn(text);
    const forBox = toBox?.isInText ? words.slice(0, words.length - turn.leftClosers) : words;
    const repairs = turns.flatMap((each) => each.repairs).reverse();
    const caret = beforeWords(repairs, turn.caret);
    const splices = repairs.map((each) => (each === kept ? { ...each, end: each.start } : each));
    const start = spliced(text.slice(0, caret), splices.filter((each) => each.start <= caret)).length;
    splices.push({ start: caret, end: caret, text: toBox ? "" : words });
    const changes = inOrder(splices).filter((each) => each.text || each.start < each.end);
    const end = start + (toBox ? 0 : words.length) + (kept ? kept.end - kept.start : 0);
    const withoutWords = this.ledger.trueText(document);
    const onMade = () => {
      const jump = { caret: start, lacks: turn.goal?.lacks ?? null };
      if (end > start && changes.length > 0) this.ledger.detoursOf(document).note(withoutWords, { jump });
      turn.open = end > start ? { start, end, text: "" } : undefined;
      turn.repairs = turn.open ? [turn.open] : [];
      turn.caret = end;
      if (forBox) toBox?.take(forBox);
      this.end(turn);
    };
    if (!kept && end === start) turn.strays.length = 0; // Words that were deleted again never reached their place.
    if (changes.length === 0) onMade();
    else await this.ledger.edit(changes, { turn, text: spliced(text, changes), onMade }, false);
    return changes.length === 0 || document.version !== version;
  }

  /** The next key finds the cursor where this one has left it. */
  private end(turn: Turn): void {
    turn.isOver = true;
    const [next] = this.ledger.waiting(turn.document);
    if (next) [next.caret, next.goal] = [turn.caret, { lacks: turn.repairs.length > 0 ? null : (turn.goal?.lacks ?? null) }];
  }
}

/** A place among typed words, or at their end, stands for their start. */
function beforeWords(repairs: Splice[], offset: number): number {
  return repairs.find(({ start, end }) => start < offset && offset <= end)?.start ?? offset;
}
