/** Knows which thread each action was on, so that `O` after an undo goes back there before the page has caught up. */

import { type Edit, memory, remember, send, wordsOf } from "./host";
import { restore } from "./showing";
import { forget, write } from "./typing";

const undone: Edit[] = [];
let returnTo: string | undefined;

/** For a command that edits the plan. */
export async function sendEdit(edit: Edit, command: string, values: object): Promise<boolean> {
  [undone.length, returnTo] = [0, undefined];
  remember({ edits: [...(memory.edits ?? []), edit] });
  const isDone = await send(command, values);
  if (!isDone) remember({ edits: memory.edits?.filter((each) => each !== edit) });
  return isDone;
}

export async function retraceEdit(way: "undo" | "redo"): Promise<void> {
  const edit = retrace(way);
  if (await send(way)) return;
  if (edit) retrace(way === "undo" ? "redo" : "undo");
  returnTo = undefined;
}

/** Undoing a press gives its condition back to the box. */
function retrace(way: "undo" | "redo"): Edit | undefined {
  const edits = memory.edits ?? [];
  const edit = way === "undo" ? edits.at(-1) : (undone.pop() ?? { asked: "" });
  if (!edit) return undefined;
  if (way === "undo") undone.push(edit);
  remember({ edits: way === "undo" ? edits.slice(0, -1) : [...edits, edit] });
  returnTo = way === "undo" ? edit.asked : undefined;
  if (!edit.condition) return edit;
  if (way === "undo") write(edit.asked, edit.condition + wordsOf(edit.asked));
  else if (wordsOf(edit.asked) === edit.condition) forget(edit.asked);
  restore();
  return edit;
}

/** The thread whose action was just undone. It is given once. */
export function takeUndone(): string | undefined {
  const asked = returnTo;
  returnTo = undefined;
  return asked;
}
