/** The review's page: what the keys and the pointer do. */

import { beginComment, cancel, keepAsComment, placeRemarkButton, press, setDraft, submit } from "./acting";
import { all, byId, closest, goTo, isInSight, marked } from "./dom";
import { memory, onPage, remember } from "./host";
import { show } from "./showing";

/** The last place that was jumped to, since a button in the bar takes the focus from it. */
let last: HTMLElement | undefined;

function step(targets: HTMLElement[], by: number): HTMLElement | undefined {
  const focused = closest(document.activeElement, "main .block, main .thread");
  const here = focused ?? (last?.isConnected ? last : undefined);
  const isAhead = (target: HTMLElement) => {
    if (!here || !isInSight(here)) return target.getBoundingClientRect().top * by >= 0;
    const order = here.compareDocumentPosition(target);
    return (
      !(order & Node.DOCUMENT_POSITION_CONTAINS) &&
      Boolean(order & (by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING))
    );
  };
  const ordered = by > 0 ? targets : targets.toReversed();
  return (last = ordered.find(isAhead) ?? ordered[0]);
}

function enter(thread: HTMLElement | null | undefined): void {
  goTo(thread?.querySelector<HTMLElement>("button.option, textarea") ?? thread?.querySelector("summary") ?? thread);
}

const blocks = () => all("main [data-block]").filter((block) => block.checkVisibility());
const toChange = (by: number) => goTo(step(all("main .change"), by));

const KEYS: Record<string, () => void> = {
  j: () => goTo(step(blocks(), 1), "nearest"),
  k: () => goTo(step(blocks(), -1), "nearest"),
  n: () => toChange(1),
  p: () => toChange(-1),
  o: () => enter(step(all("main .thread.open"), 1)),
  c: beginComment,
  v: () => all(".verdicts button")[0]?.focus(),
};

const PAUSE_MS = 1500;
/** What has been typed outside any box, with no other key or pause between. */
let run = { keys: "", until: 0 };

/** A key is a shortcut until one that is none shows that the person is writing. */
function typeOutsideBox(event: KeyboardEvent): void {
  const before = event.timeStamp < run.until ? run.keys : "";
  const shortcut = KEYS[event.key.toLowerCase()];
  if (event.key === " " && !before) return;
  event.preventDefault();
  run = { keys: shortcut ? before + event.key : "", until: event.timeStamp + PAUSE_MS };
  if (shortcut) shortcut();
  else keepAsComment(before + event.key);
}

document.addEventListener("keydown", (event) => {
  const box = event.target instanceof HTMLTextAreaElement ? event.target : undefined;
  const isCharacter = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
  if (event.isComposing || event.altKey) return;
  if (box || !(isCharacter || event.key === "Shift")) run.keys = "";
  if (event.key === "Escape") {
    if (closest(box, "main")) closest(box, ".thread")?.querySelector<HTMLElement>("summary, button")?.focus();
    else cancel();
  } else if (box?.form && event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    void submit(box.form);
  } else if (!box && isCharacter) {
    typeOutsideBox(event);
  }
});

document.addEventListener("click", ({ target, detail }) => {
  const button = closest(target, "button[type=button]");
  if (!button) return;
  const { step: by, goBlock, goThread } = button.dataset;
  if (button === byId("remark")) beginComment();
  else if (by) toChange(Number(by));
  else if (goBlock !== undefined) goTo(marked("block", goBlock), "start");
  else if (goThread) enter(marked("thread", goThread));
  else if (detail < 2) void press(button);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target instanceof HTMLFormElement) void submit(event.target);
});

document.addEventListener("reset", (event) => {
  event.preventDefault();
  setDraft("comment", "");
  cancel();
});

document.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLTextAreaElement) setDraft(target.dataset["draft"] ?? "", target.value);
});

document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target instanceof HTMLDetailsElement)
      remember({ folds: { ...memory.folds, [target.dataset["fold"] ?? ""]: target.open } });
  },
  true,
);

// A press on it would clear the selection that it is about.
byId("remark").addEventListener("mousedown", (event) => event.preventDefault());
document.addEventListener("selectionchange", placeRemarkButton);
document.addEventListener("focusin", placeRemarkButton);
window.addEventListener("scrollend", () => remember({ scroll: window.scrollY }));

onPage((page) => {
  show(page);
  placeRemarkButton();
});
