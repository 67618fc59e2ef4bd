--- What other programs do to an open plan: the server merges their writes, and `u` passes over them.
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
      local is_merged = vim.b[buf].workdoc_state and vim.v.fcs_reason == "conflict"
      vim.v.fcs_choice = is_merged and "" or "ask"
    end,
  })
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
