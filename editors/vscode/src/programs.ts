/** Finds and runs programs, never from the working folder, which may be a cloned repository. */

import { spawn } from "node:child_process";
import { access, constants, stat } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";

export const IS_WINDOWS = process.platform === "win32";
/** Where `init --user` puts the link by which hooks find workdoc. */
export const LINK = path.join(homedir(), ".local/share/workdoc/bin", IS_WINDOWS ? "workdoc.exe" : "workdoc");

export async function findProgram(name: string): Promise<string | undefined> {
  const expanded = name.replace(/^~(?=[/\\])/, () => homedir());
  const folders = path.basename(name) === name ? (process.env.PATH ?? "").split(path.delimiter) : [];
  const places = [expanded, ...folders.map((folder) => path.join(folder, name))];
  for (const place of places.filter((place) => path.isAbsolute(place))) {
    const file = IS_WINDOWS && !/\.exe$/i.test(place) ? `${place}.exe` : place;
    // The link may lead to our own earlier copy, which would then never be updated.
    if ((file !== LINK || place === expanded) && (await isProgram(file))) return file;
  }
  return undefined;
}

async function isProgram(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK);
    return (await stat(file)).isFile();
  } catch {
    return false;
  }
}

export interface RunOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  onOutput?: (text: string) => void;
}

/** Rejects with the end of the program's output if it fails. */
export function run(program: string, args: string[], { onOutput, ...options }: RunOptions): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
    let tail = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        tail = (tail + text).slice(-600);
        onOutput?.(text);
      });
    }
    child.on("error", reject);
    child.on("close", (code) => {
      if (code === 0) resolve();
      else reject(new Error(`${path.basename(program)} failed: ${tail.trim()}`));
    });
  });
}
