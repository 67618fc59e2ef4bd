/** Makes links of the names of files that the project has, and shows its images. */

import { all } from "./dom";
import { tell } from "./host";
import type { Files, Wanted } from "./messages";
import { showPicture } from "./pictures";
import { keepingPlace } from "./scrolling";

/** Files come and go without a word to us. */
const FRESH_MS = 3000;

let files = new Map<string, Files[string]>();
let asked = { targets: new Set<string>(), at: 0 };

export function askForFiles(): void {
  const pictures = all("[data-image]").map((each) => each.dataset["image"] ?? "");
  const targets = new Set([...pictures, ...all("[data-file]").map((each) => each.dataset["file"] ?? "")]);
  const isKnown = [...targets].every((target) => asked.targets.has(target));
  if (targets.size === 0 || (isKnown && Date.now() < asked.at + FRESH_MS)) return;
  asked = { targets, at: Date.now() };
  const images = Object.fromEntries(pictures.map((target) => [target, files.get(target)?.version ?? ""]));
  tell("find", { targets: [...targets], images } satisfies Wanted);
}

export function noteFiles(found: Files): void {
  const earlier = files;
  const isSame = (target: string) => earlier.has(target) && earlier.get(target)?.version === found[target]?.version;
  const targets = Object.keys(found);
  if (targets.length === earlier.size && targets.every(isSame)) return;
  files = new Map();
  for (const [target, file] of Object.entries(found))
    files.set(target, (isSame(target) ? earlier.get(target) : file.image ? file : undefined) ?? {});
  keepingPlace(showFiles);
}

export function showFiles(): void {
  for (const link of all("[data-file]")) {
    const isThere = files.has(link.dataset["file"] ?? "");
    if (isThere === (link.role === "link")) continue;
    link.role = isThere ? "link" : null;
    if (isThere) link.tabIndex = 0;
    else link.removeAttribute("tabindex");
  }
  for (const holder of all("[data-image]"))
    showPicture(holder, files.get(holder.dataset["image"] ?? "")?.image, holder.textContent);
}
