local M = {}

--- The plan's counts, such as "2 open · 1 answered · 4 settled". Empty in any other buffer.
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
  local parts = has_threads and { state.summary } or {}
  if state.running then
    table.insert(parts, "pass running")
  end
  if state.agent then
    table.insert(parts, ("%s is %s"):format(state.agent.name, state.agent.state))
  end
  return table.concat(parts, " · ")
end

return M
