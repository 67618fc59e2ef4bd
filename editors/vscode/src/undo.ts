/** Lets Undo pass over another program's write, which VS Code takes for a step of the person's. */

import { type Disposable, type TextDocumentChangeEvent, TextDocumentChangeReason, window, workspace } from "vscode";
import type { Cursor } from "./cursor";
import type { PlanStates } from "./planStates";
import type { Server } from "./server";
import { inTime } from "./waiting";

/** Only the server knows such a step, and it puts the change back afterwards. Waiting for it takes a turn, so that no letter is undone. */
export function undoOwnSteps(server: Server, states: PlanStates, { earlyKeys, ledger, retracer }: Cursor): Disposable {
  retracer.findLostRedo = async ({ uri }) => {
    const reply = server.execute("workdoc.redo", uri, { edit: false }).catch(() => null);
    return (await inTime(reply)) ? reply : null;
  };
  return workspace.onDidChangeTextDocument(async (event) => {
    const { document, reason, contentChanges } = event;
    if (reason !== TextDocumentChangeReason.Undo || contentChanges.length === 0 || !states.of(document)) return;
    const version = document.version;
    const { isPassed, repairs } = ledger.detoursOf(document).at(document.getText());
    const stopsAt = isPassed || repairs ? undefined : version; // Redo must not lead to a text that the person never made.
    const reply = server.execute("workdoc.undone", document.uri, { isOneStep: true, stopsAt }).catch(() => false);
    const wasOutsideWrite = inTime(reply).then((hasReplied) => hasReplied && reply);
    const goOn = () => earlyKeys.inTurn(document, async () => (await wasOutsideWrite) && retracer.undo("undo"));
    if (looksLikeTyping(event)) {
      if ((await wasOutsideWrite) && document.version === version) await goOn();
    } else if (ledger.isUndoing) retracer.passOverIf(wasOutsideWrite);
    else await goOn();
  });
}

/** No key waits for the server after such a step. */
function looksLikeTyping({ contentChanges: [change, ...more] }: TextDocumentChangeEvent): boolean {
  return more.length === 0 && Boolean(change?.range.isSingleLine && window.activeTextEditor?.selection.intersection(change.range));
}
