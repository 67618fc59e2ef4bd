/** A step's part of a file, in VS Code's own diff. The server supplies each side that the disk does not have. */

import { commands, type Disposable, Uri, type ViewColumn, window, workspace } from "vscode";
import type { Server } from "./server";

export const VERSION_SCHEME = "workdoc-work";

export interface Sides {
  root: string;
  path: string;
  oldPath: string | null;
  before: string | null;
  after: string | null;
}

/** One side, as the query of its URI. With no state, the file is not there. */
interface Version {
  plan: string;
  /** The file as it is named now. */
  file: string;
  path: string;
  state: string | null;
}

function versionAt(uri: Uri): Version {
  return JSON.parse(uri.query) as Version;
}

/** The file that a document is, or is a version of. */
export function fileOf(uri: Uri): Uri {
  return uri.scheme === VERSION_SCHEME ? Uri.parse(versionAt(uri).file) : uri;
}

export function provideVersions(server: Server): Disposable {
  return workspace.registerTextDocumentContentProvider(VERSION_SCHEME, {
    async provideTextDocumentContent(uri) {
      const { plan, path, state } = versionAt(uri);
      if (!state) return "";
      await server.startOnce();
      const version = await server.execute("workdoc.workText", Uri.parse(plan), { path, state });
      if (!version) throw new Error("That version of the file is no longer kept.");
      return version.text;
    },
  });
}

export async function openDiff(server: Server, plan: Uri, sides: Sides, viewColumn?: ViewColumn): Promise<void> {
  const file = Uri.joinPath(Uri.parse(sides.root), sides.path);
  const uriOf = (path: string, state: string | null) => {
    const version: Version = { plan: plan.toString(), file: file.toString(), path, state };
    return Uri.from({ scheme: VERSION_SCHEME, path: `/${path}`, query: JSON.stringify(version) });
  };
  const after = sides.after && (await server.execute("workdoc.workText", plan, { path: sides.path, state: sides.after }));
  if (after === null && sides.after) {
    void window.showWarningMessage("That file has just changed. Look again.");
    return;
  }
  const left = uriOf(sides.oldPath ?? sides.path, sides.before);
  const right = after && after.isCurrent ? file : uriOf(sides.path, sides.after);
  const title = `${sides.path.split("/").at(-1) ?? ""} (the work)`;
  await commands.executeCommand("vscode.diff", left, right, title, { viewColumn });
}
