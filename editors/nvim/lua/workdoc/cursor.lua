--- Keeps the cursor in its fork when another program rewrites the plan. Neovim would keep it on its line number.
local M = {}

---@param buf integer
---@return string[] lines Without the markers and numbers of forks, which a rewrite changes.
local function unnumbered(buf)
  return vim.tbl_map(function(line)
    return vim.trim((line:gsub("^(#+ )[^%w]*%d+%.%s*", "%1")))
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

--- Call this before the text changes, and what it gives afterwards.
---@param buf integer
---@return fun()
function M.keep(buf)
  local old, places = unnumbered(buf), {}
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    places[win] = vim.api.nvim_win_get_cursor(win)
  end
  return function()
    local new = unnumbered(buf)
    for win, place in pairs(places) do
      local row = vim.api.nvim_win_is_valid(win) and same_row(old, new, place[1])
      if row and new[row] == old[place[1]] and row ~= vim.api.nvim_win_get_cursor(win)[1] then
        vim.api.nvim_win_set_cursor(win, { row, place[2] })
      end
    end
  end
end

return M
