local M = {}

---@class xpvet.Status
---@field unchecked { reason: string, subject: string, count: integer, remedy: string }[]
---@field errors string[]

---@type table<integer, xpvet.Status>
local status_by_client = {}

---@return vim.lsp.Client?
local function current_client()
  return vim.lsp.get_clients({ name = "xpvet", bufnr = 0 })[1]
end

---@param status xpvet.Status
---@param context lsp.HandlerContext
function M.on_status(_, status, context)
  status_by_client[context.client_id] = status
end

--- Shows rendered resources beside the current window.
---@param document lsp.ShowDocumentParams
---@return lsp.ShowDocumentResult
function M.on_preview(_, document)
  local buffer = vim.uri_to_bufnr(document.uri)
  vim.fn.bufload(buffer)
  vim.cmd.checktime(tostring(buffer))
  if vim.fn.bufwinid(buffer) == -1 then
    vim.api.nvim_open_win(buffer, false, { split = "right" })
  end
  return { success = true }
end

--- What went unchecked in the current buffer's project, a line each. `nil` until the project has been checked.
---@return string[]?
function M.unchecked()
  local client = current_client()
  local status = client and status_by_client[client.id]
  if not status then
    return nil
  end
  local lines = vim.deepcopy(status.errors)
  for _, gap in ipairs(status.unchecked) do
    table.insert(lines, ("%s: %s (%d); %s"):format(gap.subject, gap.reason, gap.count, gap.remedy))
  end
  return lines
end

---@param client vim.lsp.Client
---@param buffer integer
function M.on_attach(client, buffer)
  vim.api.nvim_buf_create_user_command(buffer, "XpvetUnchecked", function()
    local lines = M.unchecked() or { "xpvet is still checking" }
    vim.notify(#lines > 0 and table.concat(lines, "\n") or "xpvet checked everything")
  end, { desc = "Show what xpvet could not check" })

  vim.api.nvim_buf_create_user_command(buffer, "XpvetPreview", function()
    local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
    client:exec_cmd({ title = "Preview", command = "xpvet.preview", arguments = { place } }, { bufnr = buffer })
  end, { desc = "Show what the Composition or claim under the cursor renders to" })

  vim.api.nvim_buf_create_user_command(buffer, "XpvetFetch", function()
    client:exec_cmd({ title = "Download provider schemas", command = "xpvet.fetch" }, { bufnr = buffer })
  end, { desc = "Download the schemas of the project's packages" })
end

return M
