/** Tells a click that was aimed at one thread's button from one that hit what has just taken its place. */

import { all, closest, isInSight } from "./dom";

const AIMING_MS = 1000;

/** Where the threads' buttons stood before each recent rendering. */
let layouts: { until: number; buttons: { name: string; box: DOMRect }[] }[] = [];

function nameOf(button: HTMLElement): string {
  return `${closest(button, "[data-asked]")?.dataset["asked"] ?? ""} ${button.textContent}`;
}

/** Call this before the page changes. */
export function noteButtons(): void {
  const buttons = all(".thread button")
    .filter(isInSight)
    .map((button) => ({ name: nameOf(button), box: button.getBoundingClientRect() }));
  layouts = [...layouts.filter(({ until }) => Date.now() < until), { until: Date.now() + AIMING_MS, buttons }];
}

/** Whether another button stood under the pointer a moment ago. A key's click has no `detail`. */
export function missesItsAim(button: HTMLElement, { clientX: x, clientY: y, detail }: MouseEvent): boolean {
  if (detail === 0 || !closest(button, ".thread")) return false;
  return layouts
    .flatMap(({ until, buttons }) => (Date.now() < until ? buttons : []))
    .some(({ name, box }) => name !== nameOf(button) && box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
}
