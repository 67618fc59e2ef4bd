/** The review's page: what listens to the keys, the pointer and the extension. */

import { leave, press, submit } from "./acting";
import { missesItsAim } from "./aiming";
import { beginComment, confirmComment, placeRemarkButton } from "./commenting";
import "./contents";
import { byId, closest, goTo, marked } from "./dom";
import { askForFiles, noteFiles } from "./files";
import { noteQuestion } from "./held";
import { memory, onUpdate, remember, send, tell } from "./host";
import { endRun, onKey } from "./keys";
import "./links";
import { enter, toChange } from "./moving";
import { makeRoomForBar, restore, returnToBox, show } from "./showing";
import { forget, write } from "./typing";
import { askForWork, noteTree, showView, withWork } from "./work";

document.addEventListener("keydown", onKey);
document.addEventListener("pointerdown", endRun);
document.addEventListener("pointerdown", ({ target }) => closest(target, "textarea") ?? remember({ typedIn: undefined }));
window.addEventListener("blur", endRun);
window.addEventListener("focus", returnToBox);

document.addEventListener("click", (event) => {
  const button = closest(event.target, "button[type=button]:not([popovertarget])");
  if (!button) return;
  const { step: by, goBlock, goThread, view } = button.dataset;
  if (button === byId("remark")) beginComment();
  else if (button === byId("reread")) confirmComment();
  else if (button.matches(".margin")) beginComment(button);
  else if (view) showView(view);
  else if (by) toChange(Number(by));
  else if (goBlock !== undefined) goTo(marked("block", goBlock), "start");
  else if (goThread) enter(marked("thread", goThread));
  else if (event.detail < 2) void (missesItsAim(button, event) ? send("missed") : press(button));
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target instanceof HTMLFormElement) void submit(event.target);
});

document.addEventListener("reset", (event) => {
  event.preventDefault();
  leave("comment");
  forget("comment");
  restore();
});

document.addEventListener("input", (event) => {
  const box = event.target;
  if (box instanceof HTMLTextAreaElement) write(box.dataset["draft"] ?? "", box.value, event);
});

document.addEventListener("focusin", ({ target }) => {
  const typedIn = target instanceof HTMLTextAreaElement ? (target.dataset["draft"] ?? "") : undefined;
  remember({ typedIn });
  if (typedIn !== undefined) noteQuestion(typedIn);
});

document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target instanceof HTMLDetailsElement)
      remember({ folds: { ...memory.folds, [target.dataset["fold"] ?? ""]: target.open } });
    askForWork();
  },
  true,
);

// A press on it would clear the selection that it is about.
byId("remark").addEventListener("mousedown", (event) => event.preventDefault());
document.addEventListener("selectionchange", placeRemarkButton);
document.addEventListener("focusin", placeRemarkButton);
window.addEventListener("resize", makeRoomForBar);
window.addEventListener("scrollend", () => remember({ scroll: window.scrollY }));

onUpdate((update) => {
  const [{ files, isUnsaved }, page] = [update, withWork(update)];
  askForWork();
  if (isUnsaved !== undefined) byId("unsaved").hidden = !isUnsaved;
  if (files) noteFiles(files);
  if (page === undefined) return;
  if (!byId("plan").hasChildNodes()) tell("drawn", {});
  show(page);
  noteTree();
  askForFiles();
  placeRemarkButton();
});
