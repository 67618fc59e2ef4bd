export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no ${id}.`);
  return found;
}

export function all(selector: string): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(selector)];
}

/** The element whose `data-NAME` is `value`. */
export function marked(name: string, value: string | undefined): HTMLElement | null {
  return value === undefined ? null : document.querySelector(`[data-${name}="${CSS.escape(value)}"]`);
}

export function closest(node: EventTarget | null | undefined, selector: string): HTMLElement | null {
  const element = node instanceof Element ? node : node instanceof Node ? node.parentElement : null;
  return element?.closest<HTMLElement>(selector) ?? null;
}

/** Unfolds whatever hides it. */
export function goTo(target: HTMLElement | null | undefined, block: ScrollLogicalPosition = "center"): void {
  if (!target) return;
  if (!closest(target, "summary")) {
    for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
      fold.open = true;
  }
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block });
}

export function isInSight(element: HTMLElement): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < window.innerHeight && element.checkVisibility();
}

/** Those of the plan, without what was removed from it or added by the page. */
export function wordsIn(source: Range | Element): string {
  const copy = source instanceof Range ? source.cloneContents() : (source.cloneNode(true) as Element);
  for (const extra of copy.querySelectorAll("del, .badge, .sign, .actions, button.quiet")) extra.remove();
  for (const part of copy.querySelectorAll("[data-block], td, th, .letter")) part.append(" ");
  return copy.textContent.replace(/\s+/g, " ").trim();
}
