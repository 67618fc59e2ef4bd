--- Whether the person still waits for what they last asked of the server. Only then may it take the keyboard.
local M = {}

--- Those that may go on to ask something.
local ASKING = { ["workdoc.act"] = true, ["workdoc.consent"] = true }
--- It starts what a mapping or a program runs, and is on no keyboard.
local CMD = vim.keycode("<Cmd>")

local keys, requests = 0, 0
--- How many keys had been typed at their last request, and at the one that may still ask.
---@type integer?, integer?
local requested_at, asking_at
local is_answered = true

vim.on_key(function(_, typed)
  if typed ~= "" and typed ~= CMD then
    keys = keys + 1
  end
end, vim.api.nvim_create_namespace("workdoc.attention"))

---@param command string The server's command, or else the request's method.
---@return fun() answered
function M.requested(command)
  requested_at, asking_at = keys, ASKING[command] and keys or nil
  requests, is_answered = requests + 1, false
  local own = requests
  return function()
    if own == requests then
      -- The question of consent follows its command's answer.
      is_answered, asking_at = true, command == "workdoc.consent" and asking_at or nil
    end
  end
end

--- An answer to a question counts as a request. The command that asked may ask more.
function M.responded()
  requested_at, asking_at = keys, asking_at and not is_answered and keys or nil
end

---@return boolean
function M.may_move()
  return requested_at == keys
end

---@return boolean
function M.may_prompt()
  return asking_at == keys and vim.fn.mode() == "n"
end

return M
