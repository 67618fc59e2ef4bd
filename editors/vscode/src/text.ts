/** Keeps a plan's words as words, where VS Code would find markup in them. */

/** Quick picks draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

/** Notifications turn `[text](command:name)` into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** The Markdown preview links a web or mail address even if it is escaped, but not across a tag. */
export function withoutBareLinks(markdown: string): string {
  // It links nothing in a code span, where a tag would show.
  return markdown.replace(/\\`|(`+).+?\1|(\/(?=\/)|@)/g, (found, _, breakable) => (breakable ? `${found}<wbr>` : found));
}
