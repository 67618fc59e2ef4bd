--- The quickfix list of a plan's work: what needs a look, then each step with its own part of each file.
local code = require("workdoc.review.code")
local messages = require("workdoc.messages")
local server = require("workdoc.server")
local view = require("workdoc.review.view")

local M = {}

---@class workdoc.FileDiff
---@field path string
---@field old_path? string
---@field status "added"|"changed"|"deleted"|"renamed"
---@field note string Why it has no lines.
---@field before? string Its state on each side, if it is there.
---@field after? string
---@field added integer
---@field removed integer
---@field line integer Of its first change.
---@field why? "protected"|"unplanned"

---@class workdoc.Row
---@field text string
---@field open? fun()
---@field is_heading? boolean Then :cnext passes over it.

local SIGNS = { pending = "○", in_progress = "◐", done = "✓", skipped = "–" }
local STATES = { pending = "to do", in_progress = "in progress" }
local PROOFS = { passed = "proved", failed = "failed", missing = "no proof", outdated = "proof out of date" }
local OUTSIDE = { protected = "Protected, and changed", unplanned = "Not in the plan" }
local OPEN_ENTRY = vim.keycode("<Cmd>lua require('workdoc.review.list').open_entry()<CR>")

local list_id = 0

--- Quickfix only tells of a jump by entering a buffer, so each entry has one that stands in for it.
---@type table<integer, fun()>
local openers = {}

---@param file workdoc.FileDiff
---@return string
local function describe(file)
  local facts = {}
  if file.status ~= "changed" then
    table.insert(facts, file.old_path and "renamed from " .. file.old_path or file.status)
  end
  if file.note ~= "" then
    table.insert(facts, file.note)
  elseif file.added + file.removed > 0 then
    table.insert(facts, ("+%d −%d"):format(file.added, file.removed))
  end
  return ("%s  %s"):format(file.path, table.concat(facts, ", "))
end

---@param plan workdoc.Plan
---@param work table The result of `workdoc.work`.
---@param only_changed boolean Leaves out the steps that have no files.
---@return workdoc.Row[]
local function rows_of(plan, work, only_changed)
  local root, rows, last_parts = vim.uri_to_fname(work.root), {}, {}
  local function file_row(file, owner, lead)
    local title = ("%s · %s"):format(owner, describe(file))
    last_parts[file.path] = function()
      view.show_diff(plan, root, file, title)
    end
    return { text = "  " .. (lead or "") .. describe(file), open = last_parts[file.path] }
  end
  local function opens_step(step)
    return function()
      view.show_file(vim.uri_to_fname(plan.uri), step.line)
    end
  end
  local function add_group(heading, members)
    if #members > 0 then
      table.insert(rows, { text = heading, is_heading = true })
      vim.list_extend(rows, members)
    end
  end

  local to_look_at = {}
  for _, step in ipairs(work.steps) do
    if step.remark ~= "" then
      table.insert(to_look_at, { text = ("  Step %s %s"):format(step.number, step.remark), open = opens_step(step) })
    end
  end
  for _, comment in ipairs(work.comments) do
    local where = comment.path .. (comment.line and ":" .. comment.line or " (its line is gone)")
    local function open()
      local path = vim.fs.joinpath(root, comment.path)
      if vim.uv.fs_stat(path) then
        view.show_file(path, comment.line or 1)
      elseif last_parts[comment.path] then
        last_parts[comment.path]()
      else
        return view.show_notice(plan, comment.path, { where, "", comment.text })
      end
      code.go_to_thread(comment.ref)
    end
    local whose = comment.state == "open" and "waits for you" or "is with the agent"
    table.insert(to_look_at, { text = ("  %s %s: “%s”"):format(where, whose, comment.text), open = open })
  end
  for _, file in ipairs(work.outside) do
    table.insert(to_look_at, file_row(file, OUTSIDE[file.why], OUTSIDE[file.why] .. ": "))
  end
  add_group("Needs a look", to_look_at)

  for _, step in ipairs(work.steps) do
    if #step.files > 0 or not only_changed then
      local facts = table.concat({ STATES[step.state] or step.state, PROOFS[step.proof] }, ", ")
      local text = ("%s Step %s (%s): %s"):format(SIGNS[step.state], step.number, facts, step.title)
      table.insert(rows, { text = text, open = opens_step(step), is_heading = true })
    end
    for _, file in ipairs(step.files) do
      table.insert(rows, file_row(file, "Step " .. step.number))
    end
  end
  add_group("In no step", vim.tbl_map(function(file)
    return file_row(file, "In no step")
  end, work.rest))
  return rows
end

--- Windows must not change in the middle of a jump. This runs right after it, ahead of any keys typed since.
function M.open_entry()
  local open = openers[vim.api.nvim_get_current_buf()]
  if open then
    vim.bo.buflisted = false -- The jump has listed it.
    open()
  end
end

---@param row workdoc.Row
---@return vim.quickfix.entry
local function as_entry(row)
  local entry = { text = (row.text:gsub("%c", " ")), valid = row.is_heading and 0 or 1 }
  if row.open then
    entry.bufnr, entry.lnum = vim.api.nvim_create_buf(false, true), 1
    vim.api.nvim_buf_set_name(entry.bufnr, ("workdoc://%d/entry"):format(entry.bufnr))
    vim.api.nvim_buf_set_lines(entry.bufnr, 0, -1, true, { vim.trim(entry.text) })
    vim.bo[entry.bufnr].modifiable, vim.b[entry.bufnr].workdoc_is_entry = false, true
    openers[entry.bufnr] = row.open
    vim.api.nvim_create_autocmd("BufEnter", {
      buffer = entry.bufnr,
      callback = function()
        vim.api.nvim_feedkeys(OPEN_ENTRY, "in", false)
      end,
    })
  end
  return entry
end

--- It takes the place of our last list, whose entries go with their buffers.
---@param list vim.fn.setqflist.what
local function replace_list(list)
  local number = list_id > 0 and vim.fn.getqflist({ id = list_id, nr = 0 }).nr or 0
  if number > 0 then
    vim.cmd(("silent %dchistory"):format(number))
  end
  vim.fn.setqflist({}, number > 0 and "r" or " ", list)
  list_id = vim.fn.getqflist({ id = 0 }).id
end

---@param plan workdoc.Plan
---@param since_comments boolean
function M.show(plan, since_comments)
  local earlier = messages.count
  local work = server.call(plan.client, "work", { uri = plan.uri, view = since_comments and "comments" or "steps" })
  if not work then
    return messages.count == earlier and messages.show("This plan's work has not begun.")
  elseif since_comments and not work.has_round then
    return messages.show("You have not commented on this work yet. :Workdoc work lists all of it.")
  end
  local rows = rows_of(plan, server.without_nulls(work), since_comments)
  if #rows == 0 then
    return messages.show(work.summary .. ".")
  end
  local outdated = vim.tbl_keys(openers)
  local entries = vim.tbl_map(as_entry, rows)
  replace_list({
    title = "workdoc: " .. work.summary,
    items = entries,
    context = { workdoc_plan = { client_id = plan.client.id, uri = plan.uri } },
    -- The usual form would show the names of the buffers that stand in.
    quickfixtextfunc = function(range)
      return vim.tbl_map(function(entry)
        return entry.text
      end, vim.list_slice(entries, range.start_idx, range.end_idx))
    end,
  })
  for _, buf in ipairs(outdated) do
    openers[buf] = nil
    pcall(vim.api.nvim_buf_delete, buf, { force = true })
  end
  code.prefer(plan, vim.uri_to_fname(work.root))
  vim.cmd("botright copen " .. math.min(#entries, 10))
  vim.bo.syntax = "workdoc_work"
  vim.wo[0][0].wrap = false
  require("workdoc.mappings").add(vim.api.nvim_get_current_buf(), { "work", "rework" })
end

return M
