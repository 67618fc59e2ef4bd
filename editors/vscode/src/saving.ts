/** Keeps the file on disk current after the server edited a clean buffer. */

import type { Stats } from "node:fs";
import {
  commands,
  Disposable,
  TabInputText,
  type TextDocument,
  TextDocumentSaveReason,
  type TextDocumentWillSaveEvent,
  Uri,
  window,
  workspace,
} from "vscode";
import { documentAt, typedSoFar } from "./editing";
import { lastStats } from "./lastRead";
import { guardNewerFile } from "./sameSize";
import { inTime } from "./waiting";

/** VS Code allows 1,500. */
const MOST_HOLD_MS = 1350;

/** A save, by what had been typed when it was asked for. */
interface Asked {
  typed: string;
  isManual: boolean;
}

type Hold = (document: TextDocument, isPersons: boolean) => Promise<void> | undefined;

const holds = new Set<Hold>();
const unannounced = new Set<{ document: TextDocument }>();
const underWay = new Set<Thenable<unknown>>();
let ended = 0;
/** The documents whose last save to begin was the person's own. */
const savedByPerson = new WeakSet<TextDocument>();
/** Each document's last save. It has been written once `read` is no longer the file that VS Code knows. */
const lastSaves = new WeakMap<TextDocument, Asked & { read: Stats | undefined }>();
const secondTries = new WeakSet<TextDocument>();
/** What each document's last save should wait for, until that is done. */
const awaited = new WeakMap<TextDocument, Promise<unknown>>();

export async function saveOurEdit({ uri, version }: { uri: string; version: number }): Promise<void> {
  // One that VS Code has queued behind another may begin so late that it passes for the person's.
  while (underWay.size > 0) await Promise.allSettled(underWay);
  const document = documentAt(uri);
  // `isDirty` is false after a save, even where an edit came during it.
  if (document?.version === version) await whileSaving(document, async () => document.version === version && saveUnasked(document));
}

/** Whatever it holds by then. It starts no pass. */
export function saveQuietly(document: TextDocument): Promise<void> {
  return whileSaving(document, () => saveUnasked(document));
}

async function saveUnasked(document: TextDocument): Promise<void> {
  const save = { document };
  unannounced.add(save);
  try {
    await document.save();
  } finally {
    unannounced.delete(save);
  }
}

/** Once VS Code has set the flag, it has reported each key before that. So no save of the person's is taken for ours. */
async function whileSaving(document: TextDocument, save: () => Thenable<unknown>): Promise<void> {
  const saved = commands.executeCommand("setContext", "workdoc.isSaving", true).then(() => {
    savedByPerson.delete(document);
    return save();
  });
  underWay.add(saved);
  try {
    await saved;
  } finally {
    underWay.delete(saved);
    ended++;
    if (underWay.size === 0) void commands.executeCommand("setContext", "workdoc.isSaving", false);
  }
}

export function ourSaves(): { begun: number; ended: number } {
  return { begun: ended + underWay.size, ended };
}

/** VS Code drops a save that is asked for during another, or takes it for the same. So while `isSaving`, the key tells us too. */
export async function saveAfterOurs(document: TextDocument): Promise<void> {
  if (!savedByPerson.has(document) || underWay.size > 0) await saveForPerson(document, typedSoFar(document));
}

/** Makes a save late that they asked for when that had been typed. Words that were begun after it must start no pass. */
async function saveForPerson(document: TextDocument, typed: string): Promise<void> {
  while (underWay.size > 0) await Promise.allSettled(underWay);
  await whileSaving(document, () => {
    if (typedSoFar(document) !== typed) return saveUnasked(document);
    // Unlike `save`, the command works where nothing is left to write.
    return window.activeTextEditor?.document === document ? commands.executeCommand("workbench.action.files.save") : document.save();
  });
}

/** `hold` gives the work that a save should wait for, if there is any: typed words must have their place and their room. */
export function holdSaves(hold: Hold): Disposable {
  holds.add(hold);
  return new Disposable(() => holds.delete(hold));
}

/**
 * Waits for the holds, then for the server. It is our one wait in a save, and comes after the server has been told.
 *
 * Once a listener has run out of time, VS Code tells no later one of that save. After four, it never calls that one again.
 */
export async function beforeSave(event: TextDocumentWillSaveEvent, askServer: () => Thenable<unknown>): Promise<[]> {
  const { document } = event;
  const asked = { read: lastStats(document), typed: typedSoFar(document), isManual: isPersons(event) };
  const work = heldWork(document, asked.isManual);
  const [moved, deadline] = [Promise.all(work), Date.now() + MOST_HOLD_MS];
  const isInTime = inTime(moved, MOST_HOLD_MS);
  if (work.length > 0) saveAgainIfOvertaken(document, asked, moved, isInTime);
  const prepared = (await isInTime) ? Promise.resolve(askServer()) : moved;
  const isPrepared = (await isInTime) && (await inTime(prepared, deadline - Date.now()));
  lastSaves.set(document, asked);
  if (!isPrepared && guardNewerFile(document) && !secondTries.has(document)) void inTime(prepared).then(() => saveAgainIfRefused(document));
  return [];
}

/** The server hears of no save while it starts. So a plan's is made again once it runs, and early words are in place. */
export function repeatEarlySaves(startUnderWay: () => Promise<unknown> | undefined): Disposable {
  return workspace.onWillSaveTextDocument(({ document, reason }) => {
    const start = startUnderWay();
    if (!start || !document.uri.path.endsWith(".workdoc.md")) return;
    const asked = { typed: typedSoFar(document), isManual: reason === TextDocumentSaveReason.Manual && underWay.size === 0 };
    saveAgainIfOvertaken(document, asked, Promise.all([start, ...heldWork(document, asked.isManual)]), Promise.resolve(false));
  });
}

/** Whether the save that has just been written could not wait, and will be made again. */
export function wasTooEarly(document: TextDocument): boolean {
  return awaited.has(document);
}

/** VS Code refuses to save over a newer file, and stops its autosave. Once the server has merged that in, a second try passes. */
export async function saveAgainIfRefused(document: TextDocument | undefined): Promise<void> {
  const asked = document && lastSaves.get(document);
  if (!asked?.read || !document || document.isClosed || lastStats(document) !== asked.read) return;
  lastSaves.delete(document);
  secondTries.add(document);
  await saveAgain(document, asked).finally(() => secondTries.delete(document));
}

function saveAgain(document: TextDocument, { isManual, typed }: Asked): Promise<void> {
  return isManual ? saveForPerson(document, typed) : saveQuietly(document);
}

function heldWork(document: TextDocument, isManual: boolean): Promise<void>[] {
  return [...holds].flatMap((hold) => hold(document, isManual) ?? []);
}

function isPersons({ document, reason }: TextDocumentWillSaveEvent): boolean {
  return reason === TextDocumentSaveReason.Manual && savedByPerson.has(document);
}

function saveAgainIfOvertaken(document: TextDocument, asked: Asked, moved: Promise<unknown>, isInTime: Promise<boolean>): void {
  const before = document.getText();
  awaited.set(document, moved);
  void Promise.allSettled([moved]).then(() => awaited.get(document) === moved && awaited.delete(document));
  const listener = workspace.onDidSaveTextDocument(async (saved) => {
    if (saved !== document) return;
    listener.dispose();
    const [reported, isEarly] = [document.getText(), awaited.get(document) === moved];
    await moved;
    // A late edit may have come after the writing, and yet before its report.
    if (isEarly || document.getText() !== ((await isInTime) ? reported : before)) await saveAgain(document, asked);
  });
}

/** VS Code calls a save of ours manual. It may take in typing or a formatter's work, and would then start a pass. */
export function withTrueReason(event: TextDocumentWillSaveEvent): TextDocumentWillSaveEvent {
  const ours = [...unannounced].find(({ document }) => document === event.document);
  if (!ours && event.reason === TextDocumentSaveReason.Manual) savedByPerson.add(event.document);
  return ours && unannounced.delete(ours) ? { ...event, reason: TextDocumentSaveReason.AfterDelay } : event;
}

/** The plan's words are saved under its new name, so that takes the old tab's place. */
export async function followMove({ uri, version, to }: { uri: string; version: number; to: string }): Promise<void> {
  const old = Uri.parse(uri).toString();
  const editor = window.visibleTextEditors.find(({ document }) => document.uri.toString() === old);
  if (editor?.document.version !== version) return;
  const { selection, viewColumn } = editor;
  await window.showTextDocument(Uri.parse(to), { selection, viewColumn, preview: false });
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  await window.tabGroups.close(
    tabs.filter(({ input, isDirty }) => input instanceof TabInputText && input.uri.toString() === old && !isDirty),
  );
}
