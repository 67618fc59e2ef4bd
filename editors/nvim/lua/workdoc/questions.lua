--- What the server wants of the person. Unless they are waiting for it, it is a message until :Workdoc respond.
local attention = require("workdoc.attention")
local messages = require("workdoc.messages")

local M = {}

---@class workdoc.Question
---@field text string
---@field client_id integer
---@field put fun()
---@field drop? fun() For when the same is asked again.

---@type workdoc.Question[]
local waiting = {}

---@param question workdoc.Question
function M.ask(question)
  for index, old in ipairs(waiting) do
    if old.text == question.text then
      table.remove(waiting, index)
      if old.drop then
        old.drop()
      end
      break
    end
  end
  if attention.may_prompt() then
    return question.put()
  end
  table.insert(waiting, question)
  messages.show(question.text .. " :Workdoc respond takes this up.")
end

--- The newest first.
function M.respond()
  local question = table.remove(waiting)
  if not question then
    messages.show("Nothing has been asked.")
  elseif vim.lsp.get_client_by_id(question.client_id) then
    question.put()
  else
    M.respond()
  end
end

--- Neovim runs the handler of a request in a coroutine, and answers when that ends.
---@param params lsp.ShowMessageRequestParams
---@param client_id integer
---@return lsp.MessageActionItem|vim.NIL
function M.choose(params, client_id)
  local handler = coroutine.running()
  local answer = vim.schedule_wrap(function(choice)
    coroutine.resume(handler, choice or vim.NIL)
  end)
  local function title(action)
    return action.title
  end
  local function put()
    vim.ui.select(params.actions, { kind = "lsp_message", prompt = params.message, format_item = title }, function(choice)
      attention.responded()
      answer(choice)
    end)
  end
  M.ask({ text = params.message, client_id = client_id, put = put, drop = answer })
  return coroutine.yield()
end

---@param params lsp.ShowDocumentParams
---@param context lsp.HandlerContext
---@return lsp.ShowDocumentResult
function M.show_document(params, context)
  local function show()
    return vim.lsp.handlers["window/showDocument"](nil, params, context)
  end
  if attention.may_move() then
    return show()
  end
  local line = params.selection and (", line %d,"):format(params.selection.start.line + 1) or ""
  local text = ("%s%s waits for you."):format(vim.fs.basename(vim.uri_to_fname(params.uri)), line)
  M.ask({ text = text, client_id = context.client_id, put = show })
  return { success = false }
end

return M
