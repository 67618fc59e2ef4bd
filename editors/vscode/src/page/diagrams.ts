/** Draws Mermaid diagrams. One that cannot be drawn stays as its source, with the reason. */

import { all } from "./dom";
import { showPicture } from "./pictures";
import { keepingPlace } from "./scrolling";

interface Drawing {
  picture?: string;
  failure?: string;
}

const MERMAID = new URL("mermaid.js", (document.currentScript as HTMLScriptElement).src).href;

/** By theme and source. One that is being drawn is empty. */
let drawings = new Map<string, Drawing>();

export function showDiagrams(): void {
  const isDark = !document.body.matches(".vscode-light, .vscode-high-contrast-light");
  const earlier = drawings;
  drawings = new Map();
  for (const code of all("[data-diagram]")) {
    const [holder, source = ""] = [code.parentElement, code.dataset["diagram"]];
    const key = `${String(isDark)} ${source}`;
    const drawing = drawings.get(key) ?? earlier.get(key) ?? begin(source, isDark);
    drawings.set(key, drawing);
    if (!holder || !(drawing.picture ?? drawing.failure)) continue;
    showPicture(holder, drawing.picture, source);
    if (drawing.failure) holder.dataset["failure"] = drawing.failure;
  }
}

function begin(source: string, isDark: boolean): Drawing {
  const drawing: Drawing = {};
  void (import(MERMAID) as Promise<typeof import("./mermaid")>)
    .then(({ draw }) => draw(source, isDark))
    .then(
      (svg) => (drawing.picture = `data:image/svg+xml,${encodeURIComponent(svg)}`),
      (error: unknown) => (drawing.failure = (error instanceof Error ? error.message : String(error)).split("\n")[0]),
    )
    .then(() => keepingPlace(showDiagrams));
  return drawing;
}

// VS Code tells of a new theme by the body's class.
new MutationObserver(showDiagrams).observe(document.body, { attributeFilter: ["class"] });
