-- Lua as the prompt reads it. Besides the globals, a name may be a register (v1, v1.h, s0, exec), `lane`, a
-- type (f16x2) or its reverse (as_f16x2), a name of the math library, or one of `isa`, `wave` and `inst`: the shell's
-- target, wave and last instruction.
local dialect = require "shell.dialect"
local lazy = require "shell.lazy"
local report = require "shell.report"
local wavesh = require "wavesh"

local advice = lazy "shell.advice"

local expression = {}

local CHUNK_NAME = "=expression"

---@class shell.Scope
---@field wave? wavesh.Wave the shell's, unless given
---@field lane? integer
---@field variables? table<string, any> names that come before all others
---@field strict? boolean a name that is not defined is an error, and not nil
---@field by_lane? boolean set when the code has read `lane` or a vector register

---@param shell shell.Shell
---@param scope shell.Scope
---@return table
local function environment(shell, scope)
  local function lane()
    scope.by_lane = true
    return scope.lane or shell.lane
  end
  local function register(name)
    local wave = scope.wave or shell.wave
    return wave:get(name, assert(wave.target:register(name)).vector and lane() or nil)
  end
  local function register_lane(name, chosen)
    if math.type(chosen) ~= "integer" then
      wavesh.fail(("a lane of %s is an integer, not %s"):format(name, chosen),
        math.type(chosen) and "in Lua ^ and / give floats; ~ is xor, and // divides integers")
    end
    return (scope.wave or shell.wave):get(name, chosen)
  end
  local names = {
    lane = lane,
    isa = function() return shell.target end,
    wave = function() return scope.wave or shell.wave end,
    inst = function() return shell.last and shell.last.inst end,
  }
  -- Each lane asks again, and a refusal takes long to word.
  local target, known = nil, {}
  local function is_register(name)
    if target ~= shell.target then target, known = shell.target, {} end
    if known[name] == nil then known[name] = shell.target:register(name) ~= nil end
    return known[name]
  end
  local fixed = { reg = register, reg_lane = register_lane, shell = shell, wavesh = wavesh }
  return setmetatable(fixed, {
    __newindex = function(_, name, value)
      if is_register(name) then
        wavesh.fail(("%s is a register, which Lua cannot assign"):format(name),
          ("use wave:set(%q, VALUE)"):format(name))
      end
      if names[name] then wavesh.fail(("%s is the shell's, and cannot be assigned"):format(name)) end
      shell.globals[name] = value
    end,
    __index = function(_, name)
      if scope.variables and scope.variables[name] ~= nil then return scope.variables[name] end
      if is_register(name) then return register(name) end
      if shell.globals[name] ~= nil then return shell.globals[name] end
      if names[name] then return names[name]() end
      local found = wavesh.value.constants[name] or math[name] or wavesh.value.converter(name, shell.target)
      return found or scope.strict and wavesh.fail(("'%s' is not defined"):format(name)) or nil
    end,
  })
end

---Turns Lua's message into a diagnostic that points at the word it names.
---@param message string
---@param code string
---@return wavesh.Diagnostic
local function explain(message, code)
  message = message:gsub("^expression:%d+: ", "")
  local why = wavesh.diagnostic.new { message = message, text = code, column = 1, length = #code }
  local unknown = message:match "a nil value %(global '([%w_]+)'%)"
  local word = unknown or message:match "near '(.*)'$"
  if unknown then
    why.message = ("'%s' is not defined"):format(unknown)
    why.note = "an expression can use registers, lane, and types such as f32, bf16, fp8, i16 and f16x2"
  end
  local indexed = message:match "index a number value %(global '([%w_]+)'%)"
  if indexed then
    why.message, word = ("%s is a number here, so it has no elements"):format(indexed), indexed
    why.note = "a buffer's name is its address, so add bytes to it; take a mask's bit with >> lane & 1"
  end
  why.note = advice.on_expression(code) or why.note
  local column = word and code:find(word, 1, true)
  if column then why.column, why.length = column, #word end
  if message:find "near <eof>$" then why.column, why.length = #code + 1, 1 end
  return why
end

---@param shell shell.Shell
---@param prefix string
---@param code string
---@return fun(scope?: shell.Scope): ...
local function compile(shell, prefix, code)
  local scope = {}
  local source = dialect.to_lua(code, shell.target)
  local chunk, message = load(prefix .. source, CHUNK_NAME, "t", environment(shell, scope))
  if not chunk and message:find "^C stack overflow" then
    wavesh.fail { status = "limit", message = "the expression is nested too deeply: the limit is about 190 levels" }
  end
  if not chunk then error(explain(message, code)) end
  local function catch(raised)
    local own = type(raised) == "string" and raised:find "^expression:"
    return own and explain(raised, code) or report.catch(raised)
  end
  return function(given)
    given = given or {}
    scope.wave, scope.lane, scope.variables, scope.by_lane = given.wave, given.lane, given.variables, false
    scope.strict = given.strict
    local results = table.pack(xpcall(chunk, catch))
    given.by_lane, scope.wave = scope.by_lane, nil
    if not results[1] then error(results[2]) end
    return table.unpack(results, 2, results.n)
  end
end

---@param shell shell.Shell
---@param code string
---@return fun(scope?: shell.Scope): ...
function expression.compile(shell, code) return compile(shell, "return ", code) end

---@param shell shell.Shell
---@param code string
---@return fun(scope?: shell.Scope): ...
function expression.compile_statement(shell, code) return compile(shell, "", code) end

return expression
