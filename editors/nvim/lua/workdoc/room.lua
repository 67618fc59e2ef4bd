--- Makes a place for an answer once the user starts to type it. Going to an Input writes nothing.
local cursor = require("workdoc.cursor")
local edits = require("workdoc.edits")
local server = require("workdoc.server")

local M = {}

local group = vim.api.nvim_create_augroup("workdoc.room", {})

---@type { client: vim.lsp.Client, asked: string }?
local wanted

--- Runs in Insert mode, ahead of the keys that are typed there.
function M.make()
  local client, asked = assert(wanted).client, assert(wanted).asked
  local place = edits.as_typing(function()
    local result = server.call(client, "act", { action = "go", asked = asked, reveal = false })
    return server.present(client, result and result.cursor)
  end)
  if place then
    local row = place.line + 1
    local column = vim.str_byteindex(vim.fn.getline(row), client.offset_encoding, place.character, false)
    vim.api.nvim_win_set_cursor(0, { row, column })
  end
end

--- For the place at which a jump has just left the cursor, until it moves.
---@param client vim.lsp.Client
---@param place { asked: string?, lacks: string? }
function M.expect(client, place)
  vim.api.nvim_clear_autocmds({ group = group })
  if type(place.lacks) ~= "string" then
    return
  end
  wanted = { client = client, asked = place.asked }
  local is_still_there = cursor.note()
  vim.api.nvim_create_autocmd("InsertEnter", {
    group = group,
    buffer = 0,
    once = true,
    callback = function()
      if is_still_there() then
        vim.api.nvim_feedkeys(vim.keycode("<Cmd>lua require('workdoc.room').make()<CR>"), "in", false)
      end
    end,
  })
end

return M
