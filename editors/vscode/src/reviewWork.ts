/** Keeps the work in a review up to date. It is rendered apart from the plan, so that git holds up no key. */

import type { TextDocument } from "vscode";
import type { WorkWanted } from "./page/messages";
import type { Server } from "./server";

const LEAST_REST_MS = 1500;
const REST_PER_WORK = 5;

export class ReviewWork {
  private wanted: WorkWanted | undefined;
  private isRendering = false;
  private isOutdated = false;
  private isOpening = true;
  private restsUntil = 0;

  constructor(
    private readonly document: TextDocument,
    private readonly server: Server,
    private readonly show: (sections: string[]) => void,
  ) {}

  /** The person has opened a file, or switched the view. */
  async want(wanted: WorkWanted): Promise<void> {
    this.wanted = wanted;
    await this.refresh();
  }

  /** A large repository is looked at less often. */
  async refreshIfRested(): Promise<void> {
    if (!this.isRendering && Date.now() > this.restsUntil) await this.refresh();
  }

  async refresh(): Promise<void> {
    this.isOutdated = true;
    if (this.isRendering || !this.wanted) return;
    this.isRendering = true;
    try {
      while (this.isOutdated) {
        const started = Date.now();
        this.isOutdated = false;
        const wanted = { ...this.wanted, opening: this.isOpening };
        const { sections, isPartial } = await this.server.execute("workdoc.workPage", this.document.uri, wanted);
        this.isOpening = false;
        this.show(sections);
        if (isPartial) this.isOutdated = true;
        this.restsUntil = Date.now() + Math.max(LEAST_REST_MS, REST_PER_WORK * (Date.now() - started));
      }
    } catch {
      // The server is not running, which it says itself, or the panel has closed.
    } finally {
      this.isRendering = false;
    }
  }
}
