/** Keeps a plan's words as words, where VS Code would find markup in them. */

/** Quick picks draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

/** Notifications turn `[text](command:name)` into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}
