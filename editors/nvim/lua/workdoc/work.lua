--- Verdicts on the plan, and its card.
local messages = require("workdoc.messages")
local server = require("workdoc.server")

local M = {}

--- A verdict that needs a reason, which is asked for unless it follows the subcommand.
---@param action "changes"|"reject"
---@param prompt string
---@return workdoc.Run
function M.with_reason(action, prompt)
  return function(client, text)
    local uri = vim.uri_from_bufnr(0) -- The prompt may be a buffer of its own.
    local function send(why)
      if why then
        server.call(client, "act", { uri = uri, action = action, why = vim.trim(why) })
      end
    end
    if text ~= "" then
      send(text)
    else
      vim.ui.input({ prompt = prompt }, send)
    end
  end
end

---@param client vim.lsp.Client
function M.card(client)
  local card, answered = server.call(client, "card")
  if card then
    -- Nothing renders it here, so the escapes and the table's line breaks would only be in the way.
    local text = card.markdown:gsub("<br>", "; "):gsub("([^`]*)(`?[^`\n]*`?)", function(words, code)
      return words:gsub("\\(%p)", "%1") .. code
    end)
    local buf = require("workdoc.scratch").open("card", text, "botright sbuffer")
    vim.wo[0][0].wrap, vim.wo[0][0].linebreak = true, true
    vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buf, desc = "Close the card" })
  elseif answered then
    messages.show("This file is not a plan.")
  end
end

return M
