--- Asks for the person's words, and keeps those that the server refuses.
local messages = require("workdoc.messages")

local M = {}

--- By purpose, oldest first.
---@type table<string, string[]>
local refused = vim.defaulttable(function()
  return {}
end)

---@param purpose string
---@param words string
---@param reason string Why they were not taken.
function M.keep(purpose, words, reason)
  table.insert(refused[purpose], words)
  messages.warn(vim.trim(("%s Your words are kept for the next try: “%s”"):format(reason, words)))
end

--- Sends `given`, or else asks. The prompt starts with the last words that were refused.
---@param purpose string
---@param prompt string
---@param given string
---@param send fun(words: string): boolean? Whether they were taken.
---@param on_answer? fun() Also if the person gives none.
function M.send(purpose, prompt, given, send, on_answer)
  local function try(words)
    local earlier = messages.count
    if not send(words) then
      M.keep(purpose, words, messages.last_since(earlier))
    end
  end
  if given ~= "" then
    return try(given)
  end
  local kept = refused[purpose]
  local offered = #kept
  vim.ui.input({ prompt = prompt, default = kept[offered] }, function(typed)
    if on_answer then
      on_answer()
    end
    if typed and offered > 0 then
      table.remove(kept, offered)
    end
    if typed and vim.trim(typed) ~= "" then
      try(vim.trim(typed))
    end
  end)
end

return M
