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
---@param asked? string The thread, if not that at the cursor.
---@return boolean done And nothing is left to type. The server says why it refuses.
function M.act(client, action, asked)
  local result = server.call(client, "act", { action = action, asked = asked, reveal = false })
  local place = server.present(client, result and result.cursor)
  if place then
    go_to(client, place)
  end
  return result ~= nil and result.ok and not result.cursor
end

---@param client vim.lsp.Client
---@param action string
---@param asked? string
function M.act_and_go_on(client, action, asked)
  if M.act(client, action, asked) then
    M.jump(client, "nextInput")
  end
end

--- The options of the fork under the cursor.
---@param client vim.lsp.Client
---@return { option: string, asked: string }[]
function M.choices(client)
  return vim.tbl_filter(function(offer)
    return type(offer.option) == "string"
  end, server.look(client, "listActions") or {})
end

--- A letter chooses its option. Anything else is an answer in the person's own words.
---@param client vim.lsp.Client
---@param typed string
---@param asked? string Names the thread, which may have moved or changed since the person saw it.
local function answer(client, typed, asked)
  if typed:find("^%a$") then
    return M.act_and_go_on(client, "choose " .. typed:upper(), asked)
  end
  local earlier = messages.count
  local result = server.call(client, "act", { action = "say", text = typed, asked = asked, reveal = false })
  if result and result.ok then
    return M.jump(client, "nextInput")
  end
  -- Not kept for the next prompt, which may be about another question.
  vim.fn.setreg('"', typed)
  messages.warn(vim.trim(("%s Your words are yanked: “%s”"):format(messages.last_since(earlier), typed)))
end

--- It asks in a prompt. In Neovim's menu of numbers, typed words would pick an entry, or run as commands.
---@param client vim.lsp.Client
---@param given string
function M.choose(client, given)
  if given ~= "" then
    return answer(client, given)
  end
  local choices, buf = M.choices(client), vim.api.nvim_get_current_buf()
  local letters = vim.tbl_map(function(choice)
    return choice.option
  end, choices)
  if #letters == 0 then
    return messages.warn("There is no option to choose here.")
  end
  vim.ui.input({ prompt = table.concat(letters, ", ") .. " or your own words: " }, function(typed)
    if typed and vim.trim(typed) ~= "" then
      vim.api.nvim_buf_call(buf, function()
        answer(client, vim.trim(typed), choices[1].asked)
      end)
    end
  end)
end

return M
