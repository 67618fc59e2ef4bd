--- The quickfix list of what waits for the user, and the location list of a plan's outline.
local attention = require("workdoc.attention")
local messages = require("workdoc.messages")
local server = require("workdoc.server")

local M = {}

---@param plans { uri: string, waiting: { line: integer, text: string }[] }[]
---@return vim.quickfix.entry[]
local function waiting_items(plans)
  local items = {}
  for _, plan in ipairs(plans) do
    for _, item in ipairs(plan.waiting) do
      table.insert(items, { filename = vim.uri_to_fname(plan.uri), lnum = item.line + 1, text = item.text })
    end
  end
  return items
end

---@param client vim.lsp.Client
function M.waiting(client)
  attention.requested("workdoc/plans")
  server.request(client, "workdoc/plans", vim.empty_dict(), function(plans)
    local items = waiting_items(plans)
    if #items == 0 then
      return messages.show("Nothing waits for you.")
    end
    vim.fn.setqflist({}, " ", { title = "workdoc: waiting for you", items = items })
    if not attention.may_move() then
      return messages.show("What waits for you is in the quickfix list.")
    end
    vim.cmd("botright copen " .. math.min(#items, 10))
  end)
end

---@param symbols lsp.DocumentSymbol[]
---@param buf integer
---@param depth integer
---@param items vim.quickfix.entry[]
---@return vim.quickfix.entry[]
local function outline_items(symbols, buf, depth, items)
  for _, symbol in ipairs(symbols) do
    local detail = (symbol.detail or "") ~= "" and ("  (%s)"):format(symbol.detail) or ""
    local text = ("  "):rep(depth) .. symbol.name .. detail
    table.insert(items, { bufnr = buf, lnum = symbol.selectionRange.start.line + 1, text = text })
    outline_items(symbol.children or {}, buf, depth + 1, items)
  end
  return items
end

---@param client vim.lsp.Client
function M.outline(client)
  local win, buf = vim.api.nvim_get_current_win(), vim.api.nvim_get_current_buf()
  local params = { textDocument = { uri = vim.uri_from_bufnr(buf) } }
  attention.requested("textDocument/documentSymbol")
  server.request(client, "textDocument/documentSymbol", params, function(symbols)
    local items = outline_items(symbols or {}, buf, 0, {})
    if #items == 0 then
      return messages.show("This file is not a plan.")
    elseif vim.api.nvim_get_current_win() ~= win then
      return
    end
    local row, nearest = vim.fn.line("."), 1
    for index, item in ipairs(items) do
      nearest = item.lnum <= row and index or nearest
    end
    vim.fn.setloclist(win, {}, " ", {
      title = "workdoc: outline",
      items = items,
      idx = nearest,
      -- The usual form repeats the file's name and drops the indentation.
      quickfixtextfunc = function(range)
        return vim.tbl_map(function(item)
          return item.text
        end, vim.list_slice(items, range.start_idx, range.end_idx))
      end,
    })
    if not attention.may_move() then
      return messages.show("The outline is in the location list.")
    end
    vim.cmd.lopen()
    vim.bo.syntax = "" -- It would colour each whole line as a file name.
  end)
end

return M
