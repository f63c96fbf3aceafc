-- Neovim itself has no filetype for these.
vim.filetype.add({ extension = { gotmpl = "gotmpl" } })
