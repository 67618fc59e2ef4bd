--- Shows an entry of the work's list, in place of the last one: a diff in two windows, a file, or a notice.
local code = require("workdoc.review.code")
local mappings = require("workdoc.mappings")
local messages = require("workdoc.messages")
local scratch = require("workdoc.scratch")
local server = require("workdoc.server")
local threads = require("workdoc.review.threads")

local M = {}

--- As a variable's value, a title is only text.
local WINBAR = "%{get(w:, 'workdoc_title', '')}%<"
local IN_PLACE = "keepalt keepjumps buffer"

---@alias workdoc.Side { win: integer, buf: integer, is_file?: boolean }

--- The diff that is open.
---@type { old: workdoc.Side, new: workdoc.Side }?
local shown
---@type workdoc.Side?
local notice
local group = vim.api.nvim_create_augroup("workdoc.review.view", {})

--- A buffer keeps its window's options, and brings them back when it is next shown.
local function leave_diff_mode()
  if vim.wo.winbar == WINBAR then
    vim.cmd("diffoff | setlocal winbar<")
  end
end

---@param side workdoc.Side
---@return boolean
local function is_in_place(side)
  return vim.api.nvim_win_is_valid(side.win) and vim.api.nvim_win_get_buf(side.win) == side.buf
end

--- The current window stays, and so does a window on the real file unless the current one replaces it.
local function close_diff()
  if not shown then
    return
  end
  local old, new, here = shown.old, shown.new, vim.api.nvim_get_current_win()
  shown = nil
  threads.pair()
  for _, side in ipairs({ new, old }) do
    code.release(side.buf)
    if vim.api.nvim_win_is_valid(side.win) then
      vim.api.nvim_win_call(side.win, function()
        leave_diff_mode()
        vim.cmd("diffoff!") -- Otherwise a hidden buffer stays in the comparison.
      end)
      if side.win ~= here and is_in_place(side) and (not side.is_file or here == old.win) then
        pcall(vim.api.nvim_win_hide, side.win) -- Not the last window.
      end
    end
  end
end

--- Quickfix opens a new window where none has a file, so those of the last entry must go.
local function close_last_entry()
  close_diff()
  if notice and is_in_place(notice) and notice.win ~= vim.api.nvim_get_current_win() then
    pcall(vim.api.nvim_win_hide, notice.win)
  end
end

--- For when the person closes a side, or edits something else in its window.
local function close_broken_diff()
  if shown and not (is_in_place(shown.old) and is_in_place(shown.new)) then
    close_diff()
  end
end
vim.api.nvim_create_autocmd({ "BufWinEnter", "WinClosed" }, {
  group = group,
  callback = function()
    if shown and not vim.b.workdoc_is_entry then
      vim.schedule(close_broken_diff)
    end
  end,
})

---@param path string
---@return boolean is_shown
local function edit(path)
  local short = vim.fn.fnamemodify(path, ":.")
  local buf = vim.fn.bufadd(vim.startswith(short, "~") and path or short)
  local is_shown, reason = pcall(vim.api.nvim_command, ("silent %s %d"):format(IN_PLACE, buf))
  if is_shown or vim.api.nvim_get_current_buf() == buf then
    vim.bo[buf].buflisted = true
    code.catch_up(buf)
    return true
  end
  messages.warn((tostring(reason):gsub("^.-Vim%(%a+%):", "")))
  return false
end

---@param line integer
local function go_to(line)
  vim.api.nvim_win_set_cursor(0, { math.min(line, vim.fn.line("$")), 0 })
  vim.cmd("normal! zv")
end

---@param path string
---@param line integer
function M.show_file(path, line)
  close_last_entry()
  if edit(path) then
    go_to(line)
  end
end

--- Leaves the real file, or else the plan.
---@param plan workdoc.Plan
local function quit(plan)
  if shown and is_in_place(shown.new) then
    vim.api.nvim_set_current_win(shown.new.win)
  end
  close_diff()
  if vim.bo.buftype ~= "" then
    edit(vim.uri_to_fname(plan.uri))
  end
end

---@param plan workdoc.Plan
---@param name string
---@param text string
---@param open string The command that opens a window on a buffer's number.
---@return integer buf
local function open_scratch(plan, name, text, open)
  local buf = scratch.open(name, text, open)
  vim.b[buf].workdoc_plan = { client_id = plan.client.id, uri = plan.uri }
  mappings.add(buf, { "work", "rework" })
  vim.keymap.set("n", "q", function()
    quit(plan)
  end, { buffer = buf, nowait = true, desc = "Close the diff" })
  return buf
end

---@param plan workdoc.Plan
---@param name string
---@param lines string[]
---@param path? string A file to offer.
function M.show_notice(plan, name, lines, path)
  close_last_entry()
  local is_offered = path and vim.fn.filereadable(path) == 1
  local text = table.concat(lines, "\n") .. (is_offered and "\n\n<CR> opens the file." or "")
  local buf = open_scratch(plan, name, text, IN_PLACE)
  notice = { win = vim.api.nvim_get_current_win(), buf = buf }
  vim.wo[0][0].wrap, vim.wo[0][0].linebreak = true, true
  if path and is_offered then
    vim.keymap.set("n", "<CR>", function()
      edit(path)
    end, { buffer = buf, desc = "Open the file" })
  end
end

---@param plan workdoc.Plan
---@param name string
---@param state string? Nil where the file is not there.
---@return { text: string, isCurrent: boolean? }?
local function version_of(plan, name, state)
  return not state and { text = "" } or server.call(plan.client, "workText", { uri = plan.uri, path = name, state = state })
end

---@param title string
---@param is_file? boolean
---@return workdoc.Side
local function as_side(title, is_file)
  local buf = vim.api.nvim_get_current_buf()
  vim.w.workdoc_title, vim.wo[0][0].winbar = title, WINBAR
  vim.cmd.diffthis()
  vim.api.nvim_clear_autocmds({ group = group, buffer = buf })
  vim.api.nvim_create_autocmd("BufWinEnter", {
    group = group,
    buffer = buf,
    callback = function()
      if not (shown and shown.new.win == vim.api.nvim_get_current_win()) then
        leave_diff_mode()
      end
    end,
  })
  return { win = vim.api.nvim_get_current_win(), buf = buf, is_file = is_file }
end

---@param plan workdoc.Plan
---@param root string
---@param file workdoc.FileDiff
---@param title string
function M.show_diff(plan, root, file, title)
  local path, old_name = vim.fs.joinpath(root, file.path), file.old_path or file.path
  if file.added + file.removed == 0 then
    return M.show_notice(plan, file.path, { title, "", "There are no lines to compare." }, path)
  end
  local before, after = version_of(plan, old_name, file.before), version_of(plan, file.path, file.after)
  -- A link's text is its target. A version that was never kept has been overtaken by the file as it is now.
  local is_file = vim.startswith(file.after or "", "100") and (not after or after.isCurrent) and vim.fn.filereadable(path) == 1
  if not before or not (after or is_file) then
    return M.show_notice(plan, file.path, { title, "", "This has changed since. :Workdoc work lists the work afresh." }, path)
  end
  local function open_version(name, text, open)
    local buf = open_scratch(plan, name, text, open)
    vim.bo[buf].readonly = true
    vim.bo[buf].filetype = vim.filetype.match({ buf = buf, filename = vim.fs.joinpath(root, name) }) or ""
  end

  close_last_entry()
  if not is_file then
    open_version(file.path, assert(after).text, IN_PLACE)
  elseif not edit(path) then
    return
  end
  local new_win = vim.api.nvim_get_current_win()
  open_version(old_name, before.text, "keepalt keepjumps vertical leftabove sbuffer")
  local old = as_side(file.before and "Before · " .. old_name or "Not there before")
  vim.api.nvim_set_current_win(new_win)
  local new = as_side(title .. (file.after and not is_file and " · read-only" or ""), is_file)
  shown = { old = old, new = new }

  threads.pair(old.buf, new.buf)
  for _, side in ipairs({ new, old }) do
    code.adopt(side.buf, { plan = plan, path = file.path, uri = vim.uri_from_fname(path) })
  end
  if not file.after then
    vim.api.nvim_set_current_win(old.win)
  end
  go_to(file.line)
end

return M
