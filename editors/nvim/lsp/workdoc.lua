-- The folder may have joined 'runtimepath' after start-up, too late for plugin/.
require("workdoc.setup")

---@type vim.lsp.Config
return {
  cmd = { "workdoc", "serve" },
  filetypes = { "markdown" },
  root_markers = { ".git", ".workdoc.toml" },
  init_options = { notifications = true, prompts = true, terms = true },
  handlers = require("workdoc.handlers"),
}
