/** Has VS Code ask for the outline again when a pass starts or ends, which changes it with no edit. */

import { Disposable, languages } from "vscode";
import { MARKDOWN } from "./client";
import type { PlanStates } from "./planStates";

export function outlineRefresh(states: PlanStates): Disposable {
  let running = "";
  let provider: Disposable | undefined;
  const listener = states.onChange(() => {
    const now = states.running.join(" ");
    if (now === running) return;
    running = now;
    // There is no API for this, but the outline is cached for one set of providers: swap in an empty one.
    provider?.dispose();
    provider = languages.registerDocumentSymbolProvider(MARKDOWN, { provideDocumentSymbols: () => undefined });
  });
  return new Disposable(() => {
    listener.dispose();
    provider?.dispose();
  });
}
