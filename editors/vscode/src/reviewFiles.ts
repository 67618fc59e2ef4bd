/** The project's files that a review names: opening them, and reading its images. The server says which they are. */

import { extname } from "node:path";
import { commands, FileType, Range, type TextDocument, Uri, ViewColumn, window, workspace } from "vscode";
import type { Files, Wanted } from "./page/messages";
import type { Server } from "./server";

const LARGEST_IMAGE = 10_000_000;
const IMAGE_TYPES: Record<string, string> = {
  ".avif": "image/avif",
  ".gif": "image/gif",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".webp": "image/webp",
};

export class ReviewFiles {
  constructor(
    private readonly document: TextDocument,
    private readonly server: Server,
  ) {}

  /** An image travels as data, so that the page needs no access to any folder. */
  async find({ targets, images }: Wanted): Promise<Files> {
    const places = await this.locate(targets);
    const files: Files = {};
    for (const [target, { uri }] of Object.entries(places)) {
      const file = Uri.parse(uri);
      const type = Object.hasOwn(images, target) && IMAGE_TYPES[extname(file.path).toLowerCase()];
      files[target] = type ? await image(file, type, images[target]).catch(() => ({})) : {};
    }
    return files;
  }

  /** Beside the review, which stays in sight. */
  async open(target: string, review: ViewColumn = ViewColumn.One): Promise<void> {
    const [place] = Object.values(await this.locate([target]));
    if (!place) return void window.showWarningMessage("That file is no longer in the project.");
    const [uri, line] = [Uri.parse(place.uri), Math.max((place.line ?? 1) - 1, 0)];
    if ((await workspace.fs.stat(uri)).type & FileType.Directory)
      return commands.executeCommand("revealInExplorer", uri);
    await commands.executeCommand("vscode.open", uri, {
      viewColumn: review === ViewColumn.One ? ViewColumn.Two : ViewColumn.One,
      selection: place.line ? new Range(line, 0, line, 0) : undefined,
    });
  }

  private async locate(targets: string[]) {
    return (await this.server.execute("workdoc.locate", this.document.uri, { targets })) ?? {};
  }
}

async function image(uri: Uri, type: string, known: string | undefined): Promise<Files[string]> {
  const { mtime, size } = await workspace.fs.stat(uri);
  const version = `${mtime} ${size}`;
  if (size > LARGEST_IMAGE) return {};
  if (version === known) return { version };
  return { version, image: `data:${type};base64,${Buffer.from(await workspace.fs.readFile(uri)).toString("base64")}` };
}
