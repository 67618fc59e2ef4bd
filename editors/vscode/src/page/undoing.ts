/** Knows which thread each action was on, so that `O` after an undo goes back there before the page has caught up. */

import { memory, remember, send } from "./host";

let undone: string | undefined;

/** For a command that edits the plan. `asked` names its thread, if it has one. */
export async function sendEdit(asked: string, command: string, values: object): Promise<boolean> {
  undone = undefined;
  remember({ actedOn: [...(memory.actedOn ?? []), asked] });
  const isDone = await send(command, values);
  const last = memory.actedOn?.lastIndexOf(asked) ?? -1;
  if (!isDone && last >= 0) remember({ actedOn: memory.actedOn?.toSpliced(last, 1) });
  return isDone;
}

export async function retraceEdit(way: "undo" | "redo"): Promise<void> {
  const before = memory.actedOn ?? [];
  remember({ actedOn: way === "undo" ? before.slice(0, -1) : [...before, undone ?? ""] });
  undone = way === "undo" ? before.at(-1) : undefined;
  if (await send(way)) return;
  remember({ actedOn: before });
  undone = undefined;
}

/** The thread whose action was just undone. It is given once. */
export function takeUndone(): string | undefined {
  const asked = undone;
  undone = undefined;
  return asked;
}
