--- Comments on the selection or the block, and starts Insert mode where the words go.
local server = require("workdoc.server")

local M = {}

---@param client vim.lsp.Client
---@return lsp.Range
local function last_selection(client)
  local function position(row, byte)
    return { line = row - 1, character = vim.str_utfindex(vim.fn.getline(row), client.offset_encoding, byte, false) }
  end
  local from, to = vim.api.nvim_buf_get_mark(0, "<"), vim.api.nvim_buf_get_mark(0, ">")
  local last = vim.fn.getline(to[1])
  local past = to[2] < #last and to[2] + vim.str_utf_end(last, to[2] + 1) + 1 or #last
  return { start = position(from[1], from[2]), ["end"] = position(to[1], past) }
end

---@param client vim.lsp.Client
---@param text string If empty, the user types it in place.
---@param has_range boolean
function M.add(client, text, has_range)
  local found = server.call(client, "comment", { range = has_range and last_selection(client) or nil, text = text })
  local place = text == "" and server.present(client, found)
  if place then
    vim.api.nvim_win_set_cursor(0, { place.line + 1, 0 })
    vim.cmd("normal! zv")
    vim.cmd("startinsert!")
  end
end

return M
