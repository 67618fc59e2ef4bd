local M = {}

---@class workdoc.Options The value of `vim.g.workdoc`.
---@field mappings? boolean Whether plans get the default keys.
---@field lenses? boolean Whether plans show code lenses.

---@type workdoc.Options
M.defaults = { mappings = true, lenses = true }

---@param name "mappings"|"lenses"
---@return boolean
function M.enabled(name)
  local options = vim.g.workdoc
  if type(options) ~= "table" or options[name] == nil then
    return M.defaults[name]
  end
  return options[name] ~= false and options[name] ~= 0 -- Vimscript's false
end

return M
