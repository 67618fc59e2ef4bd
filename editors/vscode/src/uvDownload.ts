/** Fetches uv from the package index, for a machine that has neither it nor a Python. uv then fetches Python. */

import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { unzipSync } from "fflate";
import { IS_WINDOWS } from "./programs";

const VERSION = "0.13.17";
/** How each system's wheel ends. Those for musl are static, and so run on any Linux. */
const WHEELS: Record<string, string> = {
  "linux x64": "musllinux_1_1_x86_64",
  "linux arm64": "musllinux_1_1_aarch64",
  "darwin x64": "macosx_10_12_x86_64",
  "darwin arm64": "macosx_11_0_arm64",
  "win32 x64": "win_amd64",
  "win32 arm64": "win_arm64",
};

/** Returns the program's path, in `folder`. */
export async function downloadUv(folder: string, signal?: AbortSignal): Promise<string> {
  const name = IS_WINDOWS ? "uv.exe" : "uv";
  try {
    const wheel = await downloadWheel(signal);
    const [program] = Object.values(unzipSync(wheel, { filter: (file) => file.name.endsWith(`/scripts/${name}`) }));
    if (!program) throw new Error("its wheel holds no program");
    await mkdir(folder, { recursive: true });
    await writeFile(path.join(folder, name), program, { mode: 0o755 });
    return path.join(folder, name);
  } catch (cause) {
    const why = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`It needs uv or Python 3.11 or later. Neither is on PATH, and uv could not be downloaded: ${why}.`, {
      cause,
    });
  }
}

async function downloadWheel(signal?: AbortSignal): Promise<Uint8Array> {
  const { UV_DEFAULT_INDEX, UV_INDEX_URL, PIP_INDEX_URL } = process.env;
  const index = UV_DEFAULT_INDEX || UV_INDEX_URL || PIP_INDEX_URL || "https://pypi.org/simple";
  const page = await download(new URL(`${index.replace(/\/$/, "")}/uv/`), signal);
  const links = [...(await page.text()).matchAll(/href="([^"]+)"/g)].map(([, href = ""]) => new URL(href, page.url));
  const ending = `${WHEELS[`${process.platform} ${process.arch}`]}.whl`;
  const link = links.find(({ pathname }) => pathname.includes(`/uv-${VERSION}-`) && pathname.endsWith(ending));
  if (!link) throw new Error(`the package index has no uv ${VERSION} for this system`);
  const wheel = new Uint8Array(await (await download(link, signal)).arrayBuffer());
  if (link.hash !== `#sha256=${createHash("sha256").update(wheel).digest("hex")}`) {
    throw new Error("its digest is not the one in the package index");
  }
  return wheel;
}

async function download(address: URL, signal?: AbortSignal): Promise<Response> {
  // The error that `fetch` gives for these would show the password.
  if (address.username || address.password) throw new Error(`${address.host} needs a password`);
  const response = await fetch(address, { signal, headers: { accept: "text/html, */*;q=0.1" } }).catch(() => {
    throw new Error(`${address.host} cannot be reached`);
  });
  if (!response.ok) throw new Error(`${address.host} answered ${response.status}`);
  return response;
}
