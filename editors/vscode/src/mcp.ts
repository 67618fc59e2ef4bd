import { Disposable, EventEmitter, lm, McpStdioServerDefinition, workspace } from "vscode";
import type { Locator } from "./locator";

/** Offers `workdoc mcp` to agent mode, once for each folder, since a server keeps to its own project. */
export function mcpServers(locator: Locator): Disposable {
  const changed = new EventEmitter<void>();
  const provideMcpServerDefinitions = async () => {
    const folders = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
    const executable = folders.length ? await locator.find("mcp") : undefined;
    if (!executable) return [];
    return folders.map((folder) => {
      const label = folders.length > 1 ? `workdoc (${folder.name})` : "workdoc";
      const definition = new McpStdioServerDefinition(label, executable.command, executable.args);
      definition.cwd = folder.uri;
      return definition;
    });
  };
  return Disposable.from(
    changed,
    workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    lm.registerMcpServerDefinitionProvider("workdoc", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions,
    }),
  );
}
