--- Moving between Inputs, and acting on the fork under the cursor.
local messages = require("workdoc.messages")
local server = require("workdoc.server")

local M = {}

---@param client vim.lsp.Client
---@param place lsp.Position
local function go_to(client, place)
  local row = math.min(place.line + 1, vim.fn.line("$"))
  local column = vim.str_byteindex(vim.fn.getline(row), client.offset_encoding, place.character, false)
  vim.cmd("normal! m'")
  vim.api.nvim_win_set_cursor(0, { row, column })
  vim.cmd("normal! zv")
  -- The question is above its Input, so show as much as fits there.
  local below = math.min(3, vim.fn.line("$") - row)
  vim.api.nvim_win_set_cursor(0, { row + below, 0 })
  vim.cmd("normal! zb")
  vim.api.nvim_win_set_cursor(0, { row, column })
end

---@param client vim.lsp.Client
---@param command "nextInput"|"previousInput"
---@param all? boolean Stop at answered Inputs too.
function M.jump(client, command, all)
  local found, answered = server.look(client, command, { all = all, edit = false })
  local state = require("workdoc.state").get(0)
  if found then
    go_to(client, found)
    require("workdoc.room").expect(client, found)
  elseif answered and state then
    messages.show(("No Input waits for an answer. %s."):format(state.standing))
  elseif answered then
    messages.show("This file is not a plan.")
  end
end

---@param client vim.lsp.Client
---@param action string
---@return boolean done And nothing is left to type. The server says why it refuses.
function M.act(client, action)
  local result = server.call(client, "act", { action = action, reveal = false })
  local place = server.present(client, result and result.cursor)
  if place then
    go_to(client, place)
  end
  return result ~= nil and result.ok and not result.cursor
end

---@param client vim.lsp.Client
---@param action string
function M.act_and_go_on(client, action)
  if M.act(client, action) then
    M.jump(client, "nextInput")
  end
end

--- The options of the fork under the cursor.
---@param client vim.lsp.Client
---@return { action: string, title: string, option: string }[]
function M.choices(client)
  return vim.tbl_filter(function(offer)
    return type(offer.option) == "string"
  end, server.look(client, "listActions") or {})
end

---@param client vim.lsp.Client
---@param letter string If empty, the user picks from a menu.
function M.choose(client, letter)
  if letter ~= "" then
    return M.act_and_go_on(client, "choose " .. letter:upper())
  end
  local choices = M.choices(client)
  if #choices == 0 then
    return messages.warn("There is no option to choose here.")
  end
  local win, buf, row = vim.api.nvim_get_current_win(), vim.api.nvim_get_current_buf(), vim.fn.line(".")
  local lines = vim.api.nvim_buf_get_lines(buf, 0, -1, true)
  vim.ui.select(choices, {
    prompt = "Option:",
    format_item = function(choice)
      return choice.title
    end,
  }, function(choice)
    if not choice then
      return
    end
    -- A pass may have moved the forks while the menu was open.
    local is_shown = vim.api.nvim_win_is_valid(win) and vim.api.nvim_win_get_buf(win) == buf
    if not is_shown or not vim.deep_equal(lines, vim.api.nvim_buf_get_lines(buf, 0, -1, true)) then
      return messages.warn("Not done: the text changed meanwhile; try again.")
    end
    vim.api.nvim_set_current_win(win)
    vim.api.nvim_win_set_cursor(win, { row, 0 })
    M.act_and_go_on(client, choice.action)
  end)
end

return M
