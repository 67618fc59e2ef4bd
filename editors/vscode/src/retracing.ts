/** Undo and Redo in turn. Each ends at a text that the person made, by VS Code's own steps or else by an edit (see `detours.ts`). */

import {
  commands,
  type Disposable,
  type Position,
  type TextDocument,
  type TextDocumentChangeEvent,
  TextDocumentChangeReason,
  window,
  workspace,
} from "vscode";
import type { Jump } from "./detours";
import type { EarlyKeys } from "./earlyKeys";
import type { Ledger, Turn } from "./ledger";
import { hint } from "./messages";
import type { Spot } from "./protocol";
import { offsetAfter, offsetBefore, splicesTo } from "./splices";

/** Typing that we take out again leaves a step that changes nothing. Undoing it looks just like having nothing to undo. */
const MOST_EMPTY_STEPS = 8;

interface Landing {
  at: Position;
  lacks: Spot["lacks"];
}

export class Retracer implements Disposable {
  /** Gives the text after a redo that VS Code has dropped, as it does when another program's write is put back. */
  findLostRedo: ((document: TextDocument) => Promise<string | null>) | undefined;
  private isStepPassed = Promise.resolve(false);
  private readonly listener = workspace.onDidChangeTextDocument((event) => this.goPastDetour(event));

  constructor(
    private readonly ledger: Ledger,
    private readonly keys: EarlyKeys,
  ) {}

  /**
   * For a running command. Takes back the last thing before its key, and nothing that came after.
   * Gives where the cursor should go, unless it is there. `lacks` is that of its present place.
   */
  async undo(command: "undo" | "redo", lacks: Spot["lacks"] = null): Promise<Landing | undefined> {
    const { ledger } = this;
    const turn = ledger.running;
    if (!turn) return undefined;
    const { document } = turn;
    const detours = ledger.detoursOf(document);
    if (!(await this.keys.hasServerAnswered())) {
      hint("Nothing was undone, since the server has not answered.");
      return undefined;
    }
    if (command === "undo") ledger.noteWordsOnTop(document);
    const text = ledger.trueText(document);
    const caret = offsetAfter(ledger.astray(document), turn.caret);
    const [drops, retraced] = [detours.drops, ledger.retraced];
    const taken = command === "redo" ? detours.takeRedo(text) : undefined;
    const hasStopped = await this.retrace(turn, command);
    if (taken?.wasOneTooMany) return this.undo(command);
    // If a write has come meanwhile, the earlier texts lack it, and no redo may lead back to them.
    const isUndisturbed = drops === detours.drops;
    const redo = isUndisturbed ? taken : undefined;
    if (command === "undo" && (hasStopped ? isUndisturbed : retraced !== ledger.retraced))
      detours.noteUndo({ text, caret, lacks, wasOneTooMany: !hasStopped }, ledger.trueText(document));
    if (command === "redo" && !redo && !hasStopped) await this.redoPastWrite(turn);
    if (turn.words || ledger.astray(document).length > 0 || ledger.waiting(document).length > 1) turn.goal ??= {};
    if (turn.goal) turn.goal.lacks = redo?.lacks ?? null;
    const jump = command === "undo" && hasStopped ? detours.takeJump(ledger.trueText(document)) : undefined;
    if (jump) return this.landing(document, jump);
    if (!redo || ledger.trueText(document) === redo.text) return undefined;
    await this.rewrite(turn, redo.text);
    return this.landing(document, redo);
  }

  /** For the step that the running command has just undone. */
  passOverIf(isPassed: Promise<boolean>): void {
    this.isStepPassed = isPassed;
  }

  dispose(): void {
    this.listener.dispose();
  }

  /** Later typing may lie on top. It is undone first, and written again as the turn ends. False if no step was the person's. */
  private async retrace(turn: Turn, command: "undo" | "redo"): Promise<boolean> {
    const { ledger } = this;
    const { document } = turn;
    const [detours, before] = [ledger.detoursOf(document), ledger.trueText(document)];
    let passed = before;
    /** The first text on the way that the person made, though words are astray in it. */
    let reached: string | undefined;
    const isStop = () => ledger.trueText(document) !== passed && !detours.at(ledger.trueText(document)).isPassed;
    const isOnItsWay = () => !isStop() || this.isAtPassedText(turn);
    for (let empty = 0; empty <= MOST_EMPTY_STEPS && isOnItsWay() && window.activeTextEditor?.document === document; ) {
      const [text, version, retraced] = [ledger.trueText(document), document.version, ledger.retraced];
      const { withoutWords = before } = detours.at(text);
      if (command === "undo" && withoutWords !== before && reached === undefined) {
        await this.rewrite(turn, withoutWords);
        detours.note(text, { isPassed: true });
        return true;
      }
      [ledger.isUndoing, this.isStepPassed] = [true, Promise.resolve(false)];
      await commands.executeCommand(command);
      ledger.isUndoing = false;
      const cursor = ledger.selectionIn(document)?.active;
      if (version === document.version) empty++;
      else if (cursor) turn.caret = document.offsetAt(cursor);
      const isOnlyWrite = retraced === ledger.retraced && ledger.trueText(document) !== text;
      if (isOnlyWrite || (await this.isStepPassed)) [passed, reached] = [ledger.trueText(document), undefined];
      else if (isStop()) reached ??= ledger.trueText(document);
    }
    // Early words may share a step with the answer that they fell into.
    if (command === "undo" && reached !== undefined) await this.rewrite(turn, reached);
    return reached !== undefined;
  }

  private landing(document: TextDocument, { caret, lacks }: Jump): Landing {
    return { at: document.positionAt(offsetBefore(this.ledger.astray(document), caret)), lacks };
  }

  private async redoPastWrite(turn: Turn): Promise<void> {
    const text = this.ledger.trueText(turn.document);
    const wanted = await this.findLostRedo?.(turn.document);
    if (wanted && text === this.ledger.trueText(turn.document)) await this.rewrite(turn, wanted);
  }

  /** Not by typing that has come since the last step. */
  private isAtPassedText({ document }: Turn): boolean {
    const { ledger } = this;
    return ledger.undoneTo === document.getText() && Boolean(ledger.detoursOf(document).at(ledger.undoneTo).isPassed);
  }

  /** In a step of undo of its own. It lifts out all typing that has yet to have its turn. */
  private async rewrite(turn: Turn, wanted: string): Promise<void> {
    const { ledger } = this;
    const { document } = turn;
    const known = ledger.detoursOf(document).at(wanted); // That text may also lie lower on the stack.
    for (let version; version !== document.version && ledger.trueText(document) !== wanted; ) {
      version = document.version;
      await ledger.edit(splicesTo(wanted, document.getText(), ledger.astray(document)), { turn, text: wanted }, true);
    }
    ledger.detoursOf(document).note(wanted, known);
  }

  /** For an undo or a redo that had no turn, such as the menu's. */
  private goPastDetour({ document, reason, contentChanges }: TextDocumentChangeEvent): void {
    const { ledger } = this;
    if (reason === undefined || contentChanges.length === 0 || ledger.isUndoing) return;
    if (!ledger.detoursOf(document).at(document.getText()).isPassed) return;
    queueMicrotask(() => void this.keys.inTurn(document, () => this.undo(reason === TextDocumentChangeReason.Undo ? "undo" : "redo")));
  }
}
