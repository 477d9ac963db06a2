-- Lua as the prompt reads it. Besides the globals, a name may be a register (v1, v1.h, s0, exec), `lane`, a
-- type (f16x2) or its reverse (as_f16x2), or one of `isa`, `wave` and `inst`: the shell's target, wave and last
-- instruction.
local wavesh = require "wavesh"

local expression = {}

local CHUNK_NAME = "=expression"

---@class shell.Scope
---@field wave? wavesh.Wave the shell's, unless given
---@field lane? integer
---@field variables? table<string, any> names that come before all others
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
    local whole = math.type(chosen) and math.tointeger(chosen)
    if not whole then wavesh.fail(("a lane of %s is a whole number, not %s"):format(name, chosen)) end
    return (scope.wave or shell.wave):get(name, whole)
  end
  local function reader(name)
    local type_name = name:match "^as_(.+)"
    return type_name and wavesh.value.type(type_name, shell.target) and function(bits)
      return table.unpack(wavesh.value.unpack(type_name, bits, shell.target))
    end
  end
  local names = {
    lane = lane,
    isa = function() return shell.target end,
    wave = function() return scope.wave or shell.wave end,
    inst = function() return shell.last and shell.last.inst end,
  }
  local fixed = { reg = register, reg_lane = register_lane, shell = shell, wavesh = wavesh }
  fixed.command = require "shell.command"
  return setmetatable(fixed, {
    __newindex = function(_, name, value)
      if shell.target:register(name) then
        wavesh.fail(("%s is a register, which Lua cannot assign"):format(name),
          ("use wave:set(%q, VALUE)"):format(name))
      end
      _G[name] = value
    end,
    __index = function(_, name)
      if scope.variables and scope.variables[name] ~= nil then return scope.variables[name] end
      if shell.target:register(name) then return register(name) end
      if _G[name] ~= nil then return _G[name] end
      if names[name] then return names[name]() end
      return wavesh.value.constants[name] or wavesh.value.constructor(name, shell.target) or reader(name)
    end,
  })
end

---The next of Lua's strings, quoted or in long brackets. One that is not closed runs to the end.
---@param code string
---@param start integer
---@return integer? first, integer? last
local function find_string(code, start)
  local first, _, mark = code:find("([\"'[])", start)
  while mark == "[" and not code:find("^%[=*%[", first) do first, _, mark = code:find("([\"'[])", first + 1) end
  if mark == "[" then
    local _, last = code:find("]" .. code:match("^%[(=*)", first) .. "]", first, true)
    return first, last or #code
  end
  local last = first and first + 1
  while last and last <= #code and code:sub(last, last) ~= mark do
    last = last + (code:sub(last, last) == "\\" and 2 or 1)
  end
  return first, last
end

---Applies `change` to the parts of the code that are not strings.
---@param code string
---@param change fun(part: string): string
---@return string
local function outside_strings(code, change)
  local pieces, start = {}, 1
  while true do
    local first, last = find_string(code, start)
    pieces[#pieces + 1] = change(code:sub(start, first and first - 1))
    if not first then return table.concat(pieces) end
    pieces[#pieces + 1], start = code:sub(first, last), last + 1
  end
end

---Lua has no binary numerals, and would misread some long ones.
---@param numeral string
---@return string? replacement
local function respell(numeral)
  local number = wavesh.value.parse(numeral)
  local is_misread = math.type(number) == "integer" and math.type(tonumber(numeral)) ~= "integer"
  return is_misread and ("0x%x"):format(number) or nil
end

local PARTS_OF_REGISTERS = { "%l+%[%d+:%d+%]", "v%d+%.[lh]%f[^%w_]" }

---Turns what assembly writes and Lua lacks into calls: s[2:3], v1.h, and one lane, as in v1[lane ~ 1].
---@param part string
---@param target wavesh.Target
---@return string
local function translate_registers(part, target)
  for _, spelling in ipairs(PARTS_OF_REGISTERS) do part = part:gsub("%f[%w_.]" .. spelling, 'reg("%0")') end
  local function in_lane(name, brackets)
    local register = target:register(name)
    return register and register.vector and ('reg_lane("%s", %s)'):format(name, brackets:sub(2, -2))
  end
  -- Each pass takes the outermost brackets, so one for each level of v1[v2[0]].
  repeat
    local before = part
    part = part:gsub('reg%("([^"]*)"%)(%b[])', in_lane):gsub("%f[%w_.]([va]%d+)(%b[])", in_lane)
  until part == before
  return part
end

---@param code string
---@return string lua with the prompt's numerals in Lua's own spelling
function expression.with_plain_numerals(code)
  return outside_strings(code, function(part) return (part:gsub("%f[%w_.]%d[%w_]*%f[^%w_.]", respell)) end)
end

---The code up to a comment that starts with a semicolon.
---@param code string
---@return string
function expression.without_comment(code)
  local masked = outside_strings(code, function(part) return (part:gsub(";", "\0")) end)
  return wavesh.text.trim(code:sub(1, (masked:find("\0", 1, true) or 0) - 1))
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
  why.note = require("shell.advice").on_expression(code) or why.note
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
  local source = outside_strings(expression.with_plain_numerals(code), function(part)
    return translate_registers(part, shell.target)
  end)
  local chunk, message = load(prefix .. source, CHUNK_NAME, "t", environment(shell, scope))
  if not chunk then error(explain(message, code)) end
  local function catch(raised)
    local own = type(raised) == "string" and raised:find "^expression:"
    return own and explain(raised, code) or require("shell.report").catch(raised)
  end
  return function(given)
    given = given or {}
    scope.wave, scope.lane, scope.variables, scope.by_lane = given.wave, given.lane, given.variables, false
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
