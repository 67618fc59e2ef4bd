--- Tells automatic saves from the user's own, and saves the server's edits.
local messages = require("workdoc.messages")
local versions = require("workdoc.versions")

local M = {}

--- Neovim has finished with the last key, so whatever runs now was started by a timer or a job.
local is_idle = false
local is_saving_for_server = false

function M.watch()
  vim.on_key(function()
    is_idle = false
  end, vim.api.nvim_create_namespace("workdoc.saving"))
  vim.api.nvim_create_autocmd("SafeState", {
    group = vim.api.nvim_create_augroup("workdoc.saving", {}),
    callback = function()
      is_idle = true
    end,
  })
end

--- To be asked during BufWritePre. Neovim itself calls every save manual.
---@return boolean
function M.is_automatic()
  -- In every language, an autocommand's frame has its pattern in quotes. One frame is BufWritePre's own.
  local _, autocommands = vim.fn.expand("<stack>"):gsub('%b""', "")
  return is_saving_for_server or is_idle or autocommands > 1
end

--- Saves the server's edit, unless the user has typed since.
---@param document { uri: string, version: integer }
function M.save_edit(document)
  local buf = versions.unchanged_buffer(document)
  if not buf then
    return
  end
  is_saving_for_server = true
  vim.api.nvim_buf_call(buf, function()
    local saved, reason = pcall(vim.api.nvim_command, "silent lockmarks update")
    if not saved then
      messages.warn("The edit is not saved: " .. tostring(reason):gsub("^.-Vim%(%a+%):", ""))
    end
  end)
  is_saving_for_server = false
end

return M
