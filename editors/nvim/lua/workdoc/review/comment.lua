--- Comments on a line of code, replies there, and closes threads. The words go to the plan.
local code = require("workdoc.review.code")
local messages = require("workdoc.messages")
local server = require("workdoc.server")
local threads = require("workdoc.review.threads")
local words = require("workdoc.words")

local M = {}

---@param file workdoc.CodeFile
---@param buf integer
---@param values table
---@return boolean was_taken
local function send(file, buf, values)
  local result = server.call(file.plan.client, "commentOnWork", vim.tbl_extend("force", values, { uri = file.plan.uri }))
  if not (result and result.ok) then
    return false
  end
  for _, side in ipairs(threads.drawn_with(buf)) do
    code.look_up(side)
  end
  if vim.api.nvim_get_current_buf() == buf then
    threads.reveal()
  end
  return true
end

---@param candidates workdoc.Thread[]
---@param use fun(thread: workdoc.Thread?) Gets none if the menu is dismissed.
local function choose(candidates, use)
  if #candidates == 1 then
    return use(candidates[1])
  end
  vim.ui.select(candidates, {
    prompt = "Thread:",
    format_item = function(thread)
      return (thread.said[1] and thread.said[1].text or thread.ref):match("[^\n]*")
    end,
  }, use)
end

--- On a line that has a thread, it replies.
---@param file workdoc.CodeFile
---@param text string If empty, the person is asked.
---@param is_new boolean Starts a thread in any case.
function M.add(file, text, is_new)
  local buf, row = vim.api.nvim_get_current_buf(), vim.fn.line(".")
  local here = is_new and {} or threads.at(buf, row)
  local prompt = ("%s %s:%d: "):format(#here == 0 and "Comment on" or "Reply at", file.path, row)
  local function say(given, values)
    words.send("comment", prompt, given, function(typed)
      return send(file, buf, vim.tbl_extend("force", values, { text = typed }))
    end)
  end
  if #here == 0 then
    return say(text, { path = file.path, line = row, content = code.text(buf) })
  end
  -- The words come before the choice of a thread. Typed into its menu, they would be lost.
  words.send("comment", prompt, text, function(typed)
    choose(here, function(thread)
      if thread then
        say(typed, { ref = thread.ref })
      else
        words.keep("comment", typed, "No thread was chosen.")
      end
    end)
    return true
  end)
end

---@param file workdoc.CodeFile
function M.close(file)
  local buf = vim.api.nvim_get_current_buf()
  local unsettled = vim.tbl_filter(function(thread)
    return thread.state ~= "settled"
  end, threads.at(buf, vim.fn.line(".")))
  if #unsettled == 0 then
    return messages.warn("No thread is open at this line.")
  end
  choose(unsettled, function(thread)
    return thread and send(file, buf, { ref = thread.ref, close = true })
  end)
end

return M
