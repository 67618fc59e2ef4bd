--- The <Plug> mappings, and the default keys of a plan and of its work.
local M = {}

--- By subcommand: the key after <LocalLeader>, if any, and a description.
---@type table<string, { key?: string, desc: string, takes_selection?: boolean }>
local MAPPINGS = {
  next = { key = "n", desc = "Next unanswered Input" },
  prev = { key = "p", desc = "Previous unanswered Input" },
  accept = { key = "a", desc = "Accept the recommendation and go on" },
  choose = { key = "c", desc = "Choose an option and go on" },
  resolve = { key = "r", desc = "Mark resolved" },
  reopen = { key = "u", desc = "Reopen the fork" },
  comment = { key = "m", desc = "Comment on the selection, the block or the line of code", takes_selection = true },
  review = { desc = "Find the decisions that the plan hides" },
  stands = { desc = "The decision stands" },
  ["accept-all"] = { desc = "Accept all remaining recommendations" },
  pass = { key = "s", desc = "Start a pass" },
  cancel = { key = "x", desc = "Cancel the pass" },
  list = { key = "l", desc = "List what waits in every plan" },
  outline = { key = "o", desc = "Outline of the plan" },
  diff = { key = "d", desc = "What the last pass changed" },
  since = { key = "v", desc = "What changed since your last verdict" },
  work = { key = "w", desc = "List the plan's work" },
  rework = { key = "W", desc = "List the work since your last comments" },
  retry = { desc = "Try again what last failed" },
  consent = { desc = "Answer whether the plan may go to the model" },
  respond = { key = "y", desc = "Take up what the server last asked or offered" },
  new = { desc = "New workdoc" },
  approve = { desc = "Approve the plan" },
  changes = { desc = "Request changes" },
  reject = { desc = "Reject the plan" },
  close = { desc = "Accept the work and close the plan" },
  start = { desc = "Start the step" },
  done = { desc = "Mark the step done" },
  skip = { desc = "Skip the step" },
  verify = { desc = "Verify the step" },
  check = { desc = "Say how the step's check by hand went" },
  card = { desc = "Show the plan's card" },
  keep = { desc = "Move the plan-mode plan into the project" },
  why = { desc = "List the decisions behind this line and file" },
  messages = { desc = "Show the server's last messages" },
}

---@param name string
---@return string
local function plug(name)
  return ("<Plug>(workdoc-%s)"):format(name)
end

function M.define_plugs()
  for name, mapping in pairs(MAPPINGS) do
    vim.keymap.set("n", plug(name), ("<Cmd>Workdoc %s<CR>"):format(name), { desc = mapping.desc })
    if mapping.takes_selection then
      vim.keymap.set("x", plug(name), (":Workdoc %s<CR>"):format(name), { desc = mapping.desc, silent = true })
    end
  end
end

--- Leaves alone a key that is taken, and a <Plug> mapping that the user has given a key.
---@param buf integer
---@param names? string[] Of subcommands. With none, it gets all the keys of a plan.
function M.add(buf, names)
  if not require("workdoc.options").enabled("mappings") then
    return
  end
  local added = vim.b[buf].workdoc_keys or {}
  vim.api.nvim_buf_call(buf, function()
    for _, name in ipairs(names or vim.tbl_keys(MAPPINGS)) do
      local mapping = MAPPINGS[name]
      local keys = mapping.key and "<LocalLeader>" .. mapping.key
      for _, mode in ipairs(mapping.takes_selection and { "n", "x" } or { "n" }) do
        if keys and vim.fn.maparg(keys, mode) == "" and vim.fn.hasmapto(plug(name), mode) == 0 then
          vim.keymap.set(mode, keys, plug(name), { buffer = buf, desc = mapping.desc })
          table.insert(added, { mode = mode, keys = keys })
        end
      end
    end
    if not names and vim.fn.maparg("<C-r>", "n") == "" then
      vim.keymap.set("n", "<C-r>", "<Cmd>lua require('workdoc.outside').redo()<CR>", { buffer = buf, desc = "Redo" })
      table.insert(added, { mode = "n", keys = "<C-r>" })
    end
  end)
  vim.b[buf].workdoc_keys = added
end

---@param buf integer
function M.remove(buf)
  for _, added in ipairs(vim.b[buf].workdoc_keys or {}) do
    pcall(vim.keymap.del, added.mode, added.keys, { buffer = buf })
  end
  vim.b[buf].workdoc_keys = nil
end

return M
