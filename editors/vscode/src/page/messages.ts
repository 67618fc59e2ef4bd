/** What passes between the review's page and the extension. */

export interface Request {
  id: number;
  /** Any other name than a command's only asks for the page. */
  command: string;
  values: object;
}

export interface Update {
  page?: { sections: string[]; bar: string } | null;
  answered?: { id: number; isDone: boolean };
}
