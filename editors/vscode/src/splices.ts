/** Changes of a text, by offsets. */

export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Sorted, and cut so that none overlaps another. Those at one place stay in their order. */
export function inOrder(splices: Splice[]): Splice[] {
  let reached = 0;
  return splices
    .toSorted((one, other) => one.start - other.start)
    .map(({ start, end, text }) => ({ start: Math.max(start, reached), end: (reached = Math.max(end, reached)), text }));
}

export function spliced(text: string, splices: Splice[]): string {
  return inOrder(splices).reduceRight((sum, each) => sum.slice(0, each.start) + each.text + sum.slice(each.end), text);
}

/** The one splice that makes `wanted` of a text as it will be after its `repairs`, with those that lie outside it. */
export function splicesTo(wanted: string, text: string, repairs: Splice[]): Splice[] {
  const repaired = spliced(text, repairs);
  const most = Math.min(repaired.length, wanted.length);
  const isInsidePair = (offset: number) => /^(\r\n|[\ud800-\udbff][^])$/.test(wanted.slice(offset - 1, offset + 1));
  let [head, tail] = [0, 0];
  while (head < most && repaired[head] === wanted[head]) head++;
  if (isInsidePair(head)) head--;
  while (head + tail < most && repaired.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  if (isInsidePair(wanted.length - tail)) tail--;
  const [first, last] = [head, repaired.length - tail];
  const outside: Splice[] = [];
  let [start, end, grown] = [first, last, 0];
  let [lead, trail] = ["", ""];
  for (const repair of inOrder(repairs)) {
    const [from, to] = [repair.start - grown, repair.start - grown + repair.text.length];
    const before = grown;
    grown += repair.end - repair.start - repair.text.length;
    if (to <= first) [start, end] = [first + grown, last + grown];
    if (to <= first || from >= last) outside.push(repair);
    else {
      if (from < first) [start, lead] = [from + before, repaired.slice(from, first)];
      [end, trail] = [Math.max(last, to) + grown, repaired.slice(last, to)];
    }
  }
  return inOrder([...outside, { start, end, text: lead + wanted.slice(head, wanted.length - tail) + trail }].sort(byEnd));
}

function byEnd(one: Splice, other: Splice): number {
  return one.end - other.end;
}

/** Where an offset will be once the splices are made. */
export function offsetAfter(splices: Splice[], offset: number): number {
  const above = inOrder(splices).filter(({ start }) => start < offset);
  return above.reduce((sum, { start, end, text }) => sum + text.length - (Math.min(end, offset) - start), offset);
}

/** The reverse. */
export function offsetBefore(splices: Splice[], offset: number): number {
  return inOrder(splices).reduce((sum, { start, end, text }) => (start < sum ? sum + end - start - text.length : sum), offset);
}
