--- Which buffers hold code that a plan's work has changed. It keeps their threads up to date.
local mappings = require("workdoc.mappings")
local server = require("workdoc.server")
local threads = require("workdoc.review.threads")

local M = {}

local KEYS = { "comment", "resolve", "work", "rework" }
local TYPING_PAUSE_MS = 300
local MOST_BYTES = 1000000

---@class workdoc.CodeFile
---@field plan workdoc.Plan
---@field path string Its name in the project.
---@field uri string

--- By buffer: what the server last said, and what the list says of the sides of its diff.
---@type table<integer, workdoc.CodeFile>, table<integer, workdoc.CodeFile>
local found, adopted = {}, {}
--- By buffer, while a request is out: whether another must follow it.
---@type table<integer, boolean>
local is_due_again = {}
--- An answer in the background is dropped if one that was waited for has come since it was asked.
local look_ups = 0
--- The plan that was listed last is meant where several have changed a file.
---@type { plan: workdoc.Plan, root: string }?
local preferred
--- The projects whose server we have started. One that fails is not started again for each buffer.
---@type table<string, true>
local started = {}
local group = vim.api.nvim_create_augroup("workdoc.review.code", {})
local typing_pause = assert(vim.uv.new_timer())

---@param buf integer
---@return workdoc.CodeFile?
function M.known(buf)
  local file = adopted[buf] or found[buf]
  return file and not file.plan.client:is_stopped() and file or nil
end

---@param buf integer
---@return string
function M.text(buf)
  return table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n") .. "\n"
end

---@param buf integer
---@return boolean
local function is_code(buf)
  if not vim.api.nvim_buf_is_loaded(buf) or vim.b[buf].workdoc_state then
    return false
  end
  return adopted[buf] ~= nil or (vim.bo[buf].buftype == "" and vim.api.nvim_buf_get_name(buf) ~= "")
end

--- Those that may have the plan. One of plan mode lies in no project, and so has a server with no root.
---@param buf integer
---@return vim.lsp.Client[]
local function servers_of(buf)
  if M.known(buf) and adopted[buf] then
    return { adopted[buf].plan.client }
  end
  local path = vim.api.nvim_buf_get_name(buf)
  return vim.tbl_filter(function(client)
    local root = preferred and preferred.plan.client == client and preferred.root or client.root_dir
    return not root or vim.fs.relpath(root, path) ~= nil or vim.fs.relpath(client.root_dir or root, path) ~= nil
  end, vim.lsp.get_clients({ name = "workdoc" }))
end

---@param buf integer
---@param with_text boolean
---@return { uri: string, plan: string?, content: string? }
local function question(buf, with_text)
  local is_small = vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf)) <= MOST_BYTES
  return {
    uri = adopted[buf] and adopted[buf].uri or vim.uri_from_bufnr(buf),
    plan = preferred and preferred.plan.uri,
    content = with_text and is_small and M.text(buf) or nil,
  }
end

---@param buf integer
---@param client vim.lsp.Client?
---@param answer { plan: string, path: string, comments: workdoc.Thread[] }?
local function note(buf, client, answer)
  if not is_code(buf) then -- It has gone meanwhile, or turned out to be a plan.
    return
  end
  found[buf] = answer and { plan = { client = client, uri = answer.plan }, path = answer.path, uri = question(buf, false).uri }
  threads.show(buf, answer and server.without_nulls(answer.comments) or {})
  if M.known(buf) then
    mappings.add(buf, KEYS)
  else
    mappings.remove(buf)
  end
  vim.api.nvim_clear_autocmds({ group = group, buffer = buf })
  if threads.has_any(buf) then
    vim.api.nvim_create_autocmd({ "TextChanged", "InsertLeave" }, {
      group = group,
      buffer = buf,
      callback = function()
        typing_pause:start(TYPING_PAUSE_MS, 0, vim.schedule_wrap(M.refresh_shown))
      end,
    })
  end
end

--- In the background. The buffer's text is sent only if it has threads to place.
---@param buf integer
---@param with_text? boolean
local function refresh(buf, with_text)
  if is_due_again[buf] ~= nil then
    is_due_again[buf] = true
    return
  elseif not is_code(buf) then
    return
  end
  with_text = with_text or threads.has_any(buf)
  local clients, tick, asked = servers_of(buf), vim.b[buf].changedtick, question(buf, with_text)
  local look_ups_before = look_ups
  local function finish(client, answer)
    local is_outdated = is_due_again[buf]
    is_due_again[buf] = nil
    if not is_code(buf) then
      return
    elseif look_ups ~= look_ups_before then
      return refresh(buf, with_text)
    elseif answer and #answer.comments > 0 and (not with_text or tick ~= vim.b[buf].changedtick) then
      if not with_text or vim.fn.mode() ~= "i" then -- Leaving Insert mode asks again.
        refresh(buf, true)
      end
      return
    end
    note(buf, client, answer)
    if is_outdated then
      refresh(buf)
    end
  end
  local function ask_next()
    local client = table.remove(clients)
    local params = { command = "workdoc.workComments", arguments = { asked } }
    local is_sent = client
      and client:request("workspace/executeCommand", params, function(_, answer)
        if answer then
          finish(client, answer)
        else
          ask_next()
        end
      end, vim.api.nvim_get_current_buf())
    if not is_sent then
      finish()
    end
  end
  is_due_again[buf] = false
  ask_next()
end

--- Reads what the agent has written to the file, where that costs the person nothing.
---@param buf integer
function M.catch_up(buf)
  local is_clean = vim.bo[buf].buftype == "" and not vim.bo[buf].modified
  if is_clean and vim.go.autoread and vim.fn.mode(true) == "n" and vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf)) then
    pcall(vim.api.nvim_command, "silent checktime " .. buf) -- Not allowed from the command-line window.
  end
end

--- Each buffer on the screen. Any other is refreshed when it is next entered.
function M.refresh_shown()
  for _, buf in ipairs(vim.fn.uniq(vim.fn.sort(vim.fn.tabpagebuflist()))) do
    if vim.api.nvim_buf_is_loaded(buf) and threads.has_any(buf) then
      M.catch_up(buf)
    end
    if M.known(buf) or threads.has_any(buf) or vim.b[buf].workdoc_is_followed then
      refresh(buf)
    end
  end
end

--- For a buffer in a project where plans have been worked on.
---@param buf integer
---@param root string
function M.follow(buf, root)
  if not is_code(buf) or (vim.lsp.is_enabled and not vim.lsp.is_enabled("workdoc")) then
    return
  end
  if not vim.b[buf].workdoc_is_followed then
    vim.b[buf].workdoc_is_followed = true
    -- Until the server has answered, or the words of a quick comment would be taken for commands.
    mappings.add(buf, KEYS)
  end
  local is_served = vim.iter(servers_of(buf)):any(function(client)
    return client.root_dir ~= nil
  end)
  if is_served then
    refresh(buf)
  elseif not started[root] then
    started[root] = true
    server.launch(root, M.refresh_shown)
  end
end

--- Waits for the server, and starts one if need be.
---@param buf integer
---@return workdoc.CodeFile?
function M.look_up(buf)
  if not is_code(buf) then
    return nil
  end
  local root = not adopted[buf] and vim.fs.root(buf, vim.lsp.config.workdoc.root_markers)
  if root then
    server.for_root(root)
  end
  look_ups = look_ups + 1
  for _, client in ipairs(servers_of(buf)) do
    local answer = server.look(client, "workComments", question(buf, true))
    if answer then
      note(buf, client, answer)
      return M.known(buf)
    end
  end
  note(buf)
  return M.known(buf)
end

---@param ref string
function M.go_to_thread(ref)
  local buf = vim.api.nvim_get_current_buf()
  local row = M.look_up(buf) and threads.row_of(buf, ref)
  if row then
    vim.api.nvim_win_set_cursor(0, { row, 0 })
    threads.reveal()
  end
end

---@param plan workdoc.Plan
---@param root string Of its work.
function M.prefer(plan, root)
  preferred = { plan = plan, root = root }
end

--- For a side of the list's diff, which need not be a file.
---@param buf integer
---@param file workdoc.CodeFile
function M.adopt(buf, file)
  adopted[buf] = file
  mappings.add(buf, KEYS)
  refresh(buf, true)
end

---@param buf integer
function M.release(buf)
  adopted[buf] = nil
end

vim.api.nvim_create_autocmd({ "BufEnter", "BufReadPost" }, {
  group = group,
  callback = function(args)
    if found[args.buf] then
      refresh(args.buf)
    end
  end,
})
vim.api.nvim_create_autocmd("BufWipeout", {
  group = group,
  callback = function(args)
    found[args.buf], adopted[args.buf] = nil, nil
    threads.forget(args.buf)
  end,
})

return M
