--- Read-only text in a buffer that goes with its window.
local M = {}

---@param name string
---@param text string
---@param open string The command that opens a window on a buffer's number.
---@return integer buf
function M.open(name, text, open)
  local buf = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, vim.split((text:gsub("\r?\n$", "")), "\r?\n"))
  vim.api.nvim_buf_set_name(buf, ("workdoc://%d/%s"):format(buf, name))
  vim.bo[buf].bufhidden = "wipe"
  vim.bo[buf].modifiable = false
  vim.cmd(("silent %s %d"):format(open, buf))
  return buf
end

return M
