--- Drafts a workdoc and opens it.
local server = require("workdoc.server")

local M = {}

--- The last task, for as long as no plan has come of it.
local undrafted = ""

---@param client vim.lsp.Client
---@param task string If empty, the user is asked.
function M.draft(client, task)
  if task == "" then
    return vim.ui.input({ prompt = "Task: ", default = undrafted }, function(typed)
      if typed and vim.trim(typed) ~= "" then
        M.draft(client, typed)
      end
    end)
  end
  local buf, tick = vim.api.nvim_get_current_buf(), vim.b.changedtick
  local folder = vim.uri_from_fname(client.root_dir or vim.fn.getcwd())
  undrafted = task
  server.start(client, "newPlan", { uri = folder, task = task }, function(plan)
    if not plan then
      return
    end
    undrafted = ""
    local path = vim.fn.fnamemodify(vim.uri_to_fname(plan.uri), ":~:.")
    -- A draft can take minutes. Keys meant for another file must not land in it.
    if vim.fn.mode() ~= "n" or vim.api.nvim_get_current_buf() ~= buf or vim.b.changedtick ~= tick then
      vim.cmd("badd " .. vim.fn.fnameescape(path))
      return require("workdoc.messages").show(path .. " is ready, in the buffer list.")
    end
    local can_leave = vim.o.hidden or not vim.bo.modified
    vim.cmd(("silent %s %s"):format(can_leave and "edit" or "split", vim.fn.fnameescape(path)))
  end)
end

return M
