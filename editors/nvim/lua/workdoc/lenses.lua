--- Code lenses. Neovim 0.12 keeps them current once enabled; 0.11 must be asked after each change.
local options = require("workdoc.options")

local M = {}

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
function M.refresh(buf)
  if options.enabled("lenses") and not vim.lsp.codelens.enable then
    vim.lsp.codelens.refresh({ bufnr = buf })
  end
end

---@param buf integer
function M.show(buf)
  if options.enabled("lenses") and vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buf })
  end
  M.refresh(buf)
end

--- For lenses that change while the text does not. After the first edit, 0.12.2 ignores the server's call to refresh.
---@param buf integer
function M.restart(buf)
  if vim.lsp.codelens.enable and vim.lsp.codelens.is_enabled({ bufnr = buf }) then
    vim.lsp.codelens.enable(false, { bufnr = buf })
    vim.lsp.codelens.enable(true, { bufnr = buf })
  end
  M.refresh(buf)
end

---@param buf integer
function M.hide(buf)
  -- 0.12 drops them itself, and other servers' lenses should stay on.
  if not vim.lsp.codelens.enable then
    for _, client in ipairs(vim.lsp.get_clients({ name = "workdoc", bufnr = buf })) do
      vim.lsp.codelens.clear(client.id, buf)
    end
  end
end

return M
