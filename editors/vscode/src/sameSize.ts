/** VS Code asks before it overwrites a newer file, but not where the size is the same, as after a tick or a new letter. */

import { appendFileSync } from "node:fs";
import { EndOfLine, type TextDocument } from "vscode";
import { lastStats, statOf } from "./lastRead";

/** For a save that the server has not prepared in time: whether the file is newer. A blank line at its end makes VS Code ask. */
export function guardNewerFile(document: TextDocument): boolean {
  const [then, now] = [lastStats(document), statOf(document)];
  if (!then || !now || now.mtimeMs === then.mtimeMs) return false;
  if (now.size === then.size) appendFileSync(document.uri.fsPath, document.eol === EndOfLine.CRLF ? "\r\n" : "\n");
  return true;
}
