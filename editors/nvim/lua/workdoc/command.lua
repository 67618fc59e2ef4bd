--- :Workdoc and its completion.
local forks = require("workdoc.forks")
local lists = require("workdoc.lists")
local messages = require("workdoc.messages")
local server = require("workdoc.server")
local work = require("workdoc.work")

local M = {}

---@alias workdoc.Run fun(client: vim.lsp.Client, text: string, bang: boolean, has_range: boolean)

---@param action string
---@return workdoc.Run
local function act(action)
  return function(client)
    forks.act(client, action)
  end
end

--- Those that need the server of the current buffer.
---@type table<string, workdoc.Run>
local IN_PLAN = {
  next = function(client, _, bang)
    forks.jump(client, "nextInput", bang)
  end,
  prev = function(client, _, bang)
    forks.jump(client, "previousInput", bang)
  end,
  accept = function(client)
    forks.act_and_go_on(client, "accept")
  end,
  choose = forks.choose,
  resolve = act("resolve"),
  reopen = act("reopen"),
  ["accept-all"] = act("accept-all"),
  stands = act("stands"),
  comment = function(client, text, _, has_range)
    require("workdoc.comment").add(client, text, has_range)
  end,
  review = function(client)
    server.start(client, "review")
  end,
  approve = work.verdict("approve"),
  changes = work.verdict("changes"),
  reject = work.verdict("reject"),
  close = work.verdict("close"),
  keep = function(client)
    server.start(client, "act", { action = "keep" })
  end,
  consent = function(client)
    server.start(client, "consent")
  end,
  start = act("start"),
  done = act("done"),
  skip = act("skip"),
  verify = function(client)
    server.start(client, "act", { action = "verify" })
  end,
  check = function(client, text)
    server.start(client, "act", { action = "check", text = text })
  end,
  card = work.card,
  pass = function(client)
    server.start(client, "agentPass")
  end,
  cancel = function(client)
    local was_running, answered = server.call(client, "cancelPass")
    if answered and not was_running then
      messages.show("No pass is running.")
    end
  end,
  outline = lists.outline,
  diff = require("workdoc.diff").last_pass,
  since = require("workdoc.diff").since_verdict,
}

--- Those that work from any buffer.
---@type table<string, workdoc.Run>
local IN_PROJECT = { list = lists.waiting, new = require("workdoc.new").draft, retry = require("workdoc.notices").retry }

local NAMES = vim.list_extend(vim.list_extend(vim.tbl_keys(IN_PLAN), vim.tbl_keys(IN_PROJECT)), { "messages", "respond" })
table.sort(NAMES)

---@param name string?
---@param text string What follows the name.
---@param bang boolean
---@param has_range? boolean Whether it was given a selection.
function M.run(name, text, bang, has_range)
  if name == "messages" then
    messages.show_history()
  elseif name == "respond" then
    require("workdoc.questions").respond()
  elseif IN_PROJECT[name] then
    local client = server.for_project()
    if client then
      IN_PROJECT[name](client, text, bang)
    end
  elseif not IN_PLAN[name] then
    messages.warn(":Workdoc takes one of " .. table.concat(NAMES, ", ") .. ".")
  elseif server.attached() then
    IN_PLAN[name](server.attached(), text, bang, has_range or false)
  elseif vim.bo.filetype == "markdown" then
    messages.warn("The server is not attached yet. See :checkhealth workdoc.")
  else
    messages.warn("This file is not a plan.")
  end
end

---@param lead string The word being completed.
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(lead, line)
  local name, client = line:match("Wo%a*!?%s+(%S+)%s"), server.attached()
  local words = name and {} or NAMES
  if name == "choose" and client then
    words = vim.tbl_map(function(choice)
      return choice.option
    end, forks.choices(client))
  end
  return vim.tbl_filter(function(word)
    return vim.startswith(word:lower(), lead:lower())
  end, words)
end

return M
