-- Lua at the prompt, and checks written in it.
local arguments = require "shell.arguments"
local assignment = require "shell.lines.assignment"
local command = require "shell.command"
local expression = require "shell.expression"
local grammar = require "shell.grammar"
local lazy = require "shell.lazy"
local undo = require "shell.undo"
local wavesh = require "wavesh"

local completion = lazy "shell.complete"
local value_text = lazy "shell.views.value"

---@param shell shell.Shell
---@param word string
---@param before string
---@return string[]
local function complete(shell, word, before)
  return completion.expression(shell, word, before .. word)
end

command {
  name = "eval",
  group = "Scripts",
  summary = "Show the value of a Lua expression; = is short for it",
  help = "Besides Lua's globals, the expression can use registers (v1, v1.h, s[2:3], exec), lane, the types (f32, "
    .. "f16x2), isa, wave, inst, shell and wavesh. A vector register is read in the current lane.",
  args = { { name = "expression", type = "rest", complete = complete } },
  example = { "= f16x2(1, 2)", "= inst.fields" },
  changes = function(args) return args.expression:find "[({'\"[]" and "perhaps" end, -- only a call can,
  run = function(shell, args)
    local scope = {}
    local values = table.pack(shell:compile((grammar.without_comment(args.expression)))(scope))
    for index = 1, values.n do
      if values[index] == nil then values[index] = wavesh.json.null end
    end
    return { values = { table.unpack(values, 1, values.n) }, lane = scope.by_lane and shell.lane or nil }
  end,
  show = function(result, shell)
    local texts = {}
    for index, value in ipairs(result.values) do
      texts[index] = value == wavesh.json.null and "nil" or value_text(value)
      local in_hex = math.type(value) == "integer" and math.ult(9, value)
      if in_hex then texts[index] = ("%d  0x%x"):format(value, value) end
    end
    local where = result.lane and shell.interactive and wavesh.style.dim("  in lane " .. result.lane) or ""
    if #texts > 0 then print(table.concat(texts, ", ") .. where) end
  end,
}

command {
  name = "lua",
  group = "Scripts",
  summary = "Run a Lua statement",
  help = "The code sees what eval sees. Globals last until the shell ends.",
  args = { { name = "statement", type = "rest", complete = complete } },
  example = "lua for n = 0, 3 do wave:set('v' .. n, f32(n)) end",
  changes = "perhaps",
  replayed = true,
  run = function(shell, args) expression.compile_statement(shell, args.statement)() end,
}

---@param message string
---@param note? string
local function fail_check(message, note) wavesh.fail { status = "check", message = message, note = note } end

---@param wave wavesh.Wave
---@param name string
---@param options wavesh.ReadOptions
---@return string[] texts one for each register of a tuple
local function describe(wave, name, options)
  local texts = {}
  for index, reading in ipairs(wavesh.registers.read(wave, name, options)) do
    local value = reading.values[1]
    texts[index] = value.hex .. (value.text and " " .. value.text or "")
  end
  return texts
end

---Compares the wave with a copy to which the assignment was applied.
---@param shell shell.Shell
---@param location shell.Location
---@param code string
local function expect_value(shell, location, code)
  local wanted <close> = shell.wave:clone()
  local type_name = assignment.apply(shell, wanted, location, code) or shell.types[location.name] or "hex"
  local wrong, message = {}, nil
  for lane = 0, location.vector and wanted.lanes - 1 or 0 do
    local function read(wave, view)
      return table.concat(describe(wave, location.name, { type = view, lane = lane }), ", ")
    end
    if read(shell.wave, "hex") ~= read(wanted, "hex") then
      local name = location.vector and ("%s[%d]"):format(location.name, lane) or location.name
      message = message or ("%s is %s, not %s"):format(name, read(shell.wave, type_name), read(wanted, type_name))
      wrong[#wrong + 1] = lane
    end
  end
  if message then
    fail_check(message, #wrong > 1 and "it differs in " .. wavesh.registers.lanes_text(wrong, wanted.lanes) or nil)
  end
end

---A condition that reads `lane` or a vector register must hold in every lane.
---@param shell shell.Shell
---@param code string
local function expect_true(shell, code)
  local evaluate = shell:compile(code)
  local asks_about_nil = code:find "%f[%w_]nil%f[^%w_]" -- so a name may rightly be undefined
  for lane = 0, shell.wave.lanes - 1 do
    local scope = { lane = lane, strict = not asks_about_nil }
    local holds, more = evaluate(scope)
    if math.type(holds) and more == nil then -- string.find gives two
      wavesh.fail(("this is the number %s, not a condition"):format(holds), "compare it: expect scc == 1")
    end
    if not holds then
      local values = {}
      for name in code:gmatch "[%a_][%w_]*" do
        local register = shell.target:register(name)
        values[#values + 1] = register
          and name .. " is " .. describe(shell.wave, name, { type = shell.types[name], lane = lane })[1]
      end
      values[#values + 1] = code:find "%d%.%d" and assignment.note_on_raw_float(shell, code)
        or code:find "[=<>]%s*%-%d" and "registers are unsigned; write as_i32(v1) to read one as signed" or nil
      local where = scope.by_lane and " in lane " .. lane or ""
      fail_check(("%s does not hold%s"):format(code, where), values[1] and table.concat(values, "; "))
    end
    if not scope.by_lane then return end
  end
end

---@param shell shell.Shell
---@param line string
local function expect_failure(shell, line)
  local before = undo.snapshot(shell)
  local ran, result = pcall(shell.run, shell, line)
  if not ran and result.status == "interrupted" then error(result) end
  if not ran or type(result) == "table" and result.failed then return end
  undo.roll_back(shell, before)
  fail_check(("%s did not fail"):format(line))
end

command {
  name = "expect",
  group = "Scripts",
  summary = "Check a register or a condition, so that a script is a test",
  usage = "expect REGISTER = VALUE | CONDITION | --fails LINE",
  help = "The first form is written as an assignment is, and compares bits in every lane. A condition is Lua; one "
    .. "that reads a vector register must hold in every lane. A check that holds prints nothing. One that does not "
    .. "is an error, and the exit status becomes 1.",
  args = { { name = "check", type = "rest", complete = complete } },
  options = { { name = "fails", summary = "Run a line, which must fail" } },
  example = { "expect v0 = f16x2(5, 5)", "expect v0[3] = 0x3f800000", "expect inst.format == 'VOP3P'" },
  run = function(shell, args)
    local location, code = grammar.assignment(args.check)
    if args.fails then
      expect_failure(shell, args.check)
    elseif location then
      expect_value(shell, assert(arguments.location(shell, location)), code)
    else
      expect_true(shell, (grammar.without_comment(args.check)))
    end
    return { passed = true }
  end,
  show = function(_, shell)
    if shell.interactive and not shell.place then print(wavesh.style.good "It holds.") end
  end,
}
