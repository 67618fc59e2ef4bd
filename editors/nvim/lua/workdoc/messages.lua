--- Messages that never raise a hit-enter prompt, which would swallow the next key.
local M = {}

local KEPT = 50
local WIDEST = 78

---@type string[]
M.history = {}
--- How many have been shown.
M.count = 0

---@type integer?
local popup

---@param win integer?
local function close(win)
  if win and vim.api.nvim_win_is_valid(win) then
    pcall(vim.api.nvim_win_close, win, true) -- Not allowed from the command-line window.
  end
end

---@param text string
---@param highlight string
local function show_popup(text, highlight)
  local buf = vim.api.nvim_create_buf(false, true)
  vim.bo[buf].bufhidden = "wipe"
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, vim.split(text, "\n"))
  -- In the corner that is further from the cursor.
  local is_on_top = vim.fn.win_screenpos(0)[1] + vim.fn.winline() > vim.o.lines / 2
  local win = vim.api.nvim_open_win(buf, false, {
    relative = "editor",
    anchor = is_on_top and "NE" or "SE",
    row = is_on_top and 0 or vim.o.lines - vim.o.cmdheight - 1,
    col = vim.o.columns,
    width = math.max(1, math.min(WIDEST, vim.o.columns - 2, vim.fn.strdisplaywidth(text))),
    height = 1,
    style = "minimal",
    border = "rounded",
    title = " workdoc ",
    focusable = false,
    noautocmd = true,
  })
  local options = { wrap = true, linebreak = true, winhighlight = "NormalFloat:Normal,FloatBorder:" .. highlight }
  for name, value in pairs(options) do
    vim.wo[win][0][name] = value
  end
  vim.api.nvim_win_set_height(win, vim.api.nvim_win_text_height(win, {}).all)
  popup = win
  vim.defer_fn(function()
    close(win)
  end, 3000 + 40 * #text)
end

---@return boolean
local function has_notification_plugin()
  local source = debug.getinfo(vim.notify, "S").source
  return not (source:find("vim/_editor", 1, true) or source:find("vim/_core/editor", 1, true))
end

---@param text string
---@param level? integer One of `vim.log.levels`.
function M.show(text, level)
  level = level or vim.log.levels.INFO
  table.insert(M.history, text)
  M.count = M.count + 1
  M.history = vim.list_slice(M.history, math.max(1, #M.history - KEPT + 1))
  if has_notification_plugin() then
    vim.notify(text, level, { title = "workdoc" })
    return
  end
  close(popup)
  local highlight = ({ [vim.log.levels.ERROR] = "ErrorMsg", [vim.log.levels.WARN] = "WarningMsg" })[level]
  local fits = not text:find("\n") and vim.fn.strdisplaywidth(text) < vim.v.echospace
  -- Outside Normal mode, the last line belongs to the mode's name or to the command being typed.
  local is_line_free = vim.fn.mode() == "n"
  if is_line_free then
    vim.cmd.redraw()
    vim.api.nvim_echo({ { fits and text or "", highlight } }, fits, {})
  end
  if not (fits and is_line_free) and not pcall(show_popup, text, highlight or "Comment") then
    vim.notify(text, level)
  end
end

---@param text string
function M.warn(text)
  M.show(text, vim.log.levels.WARN)
end

--- To repeat at the start of the next, which takes its place. Empty if there has been none.
---@param count integer What `M.count` was.
---@return string
function M.last_since(count)
  return M.count > count and M.history[#M.history] or ""
end

--- For when its words are about to be shown another way.
function M.dismiss()
  close(popup)
end

function M.show_history()
  vim.api.nvim_echo({ { #M.history > 0 and table.concat(M.history, "\n") or "No messages yet." } }, false, {})
end

return M
