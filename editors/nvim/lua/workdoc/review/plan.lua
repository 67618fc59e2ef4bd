--- Which plan's work is meant, from any buffer.
local code = require("workdoc.review.code")
local messages = require("workdoc.messages")
local server = require("workdoc.server")

local M = {}

---@class workdoc.Plan
---@field client vim.lsp.Client
---@field uri string

---@param plan { life: string, steps: { state: string }[] }
---@return boolean
local function is_under_way(plan)
  return plan.life == "live" and vim.iter(plan.steps):any(function(step)
    return step.state ~= "pending"
  end)
end

---@param use fun(plan: workdoc.Plan)
local function choose_in_project(use)
  local client = server.for_project()
  local plans = client and server.ask(client, "workdoc/plans", vim.empty_dict())
  if not client or not plans then
    return
  end
  local function use_listed(listed)
    return listed and use({ client = client, uri = listed.uri })
  end
  plans = vim.tbl_filter(is_under_way, plans)
  if #plans == 0 then
    return messages.show("No plan's work is under way.")
  elseif #plans == 1 then
    return use_listed(plans[1])
  end
  vim.ui.select(plans, {
    prompt = "The work of:",
    format_item = function(plan)
      return ("%s (%s)"):format(plan.title, vim.fn.fnamemodify(vim.uri_to_fname(plan.uri), ":~:."))
    end,
  }, use_listed)
end

--- This plan, the one that this buffer shows work of, or else the project's.
---@param use fun(plan: workdoc.Plan)
function M.choose(use)
  local client, shown = server.attached(), vim.b.workdoc_plan
  if vim.bo.buftype == "quickfix" then
    local context = vim.fn.getqflist({ context = 0 }).context
    shown = type(context) == "table" and context.workdoc_plan or nil
  end
  local file = code.known(vim.api.nvim_get_current_buf())
  if client and (vim.b.workdoc_state or server.call(client, "card")) then
    use({ client = client, uri = vim.uri_from_bufnr(0) })
  elseif shown and vim.lsp.get_client_by_id(shown.client_id) then
    use({ client = assert(vim.lsp.get_client_by_id(shown.client_id)), uri = shown.uri })
  elseif file then
    use(file.plan)
  else
    choose_in_project(use)
  end
end

--- Only an open plan takes a verdict, so it is loaded out of sight.
---@param plan workdoc.Plan
---@return vim.lsp.Client?
function M.load(plan)
  local buf = vim.uri_to_bufnr(plan.uri)
  vim.fn.bufload(buf)
  vim.bo[buf].buflisted = true
  return server.once_attached(buf)
end

return M
