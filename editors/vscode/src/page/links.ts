/** Follows links to the project's files and to places in the page. VS Code itself opens those that have an `href`. */

import { all, closest, goTo, marked, wordsIn } from "./dom";
import { tell } from "./host";

function slug(words: string): string {
  return words
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, "")
    .replace(/\s/g, "-")
    .replace(/^-+|-+$/g, "");
}

/** By GitHub's name for it, in which a second heading with the same words ends in `-1`. */
function headingNamed(anchor: string): HTMLElement | undefined {
  const seen = new Map<string, number>();
  return all("main :is(h1, h2, h3, h4, h5, h6, .title)[data-block]").find((heading) => {
    const name = slug(wordsIn(heading));
    const count = seen.get(name) ?? 0;
    seen.set(name, count + 1);
    return (count ? `${name}-${count}` : name) === slug(anchor);
  });
}

function follow(event: Event): void {
  const link = closest(event.target, "[role=link]");
  if (!link) return;
  event.preventDefault();
  const { file, anchor = "" } = link.dataset;
  if (file) tell("open", { target: file });
  else goTo(marked("note", anchor) ? closest(marked("note", anchor), ".block") : headingNamed(anchor), "start");
}

document.addEventListener("click", (event) => {
  // A drag over a link's words selects them, for a comment.
  const selection = window.getSelection();
  if (selection?.isCollapsed !== false || !selection.containsNode(event.target as Node, true)) follow(event);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter") follow(event);
});
