/** Keeps the reader's place while what is above it changes in height. */

import { all, isInSight, marked } from "./dom";

const ARRIVING_MS = 10_000;

/** Where the reader was before a reload, and how near to that the page is, while its work and pictures are on their way. */
let resumed: { wanted: number; reached: number; until: number } | undefined;

export function resumeAt(wanted: number): void {
  resumed = { wanted, reached: 0, until: Date.now() + ARRIVING_MS };
  scrollAgain(wanted);
}

function scrollAgain(wanted: number): void {
  window.scrollTo(0, wanted);
  if (resumed) resumed.reached = window.scrollY;
}

/** For a picture that arrives after its page. */
export function keepingPlace(change: () => void): void {
  const restorePlace = notePlace();
  change();
  restorePlace();
}

/** By the box that is being typed in, or else by how far most of the blocks in sight have moved. */
export function notePlace(): () => void {
  const { wanted = 0, reached } = resumed ?? {};
  if (reached === window.scrollY && Date.now() < (resumed?.until ?? 0)) return () => scrollAgain(wanted);
  const typing = all("main textarea:focus").filter(isInSight);
  const inSight = (name: string) => [name, all(`[data-${name}]`).filter(isInSight)] as const;
  const kinds = [["draft", typing] as const, inSight("block"), inSight("fold")]; // The work has only folds.
  const [name, anchors] = kinds.find(([, found]) => found.length > 0) ?? ["", []];
  const places = anchors.map((anchor) => ({ key: anchor.dataset[name], top: anchor.getBoundingClientRect().top }));
  const isAtTop = window.scrollY === 0 && typing.length === 0;
  return () => {
    const shifts = places.flatMap(({ key, top }) => {
      const anchor = marked(name, key);
      return anchor?.checkVisibility() ? [anchor.getBoundingClientRect().top - top] : [];
    });
    if (!isAtTop) window.scrollBy(0, shifts.sort((a, b) => a - b)[Math.floor(shifts.length / 2)] ?? 0);
  };
}
