-- Acts as a Neovim user who sees a diagnostic, retypes the name with completion, and saves. It is a
-- coroutine, because the main loop must keep running to process the keys.

local user

local function fail(message)
  io.stderr:write(message, "\n")
  vim.cmd("cquit")
end

local function resume()
  local ok, message = coroutine.resume(user)
  if not ok then
    fail(message)
  end
end

local function wait_until(what, condition)
  local deadline = os.time() + 120
  while not condition() do
    assert(os.time() < deadline, "gave up waiting until " .. what)
    vim.defer_fn(resume, 20)
    coroutine.yield()
  end
end

user = coroutine.create(function()
  wait_until("a diagnostic shows", function()
    return #vim.diagnostic.get(0) > 0
  end)
  local diagnostic = vim.diagnostic.get(0)[1]
  local text = vim.api.nvim_buf_get_text(0, diagnostic.lnum, diagnostic.col, diagnostic.end_lnum, diagnostic.end_col, {})
  io.stdout:write(vim.json.encode({ code = diagnostic.code, line = diagnostic.lnum + 1, underlined = text[1] }))

  vim.o.completeopt = "menuone,noinsert"
  vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })
  vim.api.nvim_input("cwsi<C-x><C-o>")
  wait_until("the menu opens", function()
    return vim.fn.pumvisible() == 1
  end)
  vim.api.nvim_input("<C-y><Esc>")
  wait_until("the diagnostic is gone", function()
    return vim.fn.mode() == "n" and #vim.diagnostic.get(0) == 0
  end)
  vim.cmd("silent write | quit")
end)

resume()
