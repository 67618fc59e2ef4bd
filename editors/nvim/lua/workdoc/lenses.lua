--- Code lenses. Neovim 0.12 draws each when it comes into sight, on the row that it had before any typing since.
--- So there we draw them all at once, as marks that move with the text. 0.11 does that itself, when it is asked.
local options = require("workdoc.options")

local M = {}

local IS_OURS = vim.lsp.codelens.enable ~= nil
local NAMESPACE = vim.api.nvim_create_namespace("workdoc.lenses")

--- Neovim sorts a line's lenses by column, and shuffles those that tie.
---@param lens lsp.CodeLens
---@param previous lsp.CodeLens?
---@return lsp.CodeLens
function M.keep_order(lens, previous)
  if previous and previous.range.start.line == lens.range.start.line then
    local place = { line = lens.range.start.line, character = previous.range.start.character + 1 }
    lens.range = { start = place, ["end"] = place }
  end
  return lens
end

---@param buf integer
---@param lenses lsp.CodeLens[]
local function draw(buf, lenses)
  ---@type table<integer, [string, string][]>
  local rows = {}
  for _, lens in ipairs(lenses) do
    local row = lens.range.start.line
    rows[row] = rows[row] and vim.list_extend(rows[row], { { " | ", "LspCodeLensSeparator" } }) or {}
    table.insert(rows[row], { lens.command.title, "LspCodeLens" })
  end
  vim.api.nvim_buf_clear_namespace(buf, NAMESPACE, 0, -1)
  for row, chunks in pairs(rows) do
    vim.api.nvim_buf_set_extmark(buf, NAMESPACE, row, 0, {
      virt_lines = { chunks },
      virt_lines_above = true,
      virt_lines_overflow = "scroll",
      invalidate = true,
      undo_restore = false,
      strict = false,
    })
  end
  -- A line above the first is out of sight until the window scrolls to it.
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    if vim.fn.line("w0", win) == 1 and not vim.wo[win].diff then
      vim.api.nvim_win_call(win, function()
        vim.fn.winrestview({ topfill = 1 })
      end)
    end
  end
end

---@param buf integer
function M.refresh(buf)
  local client = options.enabled("lenses") and vim.lsp.get_clients({ name = "workdoc", bufnr = buf })[1]
  if not client then
    return
  elseif not IS_OURS then
    return vim.lsp.codelens.refresh({ bufnr = buf })
  end
  if vim.lsp.codelens.is_enabled({ bufnr = buf, client_id = client.id }) then
    vim.lsp.codelens.enable(false, { client_id = client.id }) -- The user has them on for every server.
  end
  local version = vim.lsp.util.buf_versions[buf]
  client:request("textDocument/codeLens", { textDocument = { uri = vim.uri_from_bufnr(buf) } }, function(_, lenses)
    -- A newer text brings a new state, and with it another request.
    if lenses and vim.api.nvim_buf_is_loaded(buf) and vim.lsp.util.buf_versions[buf] == version then
      draw(buf, vim.b[buf].workdoc_state and lenses or {})
    end
  end, buf)
end

---@param buf integer
function M.hide(buf)
  vim.api.nvim_buf_clear_namespace(buf, NAMESPACE, 0, -1)
  for _, client in ipairs(IS_OURS and {} or vim.lsp.get_clients({ name = "workdoc", bufnr = buf })) do
    vim.lsp.codelens.clear(client.id, buf)
  end
end

return M
