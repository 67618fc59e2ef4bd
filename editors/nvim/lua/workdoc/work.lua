--- Verdicts on the plan, and its card.
local messages = require("workdoc.messages")
local server = require("workdoc.server")

local M = {}

local QUESTIONS = {
  changes = "What should change? ",
  reject = "Why reject the plan? ",
  close = "The gate would not continue. Why accept the work anyway? ",
}

---@alias workdoc.WhyRequest { uri: string, action: "changes"|"reject"|"close", waives: string[]? }

--- While Accept waits for its answer, this takes the server's request for a reason.
---@type { request: workdoc.WhyRequest? }?
local accepting

--- The server asks for a reason if it needs one, and none follows the subcommand.
---@param action "approve"|"changes"|"reject"
---@return workdoc.Run
function M.verdict(action)
  return function(client, why)
    local result = server.call(client, "act", { action = action, why = why, reveal = false, showTerms = true })
    if result and result.terms then
      M.show_terms(client, result.terms)
    elseif result and result.needsWhy then
      M.ask_why(client, { uri = vim.uri_from_bufnr(0), action = action })
    end
  end
end

---@param client vim.lsp.Client
---@param uri string Of an open plan.
---@param why string
function M.accept(client, uri, why)
  if why ~= "" then
    return M.ask_why(client, { uri = uri, action = "close" }, why)
  end
  local asked = {}
  accepting = asked
  server.call(client, "act", { uri = uri, action = "close" })
  accepting = nil
  if asked.request then
    M.ask_why(client, asked.request)
  end
end

--- It stays in view while the person types their reason.
---@param waives string[]
---@return fun() close
local function show_waived(waives)
  local here = vim.api.nvim_get_current_win()
  messages.dismiss()
  require("workdoc.scratch").open("waived", "- " .. table.concat(waives, "\n- "), "botright sbuffer")
  local win = vim.api.nvim_get_current_win()
  vim.wo[0][0].wrap, vim.wo[0][0].linebreak = true, true
  vim.wo[0][0].winbar = "Accepting the work would waive:"
  vim.api.nvim_win_set_height(win, vim.api.nvim_win_text_height(win, {}).all + 1)
  vim.api.nvim_set_current_win(here)
  vim.cmd.redraw()
  return function()
    pcall(vim.api.nvim_win_close, win, true)
  end
end

---@param client vim.lsp.Client
---@param request workdoc.WhyRequest
---@param given? string The reason, if the person has given it already.
function M.ask_why(client, request, given)
  require("workdoc.words").send(request.action, QUESTIONS[request.action], given or "", function(why)
    return (server.call(client, "act", { uri = request.uri, action = request.action, why = why }) or {}).ok
  end, request.waives and show_waived(request.waives))
end

--- For a verdict by a lens or a code action, which nothing waits for.
---@param client vim.lsp.Client
---@param request workdoc.WhyRequest
function M.want_why(client, request)
  if accepting and request.action == "close" then
    accepting.request = request
    return
  end
  local function put()
    M.ask_why(client, request)
  end
  require("workdoc.questions").ask({ text = vim.trim(QUESTIONS[request.action]), client_id = client.id, put = put })
end

---@alias workdoc.Terms { uri: string, version: integer, text: string, why: string }

--- Opens the terms in a window of their own, where one key approves the text that they are of.
---@param client vim.lsp.Client
---@param terms workdoc.Terms
function M.show_terms(client, terms)
  local buf = require("workdoc.scratch").open("terms", terms.text, "botright sbuffer")
  vim.wo[0][0].wrap, vim.wo[0][0].linebreak = true, true
  vim.wo[0][0].winbar = "Approve this plan?  y approves, q does not"
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buf, nowait = true, desc = "Do not approve" })
  vim.keymap.set("n", "y", function()
    vim.cmd.close()
    server.call(client, "act", { uri = terms.uri, action = "approve", version = terms.version, why = terms.why })
  end, { buffer = buf, nowait = true, desc = "Approve" })
end

--- For Approve by a lens or a code action.
---@param client vim.lsp.Client
---@param terms workdoc.Terms
function M.want_terms(client, terms)
  local function put()
    M.show_terms(client, terms)
  end
  require("workdoc.questions").ask({ text = "Approve this plan?", client_id = client.id, put = put })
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
