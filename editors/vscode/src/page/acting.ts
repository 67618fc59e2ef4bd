/** Buttons and forms. Each names its command and arguments itself. */

import { closest, goTo, marked } from "./dom";
import { boxOf, noteQuestion } from "./held";
import { drafts, keep, memory, remember, send, wordsOf } from "./host";
import { isUndoable } from "./messages";
import { blockAt, placeNow } from "./places";
import { restore } from "./showing";
import { forget, write } from "./typing";
import { sendEdit } from "./undoing";
import { treeSeen } from "./work";

function valuesOf(element: HTMLElement): object {
  return JSON.parse(element.dataset["arguments"] ?? "{}") as object;
}

/** The option of a box's thread whose letter is all that the words are. */
export function optionNamed(box: HTMLElement | null, words: string): HTMLElement | undefined {
  const options = closest(box, ".thread")?.querySelectorAll<HTMLElement>("button[data-label]") ?? [];
  return [...options].find((option) => option.dataset["label"]?.toLowerCase() === words.trim().toLowerCase());
}

/** No button passes over words that it would leave behind: an option takes them along, and any other waits. */
export async function press(button: HTMLElement): Promise<void> {
  const { command, reveal, begin, signs, held } = button.dataset;
  const thread = closest(button, ".thread");
  const [box, key = ""] = [boxOf(thread), thread?.dataset["asked"]];
  const takesWords = box && button.matches(".option");
  const scope = signs ? document.body : thread;
  const unsent = [...(scope?.querySelectorAll("textarea") ?? [])].find(
    (each) => each.value.trim() && !(takesWords && each === box),
  );
  if (held) await release(button, held);
  else if (unsent) pointOut(unsent);
  else if (reveal) {
    remember({ revealed: memory.revealed === reveal ? undefined : reveal });
    restore();
    marked("draft", reveal)?.focus();
  } else if (takesWords) {
    const text = optionNamed(box, box.value) ? "" : box.value;
    if (command) return deliver(key, command, { ...valuesOf(button), text: text.trim() }, text);
    write(key, `${begin}${text}`);
    restore();
    goTo(box, "nearest");
  } else if (command) {
    const values = { ...valuesOf(button), tree: signs && treeSeen() };
    await (isUndoable(command, values) ? sendEdit({ asked: key }, command, values) : send(command, values));
  }
}

export function pointOut(box: HTMLElement): void {
  if (closest(box, "[data-revealed]")) remember({ revealed: box.dataset["draft"] });
  restore();
  goTo(box, "nearest");
  void send("unsent");
}

export async function submit(form: HTMLFormElement): Promise<void> {
  const box = form.querySelector("textarea");
  const key = box?.dataset["draft"];
  if (!box || key === undefined || (box.name === "text" && !box.value.trim())) return;
  const option = optionNamed(box, box.value);
  if (form.matches(".held") || drafts.get(key)?.was !== undefined) pointOut(box);
  else if (option) await press(option);
  else if (key === "comment") await sendAsComment(key);
  else await deliver(key, form.dataset["command"] ?? "", { ...valuesOf(form), [box.name]: box.value.trim() });
}

function sendAsComment(key: string): Promise<void> {
  const { place, on, line } = drafts.get(key) ?? {};
  if (line) {
    const seen = { path: line.path, line: line.number, state: line.state };
    return deliver(key, "commentOnWork", { ...seen, text: wordsOf(key).trim() });
  }
  const now = placeNow(place);
  return deliver(key, "comment", { block: now?.block, on: on ?? "", text: wordsOf(key).trim() });
}

/** What the person decides for words that are held. */
async function release(button: HTMLElement, decision: string): Promise<void> {
  const form = closest(button, "form");
  const [key = "", successor = ""] = [form?.querySelector("textarea")?.dataset["draft"], form?.dataset["successor"]];
  if (decision === "comment" && wordsOf(key).trim()) return sendAsComment(key);
  if (decision === "use") {
    write(successor, [wordsOf(key), wordsOf(successor)].filter(Boolean).join("\n"));
    noteQuestion(successor);
  }
  forget(key);
  restore();
  goTo(boxOf(marked("asked", successor)), "nearest");
}

/** The words leave their box at once, so that they are not sent twice, and come back unless they reach the plan. */
async function deliver(key: string, command: string, values: object, condition?: string): Promise<void> {
  const draft = drafts.get(key);
  leave(key);
  forget(key);
  restore();
  if ((await sendEdit({ asked: key, condition }, command, values)) || !draft) return;
  keep(key, { ...draft, words: draft.words + wordsOf(key) });
  if (marked("revealed", key)) remember({ revealed: key });
  restore();
  // Words that are being typed elsewhere must not run on into these.
  if (!closest(document.activeElement, "textarea")) goTo(marked("draft", key), "nearest");
}

/** Takes the focus out of a box at once, so that the next key is a shortcut. Its words stay. */
export function leave(key: string): void {
  const thread = closest(marked("draft", key), ".thread");
  const heir = thread?.querySelector<HTMLElement>(":scope > summary") ?? thread;
  (heir ?? marked("key", key) ?? blockAt(drafts.get(key)?.place))?.focus({ preventScroll: true });
  remember({ typedIn: undefined });
  if (key === memory.revealed) remember({ revealed: undefined });
  if (!wordsOf(key).trim()) forget(key);
  restore();
}
