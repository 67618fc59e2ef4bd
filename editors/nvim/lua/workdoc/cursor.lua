--- Keeps the cursor in its fork when another program rewrites the plan. Neovim would keep it on its line number.
local messages = require("workdoc.messages")

local M = {}

local NUMBERED = "^(#+ )[^%w]*%d+%.%s*"

---@param buf integer
---@return string[] lines Without the markers and numbers of forks, which a rewrite changes.
local function unnumbered(buf)
  return vim.tbl_map(function(line)
    return vim.trim((line:gsub(NUMBERED, "%1")))
  end, vim.api.nvim_buf_get_lines(buf, 0, -1, false))
end

---@param lines string[]
---@return table<string, integer|false> rows False for a line that stands more than once.
local function only_rows(lines)
  local rows = {}
  for row, line in ipairs(lines) do
    rows[line] = rows[line] == nil and row
  end
  return rows
end

--- Forks look alike, so this starts from the nearest line above that stands once in both texts, and walks down.
---@param old string[]
---@param new string[]
---@param row integer
---@return integer?
local function same_row(old, new, row)
  local old_rows, new_rows, anchor = only_rows(old), only_rows(new), row
  while anchor > 0 and not (old_rows[old[anchor]] and new_rows[old[anchor]]) do
    anchor = anchor - 1
  end
  local found = new_rows[old[anchor]] or nil
  for index = anchor + 1, found and row or 0 do
    local text, below = old[index], found + 1
    while text ~= "" and new[below] and new[below] ~= text and not new[below]:find("^#+ ") do
      below = below + 1
    end
    if new[below] == text then
      found = below
    elseif text:find("^#+ ") then
      return nil
    end
  end
  return found
end

--- The row of the nearest numbered heading, at `row` or above.
---@param buf integer
---@param row integer
---@return integer?
local function fork_row(buf, row)
  local lines = vim.api.nvim_buf_get_lines(buf, 0, row, false)
  for index = #lines, 1, -1 do
    if lines[index]:find(NUMBERED) then
      return index
    end
  end
end

--- A blank line in no fork: below the title, or else between two sections.
---@param lines string[]
---@return integer
local function harmless_row(lines)
  for row = 2, #lines do
    if lines[row] == "" and (lines[row - 1]:find("^# ") or lines[row - 1] == "---") then
      return row
    end
  end
  return #lines
end

--- Gives a function that says whether the cursor is still on its present line, wherever edits have moved that.
---@return fun(): boolean
function M.note()
  local old, row = unnumbered(0), vim.fn.line(".")
  return function()
    local new = unnumbered(0)
    local now = vim.deep_equal(old, new) and row or same_row(old, new, row)
    return now == vim.fn.line(".") and new[now] == old[row]
  end
end

--- Gives a function that takes a window's cursor to the same place in the text as it is by then.
---@param buf integer
---@param place integer[]
---@return fun(win: integer)
local function way_back(buf, place)
  local old = unnumbered(buf)
  local heading = old[fork_row(buf, place[1])]
  return function(win)
    local new = unnumbered(buf)
    if not vim.api.nvim_win_is_valid(win) or vim.deep_equal(old, new) then
      return
    end
    local row = same_row(old, new, place[1])
    if row and new[row] == old[place[1]] and row ~= vim.api.nvim_win_get_cursor(win)[1] then
      vim.api.nvim_win_set_cursor(win, { row, place[2] })
    elseif not row and heading and not vim.list_contains(new, heading) then
      vim.api.nvim_win_set_cursor(win, { harmless_row(new), 0 })
      messages.warn("The fork at the cursor was removed or replaced, so the cursor has left it.")
    end
  end
end

--- Call this before the text changes, and what it gives afterwards.
---@param buf integer
---@return fun()
function M.keep(buf)
  local ways = {}
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    ways[win] = way_back(buf, vim.api.nvim_win_get_cursor(win))
  end
  return function()
    for win, go_back in pairs(ways) do
      go_back(win)
    end
  end
end

--- For a buffer that no window shows, Neovim keeps only a row.
---@param buf integer
---@param group integer
function M.keep_while_hidden(buf, group)
  local go_back
  vim.api.nvim_create_autocmd("BufWinLeave", {
    group = group,
    buffer = buf,
    callback = function()
      local win = vim.b[buf].workdoc_state and vim.fn.win_findbuf(buf)[1]
      go_back = win and way_back(buf, vim.api.nvim_win_get_cursor(win))
    end,
  })
  vim.api.nvim_create_autocmd("BufWinEnter", {
    group = group,
    buffer = buf,
    callback = function()
      if go_back then
        go_back(vim.api.nvim_get_current_win())
      end
      go_back = nil
    end,
  })
end

return M
