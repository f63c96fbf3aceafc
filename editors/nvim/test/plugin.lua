-- Run with `nvim --clean --headless -l editors/nvim/test/plugin.lua`, with xpvet on PATH.
local plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0])))
local demo = vim.fs.joinpath(plugin, "../../testdata/demo")
local project = vim.fn.tempname()
vim.fn.mkdir(project .. "/.git", "p")
vim.system({ "cp", "-R", demo .. "/.", project }):wait()

local function expect(what, is_true)
  assert(vim.wait(60000, is_true), "expected " .. what)
  print("ok: " .. what .. "\n")
end

local function is_flagged(line)
  return #vim.diagnostic.get(0, { lnum = line - 1 }) > 0
end

vim.opt.runtimepath:prepend(plugin)
vim.cmd.runtime("plugin/xpvet.lua")
vim.lsp.enable("xpvet")
vim.cmd.edit(project .. "/composition.yaml")

expect("a diagnostic on the misspelt path", function()
  return is_flagged(27)
end)

vim.api.nvim_win_set_cursor(0, { 27, 38 })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.isPreferred
  end,
})
expect("the quick fix to mend it", function()
  return vim.endswith(vim.fn.getline(27), "spec.region") and not is_flagged(27)
end)

-- Neovim's own omnifunc asks and filters; only the menu, which needs a user, is stood in for.
vim.fn.setline(29, (vim.fn.getline(29):gsub("size$", "si")))
vim.o.virtualedit = "onemore"
vim.api.nvim_win_set_cursor(0, { 29, #vim.fn.getline(29) })
local offered
vim.api.nvim_get_mode = function()
  return { mode = "i" }
end
vim.fn.complete = function(column, matches)
  offered = vim.fn.getline(29):sub(1, column - 1) .. matches[1].word
end
vim.lsp.omnifunc(1, "")
expect("a patch path to be completed", function()
  return offered ~= nil and vim.endswith(offered, "fromFieldPath: spec.size")
end)

expect("to be told what went unchecked", function()
  return vim.startswith((require("xpvet").unchecked() or {})[1] or "", "nop.crossplane.io: no schema")
end)

vim.fn.setline(8, "    kind: XDatabase")
vim.cmd.XpvetPreview()
expect("a preview in a second window", function()
  local lines = vim.fn.getbufline(vim.fn.winbufnr(2), 1, "$")
  return vim.list_contains(lines, "kind: NopResource")
end)
