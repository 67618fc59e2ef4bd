--- What the last pass changed, side by side in a tab of its own.
local messages = require("workdoc.messages")
local server = require("workdoc.server")

local M = {}

---@param name string
---@param text string
---@param open string The command that opens a window on a buffer's number.
local function show_side(name, text, open)
  local buf = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, vim.split((text:gsub("\r?\n$", "")), "\r?\n"))
  vim.api.nvim_buf_set_name(buf, ("workdoc://%d/%s"):format(buf, name))
  vim.bo[buf].bufhidden = "wipe"
  vim.bo[buf].modifiable = false
  vim.cmd(("silent %s %d"):format(open, buf))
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

return M
