/** What the box over the text asks for, a comment or an answer, and where its words go. */

import { type Disposable, type TextDocument, type TextEditor, window } from "vscode";
import type { Cursor } from "./cursor";
import type { Drafts } from "./drafts";
import { noteLines } from "./keepingPlace";
import type { Places } from "./places";
import type { Spot } from "./protocol";
import { holdSaves } from "./saving";
import type { Server } from "./server";
import { type Asking, WordsBox } from "./wordsBox";

const LONGEST_QUOTE = 60;

export class Boxes implements Disposable {
  private readonly box: WordsBox;
  /** The plan that the box was last opened for. */
  private document: TextDocument | undefined;
  private readonly saves = holdSaves((document, isPersons) =>
    isPersons && (this.box.isAsking || this.cursor.ledger.waiting(document).length > 0) ? this.sendForSave(document) : undefined,
  );

  constructor(
    private readonly server: Server,
    private readonly places: Places,
    private readonly cursor: Cursor,
    drafts: Drafts,
  ) {
    this.box = new WordsBox(drafts, () => cursor.earlyKeys.caughtUp());
  }

  /** Reads a selection at once, ahead of the next key, and gives the command that asks for the comment's words. */
  commentOn(editor: TextEditor): () => void {
    const { document, selection } = editor;
    const { end } = selection;
    const last = end.character === 0 && !selection.isSingleLine ? end.line - 1 : end.line;
    const asking = selection.isEmpty ? undefined : this.askingForComment(document, last, document.getText(selection));
    return () => this.ask(document, asking ?? this.askingForComment(document, this.cursor.in(editor).line));
  }

  answer(document: TextDocument, place: Spot, lead = ""): void {
    this.ask(document, this.askingForAnswer(document, place, lead));
  }

  /** As if the words had been typed in a box, and sent. */
  say(document: TextDocument, place: Spot, words: string): Promise<void> {
    return this.box.deliver({ asking: this.askingForAnswer(document, place), words });
  }

  send(): void {
    void this.box.send();
  }

  /** False if the box is open and holds words. */
  closeIfUnused(): boolean {
    return this.box.closeIfUnused();
  }

  close(): void {
    this.box.close();
  }

  dispose(): void {
    this.close();
    this.saves.dispose();
  }

  private askingForComment(document: TextDocument, shownAt: number, on = ""): Asking {
    const { ledger, earlyKeys } = this.cursor;
    const textAt = (line: number) => ledger.trueText(document).split(/\r?\n/)[line] ?? "";
    const [line, find] = [ledger.trueLineNumber(document, shownAt), noteLines(() => ledger.trueText(document))];
    const lineText = textAt(line);
    const lineNow = () => Math.min(find(line) ?? (find(line - 1) ?? line - 1) + 1, document.lineCount - 1);
    const about = (on || lineText).trim().replace(/\s+/g, " ").slice(0, LONGEST_QUOTE);
    // The plan may change while the words are typed, and again before the server has them.
    const request = async (text: string): Promise<boolean> => {
      const now = find(line);
      if (now === undefined) void window.showWarningMessage("Not done: that line has changed; try again.");
      const values = now !== undefined && { position: { line: now }, lineText: textAt(now), on, text, quiet: true };
      const result = values && (await this.server.execute("workdoc.comment", document.uri, values));
      if (!result || !result.refusal) return Boolean(result);
      return (await this.server.isWorthAnotherTry(document, result.refusal)) && request(text);
    };
    return {
      key: `${document.uri.toString()} comment`,
      title: about ? `Comment on “${about}”` : "Comment",
      send: (text) => earlyKeys.askServer(() => request(text)),
      again: () => this.askingForComment(document, lineNow(), textAt(lineNow()) === lineText ? on : ""),
    };
  }

  private askingForAnswer(document: TextDocument, place: Spot, lead = ""): Asking {
    const before = this.places.now(document)?.map(({ asked }) => asked) ?? [];
    // The question as it now reads is a new one, where it stood among the others.
    const again = () => {
      const now = this.places.now(document) ?? [];
      const heir = now.some(({ asked }) => asked === place.asked) ? undefined : now[before.indexOf(place.asked)];
      return heir && !before.includes(heir.asked) ? this.askingForAnswer(document, heir) : this.askingForAnswer(document, place, lead);
    };
    const send = async (text: string) => {
      const request = (pressedAt: number) => this.server.act(document, { asked: place.asked, action: "say", text, pressedAt });
      const saying = this.cursor.earlyKeys.askServer(request);
      await this.places.take(document, place, saying);
      return saying;
    };
    return { key: `${document.uri.toString()} ${place.asked}`, lead, title: place.title, send, again };
  }

  private async sendForSave(document: TextDocument): Promise<void> {
    await this.cursor.earlyKeys.caughtUp();
    const sent = document === this.document ? this.box.send() : undefined;
    if (sent) this.box.close();
    await sent;
  }

  private ask(document: TextDocument, asking: Asking): void {
    this.document = document;
    this.cursor.earlyKeys.belong({ toBox: this.box.ask(asking) });
  }
}
