--- :checkhealth workdoc
local health = vim.health

local M = {}

---@param cmd string[]|function
local function check_program(cmd)
  if type(cmd) ~= "table" then
    return health.info("`cmd` is a function, so the server's program is not checked")
  elseif vim.fn.executable(cmd[1]) == 0 then
    return health.error(("`%s` was not found"):format(cmd[1]), {
      "Run `uv tool install .` in a clone of the repository, or",
      'name it: vim.lsp.config("workdoc", { cmd = { "/path/to/workdoc", "serve" } })',
    })
  end
  local serve = vim.iter(ipairs(cmd)):find(function(_, word)
    return word == "serve"
  end)
  local asking = vim.list_extend(vim.list_slice(cmd, 1, (serve or 2) - 1), { "--version" })
  local started, process = pcall(vim.system, asking, { text = true })
  local result = started and process:wait(30000) or { stderr = tostring(process) }
  if result.code == 0 then
    health.ok(("%s (%s)"):format(vim.trim(result.stdout), vim.fn.exepath(cmd[1])))
  else
    health.error(("`%s` failed: %s"):format(table.concat(asking, " "), vim.trim(result.stderr or "")))
  end
end

local function check_options()
  local options = vim.g.workdoc or {}
  if type(options) ~= "table" then
    return health.warn("vim.g.workdoc is not a table, and is ignored")
  end
  for name in pairs(options) do
    if require("workdoc.options").defaults[name] == nil then
      health.warn(("vim.g.workdoc.%s is not an option"):format(name), "See :help g:workdoc")
    end
  end
end

function M.check()
  health.start("workdoc")
  if vim.fn.has("nvim-0.11") == 0 then
    return health.error("Neovim 0.11 or newer is needed")
  end
  check_program(vim.lsp.config.workdoc.cmd)
  if vim.lsp.is_enabled and not vim.lsp.is_enabled("workdoc") then
    health.warn("The server is not enabled", 'Add vim.lsp.enable("workdoc") to init.lua')
  end
  check_options()
  local clients = vim.lsp.get_clients({ name = "workdoc" })
  for _, client in ipairs(clients) do
    health.ok("Running in " .. (client.root_dir or "no project"))
  end
  if #clients == 0 then
    health.info("Not running. It starts with the first Markdown file")
  end
end

return M
