--- Applies the server's edits, but only to the text that they were made for.
local cursor = require("workdoc.cursor")
local messages = require("workdoc.messages")
local versions = require("workdoc.versions")

local M = {}

--- A command of the client's own, which carries a code action's edit.
M.COMMAND = "workdoc.applyGuardedEdit"

local is_part_of_typing = false

--- An edit that comes during `request` is undone with what the user types next.
---@generic T
---@param request fun(): T
---@return T
function M.as_typing(request)
  is_part_of_typing = true
  local result = request()
  is_part_of_typing = false
  return result
end

--- Keeps an edit out of the undo step of whatever is being typed. See :help undo-close-block.
---@param buf integer
local function close_undo_block(buf)
  vim.api.nvim_buf_call(buf, function()
    vim.cmd("noautocmd let &g:undolevels = &g:undolevels")
  end)
end

--- The server waits only briefly to see its edit in a change, so that goes out ahead of our answer.
---@param client vim.lsp.Client
---@param buf integer
local function send_changes_now(client, buf)
  pcall(function() -- Private. Without it, the change follows after Neovim's usual delay.
    require("vim.lsp._changetracking").flush(client, buf)
  end)
end

--- Neovim takes the final line end of text added below the last line for one more, empty, line.
---@param edits lsp.TextEdit[]
---@param buf integer
---@return lsp.TextEdit[]
local function without_extra_line(edits, buf)
  return vim.tbl_map(function(edit)
    local is_below = edit.range.start.line >= vim.api.nvim_buf_line_count(buf)
    return is_below and { range = edit.range, newText = (edit.newText:gsub("\r?\n$", "")) } or edit
  end, edits)
end

--- All of the edit or none of it, with a truthful answer.
---@param edit lsp.WorkspaceEdit
---@param client_id integer
---@return lsp.ApplyWorkspaceEditResult
function M.apply(edit, client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  if not client or not edit.documentChanges then
    return { applied = false, failureReason = "the edit cannot be checked against the text" }
  end
  local buffers = {}
  for index, change in ipairs(edit.documentChanges) do
    buffers[index] = change.textDocument and versions.unchanged_buffer(change.textDocument)
    if not buffers[index] then
      return { applied = false, failureReason = "the text changed meanwhile; try again" }
    elseif not vim.bo[buffers[index]].modifiable then
      return { applied = false, failureReason = "the buffer is not modifiable" }
    end
  end
  for index, buf in ipairs(buffers) do
    close_undo_block(buf)
    local restore_cursor = cursor.keep(buf)
    vim.lsp.util.apply_text_edits(without_extra_line(edit.documentChanges[index].edits, buf), buf, client.offset_encoding)
    restore_cursor()
    if not is_part_of_typing then
      close_undo_block(buf)
    end
    send_changes_now(client, buf)
  end
  return { applied = true }
end

--- Neovim applies a code action's edit itself, however long its menu was open. A command comes to us.
---@param action lsp.CodeAction
---@return lsp.CodeAction
function M.guard(action)
  if action.edit and not action.command then
    action.command = { title = action.title, command = M.COMMAND, arguments = { action.edit } }
    action.edit = nil
  end
  return action
end

---@param command lsp.Command
---@param context { client_id: integer }
function M.run_guarded(command, context)
  local result = M.apply(command.arguments[1] --[[@as lsp.WorkspaceEdit]], context.client_id)
  if not result.applied then
    messages.warn(("Not done: %s."):format(result.failureReason))
  end
end

return M
