--- Corrects messages between Neovim and the server, where Neovim has no hook for it.
local attention = require("workdoc.attention")
local edits = require("workdoc.edits")
local lenses = require("workdoc.lenses")
local saving = require("workdoc.saving")
local versions = require("workdoc.versions")

local M = {}

---@type table<integer, true>
local tapped = {}

--- By method: what to make of each item of the result, given the item before it.
---@type table<string, fun(item: table, previous: table?): table>
local CORRECT_ITEM = { ["textDocument/codeAction"] = edits.guard, ["textDocument/codeLens"] = lenses.keep_order }

---@param method string
---@param params table
local function correct(method, params)
  if method == "textDocument/didOpen" or method == "textDocument/didChange" then
    versions.stamp(params.textDocument)
  elseif method == "textDocument/didClose" then
    versions.forget(params.textDocument.uri)
  elseif method == "textDocument/willSave" and saving.is_automatic() then
    params.reason = vim.lsp.protocol.TextDocumentSaveReason.AfterDelay
  end
end

--- Neovim reports a save even where the user declined to overwrite the file.
---@param method string
---@param params table
local function is_abandoned_save(method, params)
  local buf = method == "textDocument/didSave" and versions.buffer(params.textDocument.uri)
  return buf and vim.bo[buf].modified
end

--- A check runs on the files as they are on disk, so the server is told which have unsaved changes.
---@param params lsp.ExecuteCommandParams
local function name_unsaved(params)
  local values = params.arguments and params.arguments[1]
  if type(values) == "table" and values.action == "verify" then
    values.unsaved = vim.tbl_map(function(info)
      return vim.uri_from_bufnr(info.bufnr)
    end, vim.fn.getbufinfo({ bufmodified = 1 }))
  end
end

---@param client vim.lsp.Client
---@param buf integer The buffer that it has just opened.
function M.tap(client, buf)
  if tapped[client.id] then
    return
  end
  tapped[client.id] = true
  versions.adopt(buf)
  saving.watch()
  client.commands[edits.COMMAND] = edits.run_guarded
  client.commands["workdoc.nextInput"] = function()
    require("workdoc.forks").jump(client, "nextInput")
  end

  local notify, request = client.rpc.notify, client.rpc.request
  client.rpc.notify = function(method, params)
    if is_abandoned_save(method, params) then
      return true
    end
    local modified = method == "textDocument/willSave" and saving.expected_time(params.textDocument.uri)
    if modified then
      notify("workdoc/fileTime", { uri = params.textDocument.uri, modified = modified })
    end
    correct(method, params)
    return notify(method, params)
  end
  client.rpc.request = function(method, params, callback, ...)
    -- Threads on code are asked for in the background, and nobody waits for them.
    if method == "workspace/executeCommand" and params.command ~= "workdoc.workComments" then
      name_unsaved(params)
      local answered = attention.requested(params.command)
      return request(method, params, function(...)
        answered()
        return callback(...)
      end, ...)
    elseif not CORRECT_ITEM[method] then
      return request(method, params, callback, ...)
    end
    return request(method, params, function(err, items, ...)
      for index, item in ipairs(type(items) == "table" and items or {}) do
        items[index] = CORRECT_ITEM[method](item, items[index - 1])
      end
      return callback(err, items, ...)
    end, ...)
  end
end

return M
