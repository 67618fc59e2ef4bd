--- What the last pass changed, or what has since the last verdict, side by side in a tab of its own.
local messages = require("workdoc.messages")
local server = require("workdoc.server")

local M = {}

---@param name string
---@param text string
---@param open string The command that opens a window on a buffer's number.
local function show_side(name, text, open)
  local buf = require("workdoc.scratch").open(name, text, open)
  vim.bo[buf].filetype = "markdown"
  vim.keymap.set("n", "q", "<Cmd>tabclose<CR>", { buffer = buf, desc = "Close the diff" })
  vim.cmd.diffthis()
end

---@param client vim.lsp.Client
function M.last_pass(client)
  local pass, answered = server.call(client, "lastPass")
  if pass then
    show_side("before the pass", pass.before, "tab sbuffer")
    show_side("after the pass", pass.after, "vertical rightbelow sbuffer")
  elseif answered then
    messages.show("No pass has changed this plan since it was opened.")
  end
end

--- The plan's own buffer is on the right, so that it can be answered and commented on there.
---@param client vim.lsp.Client
function M.since_verdict(client)
  local buf = vim.api.nvim_get_current_buf()
  local judged, answered = server.call(client, "judged")
  if judged then
    show_side("as of " .. judged.since, judged.unrevised, "tab sbuffer")
    vim.cmd("silent vertical rightbelow sbuffer " .. buf)
    vim.cmd.diffthis()
  elseif answered then
    messages.show("There is no earlier text to compare with.")
  end
end

return M
