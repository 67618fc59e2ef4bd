--- The server's messages that have buttons. A prompt would swallow keys, so a command presses the last one's.
local messages = require("workdoc.messages")
local server = require("workdoc.server")

local M = {}

local DETAIL_LINES = 6

---@type { client_id: integer, command: lsp.Command }?
local retry

---@param notice { type: integer, message: string, buttons: lsp.Command[], detail: string }
---@param client_id integer
function M.show(notice, client_id)
  local button = vim.iter(notice.buttons):find(function(each)
    return each.command ~= "workdoc.act"
  end)
  retry = button and { client_id = client_id, command = button } or nil
  local detail = vim.split(notice.detail, "\n", { trimempty = true })
  local lines = vim.list_slice(detail, math.max(1, #detail - DETAIL_LINES + 1))
  table.insert(lines, 1, notice.message .. (retry and " :Workdoc retry tries again." or ""))
  messages.show(table.concat(lines, "\n"), ({ vim.log.levels.ERROR, vim.log.levels.WARN })[notice.type])
end

function M.retry()
  local client = retry and vim.lsp.get_client_by_id(retry.client_id)
  if not retry or not client then
    return messages.show("There is nothing to retry.")
  end
  -- A server that has had no buffer yet is not tapped.
  require("workdoc.attention").requested(retry.command.command)
  server.request(client, "workspace/executeCommand", { command = retry.command.command, arguments = retry.command.arguments })
end

return M
