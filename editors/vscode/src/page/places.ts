/** Finds a block again after the plan has changed. Its name alone will not do: that goes with its words. */

import { all, closest, marked, wordsIn } from "./dom";
import type { Place } from "./messages";

/** The share of their words that two texts have in common. */
export function likeness(one: string, other: string): number {
  const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  const [first, second] = [wordsOf(one), wordsOf(other)];
  const shared = [...first].filter((word) => second.has(word)).length;
  return one === other ? 1 : shared / (first.size + second.size - shared + 1);
}

function places(): Place[] {
  const blocks = all("[data-block]");
  const texts = blocks.map(wordsIn);
  let heading = "";
  return blocks.map((block, index) => {
    const [above = "", text = "", below = ""] = [texts[index - 1], texts[index], texts[index + 1]];
    if (block.matches("h1, h2, h3, h4, h5, h6, .title")) heading = text;
    const asked = closest(block, "[data-asked]")?.dataset["asked"];
    return { block: block.dataset["block"] ?? "", text, heading, above, below, asked };
  });
}

export function placeOf(block: HTMLElement | null | undefined): Place | undefined {
  return block ? places().find((place) => place.block === block.dataset["block"]) : undefined;
}

/** The block that is most like it, in its words and its surroundings. */
export function placeNow(was: Place | undefined): Place | undefined {
  const now = places();
  if (!was) return now[0];
  const scores = now.map(
    (place) =>
      4 * likeness(was.text, place.text) +
      (was.asked && was.asked === place.asked ? 5 : 0) +
      3 * likeness(was.heading, place.heading) +
      likeness(was.above, place.above) +
      likeness(was.below, place.below) +
      (was.block === place.block ? 0.01 : 0),
  );
  return now[scores.indexOf(scores.reduce((best, score) => Math.max(best, score), 0))];
}

export function blockAt(place: Place | undefined): HTMLElement | null {
  return marked("block", place?.block);
}
