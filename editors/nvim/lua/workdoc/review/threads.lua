--- Draws the threads on a buffer's code, each below its line.
local M = {}

---@class workdoc.Thread
---@field ref string
---@field state "open"|"answered"|"settled"
---@field line? integer Nil once it is gone.
---@field was { line: integer, text: string }
---@field said { byAgent: boolean, text: string }[]

local STANDINGS = { open = "waits for you", answered = "is with the agent", settled = "closed by the agent" }
local MARGIN = "┃ "
local NARROWEST = 20

local namespace = vim.api.nvim_create_namespace("workdoc.threads")
--- By buffer: its threads, and by ref the extmark of each that is drawn.
---@type table<integer, { threads: workdoc.Thread[], marks: table<string, integer> }>
local buffers = {}
--- The two sides of the list's diff.
---@type integer?, integer?
local old_side, new_side

vim.api.nvim_set_hl(0, "WorkdocThread", { link = "DiagnosticInfo", default = true })
vim.api.nvim_set_hl(0, "WorkdocThreadWaiting", { link = "DiagnosticWarn", default = true })
vim.api.nvim_set_hl(0, "WorkdocThreadClosed", { link = "Comment", default = true })

--- Virtual lines do not wrap.
---@param text string
---@param width integer
---@return string[]
local function wrap(text, width)
  local lines = {}
  for _, paragraph in ipairs(vim.split(text, "\r?\n")) do
    local line, used = "", 0
    for _, character in ipairs(vim.fn.split((paragraph:gsub("%c", " ")), [[\zs]])) do
      local size = vim.fn.strdisplaywidth(character)
      if used + size > width then
        local full, rest = line:match("^(.*%S) +(%S*)$")
        table.insert(lines, full or line)
        line = rest or ""
        used = vim.fn.strdisplaywidth(line)
      end
      line, used = line .. character, used + size
    end
    table.insert(lines, line)
  end
  return lines
end

---@param buf integer
---@return integer
local function width_for(buf)
  local width = vim.o.columns
  for _, window in ipairs(vim.fn.getwininfo()) do
    width = window.bufnr == buf and math.min(width, window.width - window.textoff) or width
  end
  return math.max(NARROWEST, width - vim.fn.strdisplaywidth(MARGIN))
end

---@param thread workdoc.Thread
---@param width integer
---@return [string, string][][]
local function virtual_lines(thread, width)
  local colour = ({ open = "WorkdocThreadWaiting", settled = "WorkdocThreadClosed" })[thread.state] or "WorkdocThread"
  local lines = {}
  local function add(text, highlight)
    for _, line in ipairs(wrap(text, width)) do
      table.insert(lines, { { MARGIN, colour }, { line, highlight } })
    end
  end
  add("Comment " .. STANDINGS[thread.state], colour)
  if not thread.line then
    add("Its line is gone" .. (thread.was.text ~= "" and ": " .. thread.was.text or "."), "WorkdocThreadClosed")
  end
  for _, turn in ipairs(thread.said) do
    add((turn.byAgent and "Agent: " or "You: ") .. turn.text, thread.state == "settled" and colour or "Normal")
  end
  return lines
end

---@param buf integer
---@param ref string
---@return integer?
function M.row_of(buf, ref)
  local mark = buffers[buf] and buffers[buf].marks[ref]
  local row = mark and vim.api.nvim_buf_get_extmark_by_id(buf, namespace, mark, {})[1]
  return row and math.min(row + 1, vim.api.nvim_buf_line_count(buf))
end

---@param buf integer?
---@return workdoc.Thread[]
local function threads_of(buf)
  return buffers[buf] and buffers[buf].threads or {}
end

--- The buffer, or both sides of the diff that it is in.
---@param buf integer
---@return integer[]
function M.drawn_with(buf)
  local is_paired = buf == old_side or buf == new_side
  return vim.tbl_filter(vim.api.nvim_buf_is_loaded, is_paired and { old_side, new_side } or { buf })
end

--- One that the agent closed stays, so that its reply is seen. The old side has only lines that the new one lacks.
---@param buf integer
---@param thread workdoc.Thread
---@return boolean
local function is_wanted(buf, thread)
  if thread.state == "settled" and not thread.said[#thread.said].byAgent then
    return false
  elseif buf ~= old_side and buf ~= new_side then
    return true
  end
  local has_line_opposite = vim.iter(threads_of(buf == old_side and new_side or old_side)):any(function(each)
    return each.ref == thread.ref and each.line ~= nil
  end)
  if buf == old_side then
    return thread.line ~= nil and not has_line_opposite
  end
  -- An earlier version may lack a line that is yet to come.
  return thread.line ~= nil or (not has_line_opposite and vim.bo[buf].buftype == "")
end

---@param row integer
---@param from integer The buffer that it is in.
---@param to integer
---@return integer
local function opposite_row(row, from, to)
  local function text(buf)
    return table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n") .. "\n"
  end
  local offset = 0
  for _, hunk in ipairs((vim.text.diff or vim.diff)(text(from), text(to), { result_type = "indices" })) do
    local start, count, other_start, other_count = unpack(hunk)
    if row >= start + math.max(count, 1) then
      offset = offset + other_count - count
    elseif row >= start and count > 0 then
      return math.max(1, other_start + math.min(row - start, math.max(other_count - 1, 0)))
    end
  end
  return row + offset
end

--- With `is_fresh`, each goes to the line that the server gave. Otherwise it stays where typing has taken it.
---@param buf integer
---@param is_fresh? boolean
local function draw(buf, is_fresh)
  local together, placed = M.drawn_with(buf), {}
  for _, each in ipairs(together) do
    for _, thread in ipairs(threads_of(each)) do
      local row = (each == buf and is_fresh and thread.line) or M.row_of(each, thread.ref) or thread.line or thread.was.line
      if is_wanted(each, thread) then
        table.insert(placed, { buf = each, thread = thread, row = row })
      end
    end
    vim.api.nvim_buf_clear_namespace(each, namespace, 0, -1)
    if buffers[each] then
      buffers[each].marks = {}
    end
  end
  local function mark(each, row, lines)
    row = math.max(1, math.min(row, vim.api.nvim_buf_line_count(each)))
    return vim.api.nvim_buf_set_extmark(each, namespace, row - 1, 0, { virt_lines = lines })
  end
  for _, place in ipairs(placed) do
    local lines = virtual_lines(place.thread, width_for(place.buf))
    buffers[place.buf].marks[place.thread.ref] = mark(place.buf, place.row, lines)
    if #together == 2 then -- Diff mode does not count virtual lines, so the other side gets as many.
      local other = place.buf == old_side and together[2] or together[1]
      mark(other, opposite_row(place.row, place.buf, other), vim.fn["repeat"]({ { { "" } } }, #lines))
    end
  end
end

---@param buf integer
---@param threads workdoc.Thread[]
function M.show(buf, threads)
  if buffers[buf] or #threads > 0 then
    buffers[buf] = { threads = threads, marks = buffers[buf] and buffers[buf].marks or {} }
    draw(buf, true)
    buffers[buf] = #threads > 0 and buffers[buf] or nil
  end
end

---@param buf integer
function M.forget(buf)
  buffers[buf] = nil
end

---@param buf integer
---@return boolean
function M.has_any(buf)
  return buffers[buf] ~= nil
end

--- Those drawn at a row, or at the row opposite it in the diff.
---@param buf integer
---@param row integer
---@return workdoc.Thread[]
function M.at(buf, row)
  local here = {}
  for _, each in ipairs(M.drawn_with(buf)) do
    for _, thread in ipairs(threads_of(each)) do
      local own_row = M.row_of(each, thread.ref)
      if own_row and (each == buf and own_row or opposite_row(own_row, each, buf)) == row then
        table.insert(here, thread)
      end
    end
  end
  return here
end

--- Brings what is drawn below the cursor's line into view.
function M.reveal()
  local row = vim.fn.line(".")
  vim.cmd("normal! zv")
  local below = 0
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, namespace, { row - 1, 0 }, { row - 1, -1 }, { details = true })) do
    below = below + #mark[4].virt_lines
  end
  local hidden = math.min(vim.fn.winline() + below - vim.fn.winheight(0), vim.fn.winline() - 1)
  if hidden > 0 then
    vim.cmd("normal! " .. hidden .. vim.keycode("<C-e>"))
  end
end

--- With no sides, there is no diff any more.
---@param old? integer
---@param new? integer
function M.pair(old, new)
  local earlier = { old_side, new_side }
  old_side, new_side = old, new
  for _, buf in ipairs(earlier) do
    draw(buf)
  end
end

vim.api.nvim_create_autocmd("WinResized", {
  group = vim.api.nvim_create_augroup("workdoc.review.threads", {}),
  callback = function()
    for buf in pairs(buffers) do
      draw(buf)
    end
  end,
})

return M
