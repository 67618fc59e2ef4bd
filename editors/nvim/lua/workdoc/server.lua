--- Requests to the server. A failure is reported here, so callers only see results.
local messages = require("workdoc.messages")
local versions = require("workdoc.versions")

local M = {}

local PATIENCE_MS = 30000
local TRIES = 5

---@return vim.lsp.Client?
function M.attached()
  return vim.lsp.get_clients({ name = "workdoc", bufnr = 0 })[1]
end

--- Starts a project's server, unless it runs already, and does not wait for it.
---@param root string
---@param on_ready? fun() Only if it had to be started.
---@return vim.lsp.Client?
function M.launch(root, on_ready)
  local config = vim.deepcopy(vim.lsp.config.workdoc)
  config.root_dir = root
  if on_ready then
    config.on_init = vim.list_extend({ vim.schedule_wrap(on_ready) }, vim.iter({ config.on_init }):flatten():totable())
  end
  local can_run = type(config.cmd) ~= "table" or vim.fn.executable(config.cmd[1]) == 1
  local id = can_run and vim.lsp.start(config, { attach = false, silent = true })
  return id and vim.lsp.get_client_by_id(id) or nil
end

--- A project's server, started if need be.
---@param root string
---@return vim.lsp.Client?
function M.for_root(root)
  local client = M.launch(root)
  local function is_ready()
    return client.initialized or client:is_stopped()
  end
  if client and vim.wait(PATIENCE_MS, is_ready, 10) and client.initialized then
    return client
  end
  messages.warn("The server did not start. See :checkhealth workdoc.")
end

--- The current buffer's server, or else one for the working directory.
---@return vim.lsp.Client?
function M.for_project()
  return M.attached() or M.for_root(vim.fs.root(vim.fn.getcwd(), vim.lsp.config.workdoc.root_markers) or vim.fn.getcwd())
end

--- The server of a plan that has just been loaded.
---@param buf integer
---@return vim.lsp.Client?
function M.once_attached(buf)
  local function client()
    return vim.lsp.get_clients({ name = "workdoc", bufnr = buf })[1]
  end
  if not vim.wait(PATIENCE_MS, function()
    return client() ~= nil
  end, 10) then
    messages.warn("The server is not attached yet. See :checkhealth workdoc.")
  end
  return client()
end

--- Some versions of Neovim give `vim.NIL` for a field that is null.
---@generic T
---@param value T
---@return T
function M.without_nulls(value)
  if value == vim.NIL then
    return nil
  end
  return type(value) == "table" and vim.tbl_map(M.without_nulls, value) or value
end

--- The parameters of a command at the cursor.
---@param client vim.lsp.Client
---@param name string
---@param extra? table
---@return lsp.ExecuteCommandParams
local function command(client, name, extra)
  local here = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local argument = vim.tbl_extend("force", { uri = here.textDocument.uri, position = here.position }, extra or {})
  return { command = "workdoc." .. name, arguments = { argument } }
end

--- Waits for the answer, so that keys typed ahead act on its outcome.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@return any result Neovim turns false into nil.
---@return boolean answered
function M.ask(client, method, params)
  local buf = vim.api.nvim_get_current_buf() -- Given 0, Neovim would not send the buffer's latest changes first.
  local response, reason = client:request_sync(method, params, PATIENCE_MS, buf)
  if not response or response.err then
    messages.warn("The server did not answer: " .. (response and response.err.message or reason or "it has stopped"))
    return nil, false
  end
  return response.result, true
end

--- Asks for a command at the cursor.
---@param client vim.lsp.Client
---@param name string
---@param extra? table
---@return any result
---@return boolean answered
function M.call(client, name, extra)
  return M.ask(client, "workspace/executeCommand", command(client, name, extra))
end

--- For a command that only looks. An edit may be applied while it waits, and then it is sent again.
---@param client vim.lsp.Client
---@param name string
---@param extra? table
---@return any result
---@return boolean answered
function M.look(client, name, extra)
  for _ = 1, TRIES do
    local tick = vim.b.changedtick
    local result, answered = M.call(client, name, extra)
    if not answered or vim.b.changedtick == tick then
      return result, answered
    end
  end
  messages.warn("Not done: the text changed meanwhile; try again.")
  return nil, false
end

--- The place that a command has left to type in. If another edit has come since, its thread is asked for again.
---@param client vim.lsp.Client
---@param place? { uri: string, version: integer, asked: string?, line: integer, character: integer }
---@return lsp.Position?
function M.present(client, place)
  for _ = 1, TRIES do
    if not place or type(place.asked) ~= "string" or versions.unchanged_buffer(place) then
      return place
    end
    place = (M.call(client, "act", { action = "go", asked = place.asked, reveal = false }) or {}).cursor
  end
end

---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_result? fun(result: any)
function M.request(client, method, params, on_result)
  client:request(method, params, function(err, result)
    if err then
      messages.show(err.message, vim.log.levels.ERROR)
    elseif on_result then
      on_result(result)
    end
  end, vim.api.nvim_get_current_buf())
end

--- Starts a command that may take long.
---@param client vim.lsp.Client
---@param name string
---@param extra? table
---@param on_result? fun(result: any)
function M.start(client, name, extra, on_result)
  M.request(client, "workspace/executeCommand", command(client, name, extra), on_result)
end

return M
