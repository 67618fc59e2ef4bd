/** What passes between the review's page and the extension. */

export interface Request {
  id: number;
  /** One of the server's, or `show` to begin, `keep` with the drafts, or `unsent` to warn of them. */
  command: string;
  values: object;
}

export interface Update {
  page?: { sections: string[]; bar: string } | null;
  drafts?: Record<string, string>;
  answered?: { id: number; isDone: boolean };
}
