---@type vim.lsp.Config
return {
  cmd = { "xpvet", "lsp" },
  -- Neovim takes `.tmpl` for `template`, and `.tpl` for `smarty`.
  filetypes = { "yaml", "gotmpl", "helm", "template", "smarty" },
  root_markers = { "xpvet.toml", ".git" },
  capabilities = { experimental = { xpvetStatus = true } },
  handlers = {
    ["xpvet/status"] = require("xpvet").on_status,
    ["window/showDocument"] = require("xpvet").on_preview,
  },
  on_attach = require("xpvet").on_attach,
}
