-- Lua at the prompt.
local command = require "shell.command"
local expression = require "shell.expression"

command {
  name = "lua",
  group = "Scripts",
  summary = "Run a Lua statement",
  help = "The code sees what an expression sees: registers, the types, wavesh, shell, isa, wave and inst. Globals "
    .. "last until the shell ends.",
  args = { { name = "statement", type = "rest" } },
  example = "lua for n = 0, 3 do wave:set('v' .. n, f32(n)) end",
  changes = true,
  run = function(shell, args) expression.compile_statement(shell, args.statement)() end,
}
