/** Moving between threads, and acting on the one at the cursor. No move waits for the server. */

import {
  commands,
  type Disposable,
  Position,
  Range,
  type TextDocument,
  type TextEditor,
  TextEditorRevealType,
  type Uri,
  window,
  workspace,
} from "vscode";
import { Boxes } from "./boxes";
import { Chooser, pickOption } from "./choosing";
import type { Cursor } from "./cursor";
import type { Drafts } from "./drafts";
import { noteUndoKey } from "./editing";
import { noteLines } from "./keepingPlace";
import { hint } from "./messages";
import type { Places } from "./places";
import type { PlanStates } from "./planStates";
import type { Option, Place, Spot } from "./protocol";
import { Reopenings } from "./reopening";
import type { Server } from "./server";

/** Someone who types on without looking has begun by then, and their words are meant for the next fork. */
const TYPING_ON_MS = 400;

export class ForkCommands implements Disposable {
  readonly chooser: Chooser;
  readonly boxes: Boxes;
  private readonly reopenings = new Reopenings((document, place) => this.returnTo(document, place));
  /** The thread that an Undo in turn has reopened. */
  private reopened: { document: TextDocument; place: Place } | undefined;
  private undos = 0;
  /** The thread that was last gone to. One line may hold several. */
  private visited: Spot | undefined;
  private settling = Promise.resolve();
  /** Counts the person's commands, to tell whether they have gone on to another. */
  private moves = 0;

  constructor(
    private readonly server: Server,
    private readonly states: PlanStates,
    private readonly places: Places,
    private readonly cursor: Cursor,
    drafts: Drafts,
  ) {
    this.chooser = new Chooser(cursor);
    this.boxes = new Boxes(server, places, cursor, drafts);
  }

  async jump(editor: TextEditor, to: "next" | "previous"): Promise<void> {
    this.chooser.end();
    this.boxes.send();
    this.goOn(editor, await this.places.soon(editor.document), to);
  }

  /** It goes on even where it will be refused: the words that follow the key are meant for the next fork. */
  async accept(editor: TextEditor): Promise<void> {
    this.chooser.end();
    const place = this.at(editor, await this.places.soon(editor.document));
    if (place) this.settle(editor, place, "accept");
    else void this.edit(editor, "accept"); // The server says why not.
  }

  /** It names the thread, so that the server can wait out typing in another. */
  resolve(editor: TextEditor): void {
    void this.edit(editor, "resolve", this.at(editor, this.places.now(editor.document) ?? [])).catch(() => undefined);
  }

  async choose(editor: TextEditor, hasKeys: boolean): Promise<void> {
    const place = this.at(editor, await this.places.soon(editor.document));
    this.boxes.close();
    this.moves++;
    const chosen = ({ letter, label, isBlank }: Option) => {
      if (place && isBlank) this.boxes.answer(editor.document, place, `${label}: `);
      else if (place) this.settle(editor, place, `choose ${letter}`);
    };
    const said = async (words: string, isEntered: boolean) => {
      const saying = place && this.boxes.say(editor.document, place, words);
      if (place && isEntered) this.goOnFrom(editor, place);
      await saying;
    };
    // Where the question has changed, the choice goes on, and the server refuses it.
    const isLeft = () => {
      const places = this.places.now(editor.document) ?? [];
      return places.some(({ asked }) => asked === place?.asked) && this.at(editor, places)?.asked !== place?.asked;
    };
    const options = place?.options ?? [];
    if (hasKeys) this.chooser.begin(editor, { options, chosen, said, isLeft });
    else void pickOption(options).then((option) => option && this.cursor.earlyKeys.inTurn(editor.document, () => chosen(option)));
  }

  /** Only the last of a row jumps. A jump moves early words, and the next Undo would take back just that. */
  undoInTurn(editor: TextEditor, command: "undo" | "redo"): Promise<void> {
    const [{ document }, keys, own] = [editor, this.cursor.earlyKeys, ++this.undos];
    noteUndoKey(document);
    return keys.inTurn(document, async () => {
      // A choice that is under way is the last thing that the person did.
      if (command === "undo" && this.chooser.undo()) return;
      const [earlier, version] = [this.reopened, document.version];
      const lacks = this.at(editor, this.places.now(document) ?? [])?.lacks;
      const to = await this.cursor.retracer.undo(command, lacks === "line" ? lacks : null);
      if (to) this.cursor.jump(editor, to.at, to.lacks);
      if (this.reopened === earlier && version !== document.version) this.reopened = undefined;
      if (own !== this.undos) return;
      if (this.reopened?.document === document) this.jumpBack(editor, this.reopened.place);
      this.reopened = undefined;
    });
  }

  /** On the thread or the step at the cursor. */
  act(editor: TextEditor, action: string, place?: Spot, pressedAt?: number): Promise<boolean> {
    const { line, character } = this.cursor.in(editor);
    const about = place ? { asked: place.asked } : { position: { line, character } };
    return this.server.act(editor.document, { ...about, action, pressedAt });
  }

  /** For an action that only edits the plan, which Undo should wait for. */
  edit(editor: TextEditor, action: string, place?: Spot): Promise<boolean> {
    return this.cursor.earlyKeys.askServer((pressedAt) => this.act(editor, action, place, pressedAt));
  }

  /** For a lens that settles a fork, which does what the key would do there. */
  pressLens(editor: TextEditor, question: string, line: number, action: string): boolean {
    this.chooser.cancel();
    const same = this.places.now(editor.document)?.filter(({ asked }) => asked.startsWith(`${question}-`)) ?? [];
    const place = same.length === 1 ? same[0] : same.find(({ lines }) => lines[0] === line);
    const isOption = place?.options.some(({ letter, isBlank }) => action === `choose ${letter}` && !isBlank);
    if (!place || !(isOption || action === "accept")) return false;
    this.settle(editor, place, action);
    return true;
  }

  /** For a row of the side bar whose plan is not loaded, or that is selected already and needs a box. */
  async goToThread(uri: Uri, listed: Spot): Promise<void> {
    const document = await workspace.openTextDocument(uri);
    await this.cursor.earlyKeys.inTurn(document, async () => {
      const { line, character } = this.spotNow(document, listed).cursor;
      const editor = await window.showTextDocument(document, { selection: new Range(line, character, line, character) });
      this.visit(editor, this.spotNow(document, listed));
    });
  }

  /** For any other row. VS Code goes to its place by itself, but an open plan may have changed since it was listed. */
  async followRow(uri: Uri, listed: Spot): Promise<void> {
    const document = workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
    if (!document) return;
    await this.cursor.earlyKeys.inTurn(document, async () => {
      // At once: words that fall into the question make it another to the server.
      const spot = this.spotNow(document, listed);
      this.cursor.earlyKeys.belong({}, new Position(spot.cursor.line, spot.cursor.character));
      const editor = await window.showTextDocument(document);
      this.visit(editor, { ...spot, cursor: this.cursor.in(editor) });
    });
  }

  /** For the server's buttons, which name a fork by its number. */
  async goToFork(uri: Uri, number: number): Promise<void> {
    const document = await workspace.openTextDocument(uri);
    await this.cursor.earlyKeys.inTurn(document, async () => {
      const editor = await window.showTextDocument(document);
      const place = (await this.places.soon(document)).find(({ title }) => title.startsWith(`${number}. `));
      if (place) this.visit(editor, place);
    });
  }

  async foldSettled(editor: TextEditor): Promise<void> {
    const selectionLines = this.states.of(editor.document)?.settledForks ?? [];
    if (selectionLines.length === 0) hint("No fork is settled yet.");
    // With no `levels`, a fork that is folded already would fold its parent.
    else await commands.executeCommand("editor.fold", { selectionLines, levels: 1, direction: "down" });
  }

  dispose(): void {
    this.boxes.dispose();
    this.chooser.dispose();
    this.reopenings.dispose();
  }

  /** The row may have been listed while words were astray in its question, which made that another. */
  private spotNow(document: TextDocument, listed: Spot): Spot {
    const places = this.places.now(document) ?? [];
    const [namesake, ...others] = places.filter(({ title }) => title === listed.title);
    const place = places.find(({ asked }) => asked === listed.asked) ?? (others.length === 0 ? namesake : undefined);
    return place ? { ...place, cursor: { ...place.cursor, character: place.cursor.character + (place.typed ?? 0) } } : listed;
  }

  /** The next key after Undo is meant for the thread that it has reopened. */
  private returnTo(document: TextDocument, place: Place): void {
    const [editor, keys] = [window.activeTextEditor, this.cursor.earlyKeys];
    this.places.putBack(document, place);
    if (this.cursor.ledger.isUndoing) this.reopened = { document, place };
    else if (editor?.document === document) void keys.inTurn(document, () => this.jumpBack(editor, place));
  }

  /** It opens no box, which would take the next Undo. */
  private jumpBack(editor: TextEditor, reopened: Place): void {
    const place = this.places.now(editor.document)?.find(({ asked }) => asked === reopened.asked) ?? reopened;
    this.moves++;
    this.visit(editor, { ...place, lacks: place.lacks === "place" ? null : place.lacks });
  }

  /** The cursor goes on at once, and the server's edit follows. A refusal brings the cursor back. */
  private settle(editor: TextEditor, place: Place, name: string): void {
    const [from, action] = [this.cursor.in(editor), this.edit(editor, name, place)];
    this.reopenings.note(editor.document, place, action);
    this.settling = this.places.take(editor.document, place, action).then(() => {
      editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport); // It has pushed the cursor down.
    });
    this.goOnFrom(editor, place);
    const goBack = this.wayBack(editor, from);
    void action.then((isDone) => (isDone ? undefined : goBack()), goBack);
  }

  /** Gives a function that puts the cursor back at `from`, unless the person has typed or moved on by then. */
  private wayBack(editor: TextEditor, from: Position): () => Promise<void> {
    const [left, moves, find] = [this.cursor.in(editor), this.moves, noteLines(() => editor.document.getText())];
    return async () => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_ON_MS));
      await commands.executeCommand("noop"); // Once VS Code has answered, it has reported every key before that.
      const [at, line] = [this.cursor.in(editor), find(from.line)];
      const hasStayed = moves === this.moves && at.line === find(left.line) && at.character === left.character;
      if (!hasStayed || line === undefined || !editor.selection.isEmpty || !this.boxes.closeIfUnused()) return;
      this.cursor.place(editor, from.with({ line }));
    };
  }

  private goOnFrom(editor: TextEditor, place: Place): void {
    const others = this.places.now(editor.document)?.filter(({ asked }) => asked !== place.asked) ?? [];
    this.goOn(editor, others, "next", place.cursor.line);
  }

  private goOn(editor: TextEditor, places: Place[], to: "next" | "previous", from?: number): void {
    this.moves++;
    const here = from === undefined ? this.at(editor, places) : undefined;
    const { line } = this.cursor.in(editor);
    const open = places.filter(({ isOpen }) => isOpen).sort((one, other) => one.cursor.line - other.cursor.line);
    const ordered = to === "next" ? open : open.reverse();
    const isAhead = (place: Place) => (to === "next" ? place.cursor.line > (from ?? line) : place.cursor.line < line);
    const isVisited = here && open.includes(here) && here.cursor.line === line && here.asked === this.visited?.asked;
    const found = (isVisited ? ordered[ordered.indexOf(here) + 1] : ordered.find(isAhead)) ?? ordered[0];
    if (found) {
      this.visit(editor, found);
      return;
    }
    this.boxes.close();
    void this.sayWhoseTurn(editor).catch(() => undefined);
  }

  private async sayWhoseTurn({ document }: TextEditor): Promise<void> {
    await this.settling;
    // Where it finds none, the server first sends its state.
    if (await this.server.execute("workdoc.nextInput", document.uri, { edit: false })) return;
    hint(`No Input is waiting for an answer. ${this.states.of(document)?.standing ?? "This is no plan"}.`);
  }

  private visit(editor: TextEditor, place: Spot): void {
    this.chooser.leave();
    this.visited = place;
    this.cursor.jump(editor, new Position(place.cursor.line, place.cursor.character), place.lacks);
    if (place.lacks === "place") this.boxes.answer(editor.document, place);
    else this.boxes.close();
  }

  /** A comment inside a fork comes before the fork. */
  private at(editor: TextEditor, places: Place[]): Place | undefined {
    const { line } = this.cursor.in(editor);
    const here = places.filter(({ lines, cursor }) => (lines[0] <= line && line <= lines[1]) || cursor.line === line);
    const size = ({ lines }: Place) => lines[1] - lines[0];
    const smallest = here.filter((place) => here.every((other) => size(place) <= size(other)));
    return smallest.find(({ asked }) => asked === this.visited?.asked) ?? smallest[0];
  }
}
