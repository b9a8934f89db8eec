-- A user at Neovim: sees a fault, retypes the name with completion, and saves.
-- It runs beside the main loop, which must be free to take the keys.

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
  wait_until("a fault shows", function()
    return #vim.diagnostic.get(0) > 0
  end)
  local fault = vim.diagnostic.get(0)[1]
  local text = vim.api.nvim_buf_get_text(0, fault.lnum, fault.col, fault.end_lnum, fault.end_col, {})
  io.stdout:write(vim.json.encode({ code = fault.code, line = fault.lnum + 1, underlined = text[1] }))

  vim.o.completeopt = "menuone,noinsert"
  vim.api.nvim_win_set_cursor(0, { fault.lnum + 1, fault.col })
  vim.api.nvim_input("cwsi<C-x><C-o>")
  wait_until("the menu opens", function()
    return vim.fn.pumvisible() == 1
  end)
  vim.api.nvim_input("<C-y><Esc>")
  wait_until("the fault is gone", function()
    return vim.fn.mode() == "n" and #vim.diagnostic.get(0) == 0
  end)
  vim.cmd("silent write | quit")
end)

resume()
