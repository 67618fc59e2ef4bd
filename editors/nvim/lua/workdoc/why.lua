--- The quickfix list of the decisions behind the line and the file at the cursor, or behind some words.
local attention = require("workdoc.attention")
local messages = require("workdoc.messages")
local server = require("workdoc.server")

local M = {}

---@param each table A decision, as `workdoc why --format json` has it.
---@return vim.quickfix.entry[]
local function items_for(each)
  local who = each.by == "the agent" and "the agent's, not confirmed" or each.by
  local facts = vim.iter({ each.madeLine and "this line", who or false, each.date or false, each.approved == false and "not approved" })
    :filter(function(fact)
      return fact
    end)
    :join(", ")
  local title = vim.startswith(each.decision, (each.title:gsub("…$", ""))) and "" or each.title .. " "
  local text = ("%s%s (%s)"):format(title, each.decision, facts)
  local items = { { filename = vim.uri_to_fname(each.uri), lnum = each.line, text = text } }
  local function add(label, words)
    table.insert(items, { text = label .. words })
  end
  if each.superseded_by then
    add("Superseded by ", each.superseded_by)
  end
  if each.words then
    add("Said: ", each.words)
  end
  for _, option in ipairs(each.turned_down) do
    add("Turned down: ", option)
  end
  return items
end

---@param client vim.lsp.Client
---@param words string If empty, the question is about the cursor's place.
function M.show(client, words)
  local text = vim.bo.modified and table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n") .. "\n" or nil
  attention.requested("workdoc.why")
  server.start(client, "why", { words = words, line = vim.fn.line(".") - 1, text = text }, function(answer)
    answer = server.without_nulls(answer)
    if #answer.decisions == 0 then
      return messages.show(answer.remark)
    end
    local items = {}
    for _, each in ipairs(answer.decisions) do
      vim.list_extend(items, items_for(each))
    end
    vim.fn.setqflist({}, " ", { title = "workdoc: why", items = items })
    if not attention.may_move() then
      return messages.show("The decisions are in the quickfix list.")
    end
    vim.cmd("botright copen " .. math.min(2 * #items, 12))
  end)
end

return M
