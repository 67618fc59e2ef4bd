--- Document versions that are never used twice.
---
--- Neovim opens a document at version 0, which it does not check, and reopens a reloaded one under a version that
--- already stood for other text. So the server is told our numbers instead.
local M = {}

local latest = 0

--- By URI: the version that the server has, and Neovim's own number for that text.
---@type table<string, { version: integer, native: integer }>
local sent = {}

--- Notes a document that the server has had under Neovim's number.
---@param buf integer
function M.adopt(buf)
  local native = vim.lsp.util.buf_versions[buf]
  local version = math.max(native, 1) -- As the server does for Neovim.
  latest = math.max(latest, version)
  sent[vim.uri_from_bufnr(buf)] = { version = version, native = native }
end

--- Renumbers a document on its way to the server.
---@param document { uri: string, version: integer }
function M.stamp(document)
  latest = latest + 1
  sent[document.uri] = { version = latest, native = document.version }
  document.version = latest
end

---@param uri string
function M.forget(uri)
  sent[uri] = nil
end

--- Unlike `vim.uri_to_bufnr`, this never makes a buffer.
---@param uri string
---@return integer?
function M.buffer(uri)
  return vim.iter(vim.api.nvim_list_bufs()):find(function(buf)
    return vim.api.nvim_buf_is_loaded(buf) and vim.uri_from_bufnr(buf) == uri
  end)
end

--- The document's buffer, if its text is still that of the version.
---@param document { uri: string, version: integer }
---@return integer?
function M.unchanged_buffer(document)
  local known, buf = sent[document.uri], M.buffer(document.uri)
  if known and buf and known.version == document.version and vim.lsp.util.buf_versions[buf] == known.native then
    return buf
  end
end

return M
