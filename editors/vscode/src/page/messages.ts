/** What passes between the review's page and the extension. */

export interface Request {
  id: number;
  /**
   * One of the server's, `undo`, `redo` or `save`; or `show` to begin, `keep` with the drafts, `unsent` to warn,
   * `drawn` for the first page, `find` with what is `Wanted`, `open` with a link's `target`.
   */
  command: string;
  values: object;
}

/** A block, with enough of its surroundings to find it again in another text. */
export interface Place {
  block: string;
  text: string;
  heading: string;
  above: string;
  below: string;
  asked?: string;
}

/** A question as it stood above the person's box. */
export interface Seen {
  lines: string[];
  /** The other questions of that time, none of which can be this one reworded. */
  others: string[];
}

/** A line of a diff. */
export interface CodeLine {
  fold: string;
  path: string;
  /** The version of the file that has it. */
  state: string;
  number: number;
  text: string;
}

/** How the page wants the work shown. It goes with the command `work`. */
export interface WorkWanted {
  folds: Record<string, boolean>;
  view: string;
}

/** Words that are not sent, and what they are about. */
export interface Draft {
  words: string;
  place?: Place;
  /** In place of a block. */
  line?: CodeLine;
  /** The words that a comment quotes. */
  on?: string;
  /** The words of a comment's block when it was begun, if they have changed since. */
  was?: string;
  seen?: Seen;
}

/** The targets of the page's links, and the version that it has of each image. */
export interface Wanted {
  targets: string[];
  images: Record<string, string>;
}

/** The targets that the project has. An image's data is left out if the page has that version. */
export type Files = Record<string, { version?: string; image?: string }>;

export interface Update {
  files?: Files;
  page?: { sections: string[]; bar: string } | null;
  drafts?: Record<string, Draft>;
  isUnsaved?: boolean;
  work?: string[];
  answered?: { id: number; isDone: boolean };
}

/** Whether Undo in the page takes it back. Verify runs something, and its record stays. */
export function isUndoable(command: string, values: object): boolean {
  return command.startsWith("comment") || (command === "act" && (values as { action?: string }).action !== "verify");
}
