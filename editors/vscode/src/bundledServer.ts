/** The wheel that the extension carries, and its installation in the extension's own storage. */

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import * as path from "node:path";
import type { ExtensionContext } from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { findProgram, IS_WINDOWS, run, type RunOptions } from "./programs";
import { downloadUv } from "./uvDownload";

const PYTHONS = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py"];
const COMPLETE = "installed";
const MAIN = "from workdoc_lsp.cli.main import main; main()";

export class BundledServer {
  private constructor(
    private readonly wheel: string,
    private readonly storage: string,
    /** Starts the name of every environment that holds this very wheel. */
    private readonly prefix: string,
  ) {}

  static async of(context: ExtensionContext): Promise<BundledServer> {
    const dist = context.asAbsolutePath("dist");
    const name = (await readdir(dist)).find((file) => file.endsWith(".whl"));
    if (!name) throw new Error("This build of the extension carries no server. Build it with `make vsix`.");
    const wheel = path.join(dist, name);
    const hash = createHash("sha256").update(await readFile(wheel));
    const storage = context.globalStorageUri.fsPath;
    await mkdir(storage, { recursive: true });
    return new BundledServer(wheel, storage, `server-${hash.digest("hex").slice(0, 12)}-`);
  }

  async installed(...args: string[]): Promise<Executable | undefined> {
    for (const name of await readdir(this.storage)) {
      const folder = path.join(this.storage, name);
      if (name.startsWith(this.prefix) && existsSync(path.join(folder, COMPLETE)) && existsSync(pythonIn(folder))) {
        return { command: pythonIn(folder), args: ["-I", "-c", MAIN, ...args] };
      }
    }
    return undefined;
  }

  /** Each try has a folder of its own, so that two windows can install at once. */
  async install(onStep: (step: string) => void, watching: Omit<RunOptions, "cwd">): Promise<void> {
    const options: RunOptions = { ...watching, cwd: this.storage };
    const folder = await mkdtemp(path.join(this.storage, this.prefix));
    const python = pythonIn(folder);
    try {
      onStep("creating a Python environment");
      let uv = await findProgram("uv");
      if (!uv && !(await createWithPython(folder, options))) {
        onStep("downloading uv and Python");
        uv = await downloadUv(path.join(folder, "uv"), options.signal);
        options.env = { ...process.env, UV_PYTHON_INSTALL_DIR: path.join(this.storage, "python") };
      }
      if (uv) await run(uv, ["venv", "--no-project", "--allow-existing", "--python", ">=3.11", folder], options);
      onStep("downloading its libraries");
      if (uv) await run(uv, ["pip", "install", "--python", python, this.wheel], options);
      else await run(python, ["-I", "-m", "pip", "install", "--no-input", "--no-compile", this.wheel], options);
      await discard(path.join(folder, "uv"));
      await writeFile(path.join(folder, COMPLETE), "");
    } catch (error) {
      await discard(folder);
      throw error;
    }
  }

  /** Keeps the last earlier copy, from which an agent's hook may be waiting for a save. */
  async discardEarlier(): Promise<void> {
    const earlier = [];
    for (const name of await readdir(this.storage)) {
      if (!name.startsWith("server-") || name.startsWith(this.prefix)) continue;
      const folder = path.join(this.storage, name);
      const mark = await stat(path.join(folder, COMPLETE)).catch(() => undefined);
      earlier.push({ folder, installedAt: mark?.mtimeMs ?? 0 });
    }
    earlier.sort((one, other) => other.installedAt - one.installedAt);
    for (const { folder } of earlier.slice(earlier[0]?.installedAt ? 1 : 0)) await discard(folder);
  }
}

function pythonIn(environment: string): string {
  return path.join(environment, IS_WINDOWS ? "Scripts/python.exe" : "bin/python");
}

/** Whether some Python on PATH could do it. Debian's cannot until its `venv` package is installed. */
async function createWithPython(folder: string, options: RunOptions): Promise<boolean> {
  for (const name of PYTHONS) {
    const python = await findProgram(name);
    if (!python) continue;
    try {
      await run(python, ["-I", "-c", "import sys; sys.exit(sys.version_info < (3, 11))"], options);
      await run(python, ["-I", "-m", "venv", "--clear", folder], options);
      return true;
    } catch {
      options.signal?.throwIfAborted();
    }
  }
  await discard(folder);
  return false;
}

/** Windows refuses while another window runs that server. The next update tries again. */
async function discard(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}
