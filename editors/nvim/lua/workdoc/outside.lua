--- What other programs do to an open plan: the server merges their writes, and `u` passes over them.
local cursor = require("workdoc.cursor")
local server = require("workdoc.server")
local versions = require("workdoc.versions")

local M = {}

--- The server puts the other program's change back afterwards.
---@param client vim.lsp.Client
---@param buf integer
local function report_undo(client, buf)
  local tick = vim.b[buf].changedtick
  server.start(client, "undone", nil, function(was_outside_write)
    if was_outside_write and vim.api.nvim_get_current_buf() == buf and vim.b[buf].changedtick == tick then
      vim.cmd("silent! undo")
    end
  end)
end

---@param client vim.lsp.Client
---@param buf integer
function M.watch(client, buf)
  local group = vim.api.nvim_create_augroup("workdoc.outside." .. buf, {})
  cursor.keep_while_hidden(buf, group)
  vim.api.nvim_create_autocmd("TextChanged", {
    group = group,
    buffer = buf,
    callback = function()
      local tree = vim.b[buf].workdoc_state and vim.fn.undotree(buf)
      if tree and tree.seq_cur < tree.seq_last and not client:is_stopped() then
        report_undo(client, buf)
      end
    end,
  })
  vim.api.nvim_create_autocmd("FileChangedShell", {
    group = group,
    buffer = buf,
    callback = function()
      local reason = vim.v.fcs_reason
      if not vim.b[buf].workdoc_state or reason == "deleted" then
        vim.v.fcs_choice = "ask"
      elseif reason == "conflict" then
        vim.v.fcs_choice = "" -- The server merges it.
      else
        vim.v.fcs_choice = "reload"
        vim.api.nvim_create_autocmd("FileChangedShellPost", { buffer = buf, once = true, callback = cursor.keep(buf) })
      end
    end,
  })
end

--- Putting back another program's write after `u` leaves Neovim nothing to redo. The server still knows the step.
function M.redo()
  local client, tree = server.attached(), vim.fn.undotree()
  if tree.seq_cur < tree.seq_last or not client or not server.call(client, "redo") then
    vim.cmd("normal! " .. vim.v.count1 .. vim.keycode("<C-r>"))
  end
end

--- The plan's words are saved under its new name, so the windows that show it go there.
---@param document { uri: string, version: integer, to: string }
function M.follow_move(document)
  local old = versions.unchanged_buffer(document)
  if not old then
    return
  end
  local new = vim.uri_to_bufnr(document.to)
  vim.bo[new].buflisted = true
  for _, win in ipairs(vim.fn.win_findbuf(old)) do
    local place = vim.api.nvim_win_get_cursor(win)
    vim.api.nvim_win_set_buf(win, new)
    pcall(vim.api.nvim_win_set_cursor, win, place)
  end
  vim.api.nvim_buf_delete(old, {})
end

return M
