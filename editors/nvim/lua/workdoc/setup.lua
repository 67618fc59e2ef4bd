--- Defines :Workdoc, the <Plug> mappings and the autocommands. Loading it is enough, and loads little else.

vim.api.nvim_create_user_command("Workdoc", function(call)
  local is_selection = call.range > 0 and call.line1 == vim.fn.line("'<") and call.line2 == vim.fn.line("'>")
  if call.range > 0 and not is_selection then
    vim.api.nvim_win_set_cursor(0, { call.line2, 0 })
  end
  require("workdoc.command").run(call.fargs[1], call.args:match("^%s*%S*%s*(.-)%s*$"), call.bang, is_selection)
end, {
  nargs = "*",
  bang = true,
  range = true,
  desc = "Work on a plan",
  complete = function(lead, line, column)
    return require("workdoc.command").complete(lead, line:sub(1, column))
  end,
})

require("workdoc.mappings").define_plugs()

local group = vim.api.nvim_create_augroup("workdoc", {})

--- Only a project with `.workdoc/` can have work under way. Elsewhere, nothing more is loaded or started.
---@param buf integer
local function follow_code(buf)
  local path = vim.api.nvim_buf_get_name(buf)
  local root = vim.bo[buf].buftype == "" and path ~= "" and vim.fs.root(path, { ".git", ".workdoc.toml" })
  if root and vim.uv.fs_stat(root .. "/.workdoc") then
    require("workdoc.review.code").follow(buf, root)
  end
end

vim.api.nvim_create_autocmd({ "BufEnter", "BufWritePost", "FocusGained" }, {
  group = group,
  callback = function(args)
    if vim.fn.win_gettype() ~= "autocmd" then
      follow_code(args.buf)
    end
  end,
})

---@param event string
---@param callback fun(client: vim.lsp.Client, buf: integer)
local function on(event, callback)
  vim.api.nvim_create_autocmd(event, {
    group = group,
    callback = function(args)
      local client = vim.lsp.get_client_by_id(args.data.client_id)
      if client and client.name == "workdoc" then
        callback(client, args.buf)
      end
    end,
  })
end

on("LspAttach", function(client, buf)
  require("workdoc.wire").tap(client, buf)
  require("workdoc.saving").tell_base(client, buf)
  require("workdoc.outside").watch(client, buf)
  follow_code(buf)
end)
on("LspDetach", function(_, buf)
  require("workdoc.state").set(buf, nil)
end)
