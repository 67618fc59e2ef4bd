--- :Workdoc and its completion.
local forks = require("workdoc.forks")
local lists = require("workdoc.lists")
local messages = require("workdoc.messages")
local server = require("workdoc.server")
local work = require("workdoc.work")

local M = {}

local NOT_IN_WORK = "This file is not a plan, and no work under way has changed it."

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
local IN_PROJECT = {
  list = lists.waiting,
  new = require("workdoc.new").draft,
  retry = require("workdoc.notices").retry,
  why = require("workdoc.why").show,
}

--- Those about a plan's work, from any buffer.
---@type table<string, fun(plan: workdoc.Plan, text: string)>
local ON_WORK = {
  work = function(plan)
    require("workdoc.review.list").show(plan, false)
  end,
  rework = function(plan)
    require("workdoc.review.list").show(plan, true)
  end,
  close = function(plan, why)
    local client = require("workdoc.review.plan").load(plan)
    if client then
      work.accept(client, plan.uri, why)
    end
  end,
}

--- What some mean in a file that the work has changed.
---@type table<string, fun(file: workdoc.CodeFile, text: string, bang: boolean)>
local IN_CODE = {
  comment = function(file, text, bang)
    require("workdoc.review.comment").add(file, text, bang)
  end,
  resolve = function(file)
    require("workdoc.review.comment").close(file)
  end,
}

local NAMES = vim.list_extend(vim.tbl_keys(vim.tbl_extend("error", IN_PLAN, IN_PROJECT, ON_WORK)), { "messages", "respond" })
table.sort(NAMES)

---@return workdoc.CodeFile?
local function code_here()
  local code, buf = require("workdoc.review.code"), vim.api.nvim_get_current_buf()
  return code.known(buf) or code.look_up(buf)
end

---@param name string?
---@param text string What follows the name.
---@param bang boolean
---@param has_range? boolean Whether it was given a selection.
function M.run(name, text, bang, has_range)
  local file = IN_CODE[name] and not vim.b.workdoc_state and code_here()
  if file then
    IN_CODE[name](file, text, bang)
  elseif ON_WORK[name] then
    require("workdoc.review.plan").choose(function(plan)
      ON_WORK[name](plan, text)
    end)
  elseif name == "messages" then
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
  elseif name == "comment" and text ~= "" then
    require("workdoc.words").keep("comment", text, NOT_IN_WORK)
  else
    messages.warn(IN_CODE[name] and NOT_IN_WORK or "This file is not a plan.")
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
