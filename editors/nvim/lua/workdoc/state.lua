--- What the server last said of each buffer. A buffer has keys and lenses only while it is a plan.
local lenses = require("workdoc.lenses")
local mappings = require("workdoc.mappings")

local M = {}

---@class workdoc.State
---@field running boolean
---@field agent? { name: string, state: "waiting"|"working" } The coding agent that has the plan.
---@field standing string Whose turn it is, in a few words.
---@field asks_consent boolean
---@field summary string The counts in words.
---@field counts { open: integer, answered: integer, working: integer, settled: integer }

---@param buf integer
---@return workdoc.State?
function M.get(buf)
  return vim.b[buf].workdoc_state
end

---@param buf integer
---@param state workdoc.State? Nil if the buffer is no plan.
function M.set(buf, state)
  local old = M.get(buf)
  if not state and not old then
    return
  end
  vim.b[buf].workdoc_state = state
  if not state then
    mappings.remove(buf)
    vim.api.nvim_set_option_value("autoread", vim.go.autoread, { buf = buf })
    lenses.hide(buf)
  else
    if not old then
      mappings.add(buf)
      vim.bo[buf].autoread = false -- outside.lua reloads it, and must see the text first.
    end
    lenses.refresh(buf)
  end
  if not vim.deep_equal(old, state) then
    vim.api.nvim_exec_autocmds("User", { pattern = "WorkdocState", modeline = false, data = { buf = buf } })
    vim.cmd("redrawstatus!")
  end
end

return M
