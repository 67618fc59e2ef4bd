local M = {}

--- Such as "Your turn: answer · 2 open · 4 settled". Empty in any other buffer.
---@param buf? integer The current buffer by default.
---@return string
function M.status(buf)
  local state = require("workdoc.state").get(buf or 0)
  if not state then
    return ""
  end
  local has_threads = vim.iter(pairs(state.counts)):any(function(_, count)
    return count > 0
  end)
  local parts = { state.standing, has_threads and state.summary or nil }
  if state.asks_consent then
    table.insert(parts, "send to the model? :Workdoc consent")
  end
  if state.running then
    table.insert(parts, "pass running")
  end
  if state.agent then
    table.insert(parts, ("%s is %s"):format(state.agent.name, state.agent.state))
  end
  return table.concat(parts, " · ")
end

return M
