--- Tells automatic saves from the user's own, and saves the server's edits.
local messages = require("workdoc.messages")
local versions = require("workdoc.versions")

local M = {}

--- Neovim has finished with the last key, so whatever runs now was started by a timer or a job.
local is_idle = false
local is_saving_for_server = false
--- By buffer: its file's time as Neovim last read or wrote it. Neovim does not tell its own.
---@type table<integer, string>
local file_times = {}

--- In nanoseconds, which are too many for a number.
---@param buf integer
---@return string?
local function file_time(buf)
  local status = vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf))
  return status and ("%d%09d"):format(status.mtime.sec, status.mtime.nsec) or nil
end

function M.watch()
  local group = vim.api.nvim_create_augroup("workdoc.saving", {})
  vim.on_key(function()
    is_idle = false
  end, vim.api.nvim_create_namespace("workdoc.saving"))
  vim.api.nvim_create_autocmd("SafeState", {
    group = group,
    callback = function()
      is_idle = true
    end,
  })
  vim.api.nvim_create_autocmd("BufWritePost", {
    group = group,
    callback = function(args)
      if not vim.bo[args.buf].modified and args.match == vim.api.nvim_buf_get_name(args.buf) then
        file_times[args.buf] = file_time(args.buf)
      end
    end,
  })
  vim.api.nvim_create_autocmd("BufReadPre", {
    group = group,
    callback = function(args)
      file_times[args.buf] = file_time(args.buf)
    end,
  })
  vim.api.nvim_create_autocmd({ "BufUnload", "BufFilePost" }, {
    group = group,
    callback = function(args)
      file_times[args.buf] = nil
    end,
  })
end

--- Another program may write before the server has looked, which then cannot tell what time Neovim expects.
---@param uri string
---@return string?
function M.expected_time(uri)
  return file_times[versions.buffer(uri)]
end

--- By the time that the server looks, the file may hold something newer than what the buffer read.
---@param client vim.lsp.Client
---@param buf integer The buffer that it has just opened.
function M.tell_base(client, buf)
  if not vim.bo[buf].modified then
    local text = table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n") .. "\n"
    client:notify("workdoc/base", { textDocument = { uri = vim.uri_from_bufnr(buf) }, text = text })
  end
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
  local is_overtaken = false
  is_saving_for_server = true
  -- This runs after the server has had its say. Nobody asked for this save, so it must not ask them anything.
  local guard = vim.api.nvim_create_autocmd("BufWritePre", {
    buffer = buf,
    callback = function()
      if file_times[buf] and file_times[buf] ~= (file_time(buf) or file_times[buf]) then
        is_overtaken = true
        error("overtaken")
      end
    end,
  })
  vim.api.nvim_buf_call(buf, function()
    local saved, reason = pcall(vim.api.nvim_command, "silent lockmarks update")
    if is_overtaken then
      messages.warn("The edit is not saved yet, since another program has just written the file.")
    elseif not saved then
      messages.warn("The edit is not saved: " .. tostring(reason):gsub("^.-Vim%(%a+%):", ""))
    end
  end)
  pcall(vim.api.nvim_del_autocmd, guard) -- It has gone if the buffer has.
  is_saving_for_server = false
end

return M
