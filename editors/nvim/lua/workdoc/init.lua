local M = {}

--- The plan's counts, such as "2 open · 1 answered · 4 settled". Empty in any other buffer.
---@param buf? integer The current buffer by default.
---@return string
function M.status(buf)
  local state = require("workdoc.state").get(buf or 0)
  if not state then
    return ""
  end
  local parts = {}
  for _, name in ipairs({ "open", "answered", "working", "settled" }) do
    if state.counts[name] > 0 then
      table.insert(parts, ("%d %s"):format(state.counts[name], name))
    end
  end
  if state.running then
    table.insert(parts, "pass running")
  end
  return table.concat(parts, " · ")
end

return M
