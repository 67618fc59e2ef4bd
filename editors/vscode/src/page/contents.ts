/** The list of headings in the bar. It opens at the one that is being read, and closes once it has done its work. */

import { all, byId, closest, marked } from "./dom";

function markCurrent(): void {
  const entries = all("#contents button");
  const isAbove = (entry: HTMLElement) =>
    (marked("block", entry.dataset["goBlock"])?.getBoundingClientRect().top ?? Infinity) < window.innerHeight / 3;
  const current = entries.findLast(isAbove) ?? entries[0];
  for (const entry of entries) entry.ariaCurrent = entry === current ? "location" : null;
  current?.focus();
}

document.addEventListener(
  "toggle",
  ({ target }) => {
    if (closest(target, "#contents:popover-open")) markCurrent();
  },
  true,
);

document.addEventListener("focusin", ({ target }) => {
  if (closest(target, "main") && document.querySelector("#contents:popover-open")) byId("contents").hidePopover();
});
