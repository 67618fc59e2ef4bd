--- What the server may ask of Neovim. Modules load when they are first needed.

---@type table<string, lsp.Handler>
return {
  ["workspace/applyEdit"] = function(_, params, context)
    return require("workdoc.edits").apply(params.edit, context.client_id)
  end,

  ["window/showMessage"] = function(_, params)
    local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }
    require("workdoc.messages").show(params.message, levels[params.type])
  end,

  ["window/showMessageRequest"] = function(_, params, context)
    return require("workdoc.questions").choose(params, context.client_id)
  end,

  ["window/showDocument"] = function(_, params, context)
    return require("workdoc.questions").show_document(params, context)
  end,

  ["workdoc/notice"] = function(_, params, context)
    require("workdoc.notices").show(params, context.client_id)
  end,

  ["workdoc/askWhy"] = function(_, params, context)
    require("workdoc.work").want_why(assert(vim.lsp.get_client_by_id(context.client_id)), params)
  end,

  ["workdoc/showTerms"] = function(_, params, context)
    require("workdoc.work").want_terms(assert(vim.lsp.get_client_by_id(context.client_id)), params)
  end,

  ["workdoc/planState"] = function(_, params)
    local buf = require("workdoc.versions").buffer(params.uri)
    if buf then
      local state = { running = params.running, counts = params.counts, summary = params.summary }
      state.standing, state.asks_consent = params.standing, params.asksConsent
      state.agent = params.agent ~= vim.NIL and params.agent or nil
      require("workdoc.state").set(buf, params.isPlan and state or nil)
    end
  end,

  -- A quickfix list is a snapshot: were entries to vanish as they are answered, :cnext would skip some.
  ["workdoc/plansChanged"] = function()
    local code = package.loaded["workdoc.review.code"]
    if code then
      code.refresh_shown()
    end
  end,

  ["workdoc/save"] = function(_, params)
    require("workdoc.saving").save_edit(params)
  end,

  ["workdoc/moved"] = function(_, params)
    require("workdoc.outside").follow_move(params)
  end,

  ["workdoc/reload"] = function(_, params)
    local buf = require("workdoc.versions").unchanged_buffer(params)
    if buf then
      -- Its text is what the file held, so nothing is lost even if it was typed in and undone by hand.
      vim.bo[buf].modified = false
      vim.cmd("silent checktime " .. buf)
    end
  end,

  ["$/progress"] = function(err, params, context)
    -- Stock Neovim shows no progress, and a model's pass would look like nothing happening.
    if params.value.kind == "begin" then
      require("workdoc.messages").show(params.value.title .. "…")
    end
    return vim.lsp.handlers["$/progress"](err, params, context)
  end,
}
