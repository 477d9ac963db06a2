-- Lua as the prompt reads it. Besides the globals, a name may be a register (v1, v1.h, s0, exec), `lane`, a
-- type (f16x2), or one of `isa`, `wave` and `inst`: the shell's target, wave and last instruction.
local wavesh = require "wavesh"

local expression = {}

local CHUNK_NAME = "=expression"

-- What someone who thinks in C will type.
local C_HABITS = {
  { "%s//%s", "in Lua, // divides; start a comment with ;" },
  { "%s#%s", "start a comment with ;" },
  { "!=", "Lua writes != as ~=" },
  { "&&", "Lua writes && as and" },
  { "||", "Lua writes || as or" },
  { "!", "Lua writes ! as not" },
  { "%?.*:", "Lua writes c ? a : b as c and a or b" },
  { "%f[%w_.][%d.]+[fFhH]%f[^%w_]", "a float takes its type from a call: f32(1.5), f16(1.5)" },
}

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
  local names = {
    lane = lane,
    isa = function() return shell.target end,
    wave = function() return scope.wave or shell.wave end,
    inst = function() return shell.last and shell.last.inst end,
  }
  local fixed = { reg = register, shell = shell, wavesh = wavesh, command = require "shell.command" }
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
      return wavesh.value.constants[name] or wavesh.value.constructor(name, shell.target)
    end,
  })
end

---Applies `change` to the parts of the code that are not in quotes.
---@param code string
---@param change fun(part: string): string
---@return string
local function outside_strings(code, change)
  local pieces, start = {}, 1
  while true do
    local open, _, quote = code:find("([\"'])", start)
    pieces[#pieces + 1] = change(code:sub(start, open and open - 1))
    if not open then return table.concat(pieces) end
    local close = open + 1
    while close <= #code and code:sub(close, close) ~= quote do
      close = close + (code:sub(close, close) == "\\" and 2 or 1)
    end
    pieces[#pieces + 1], start = code:sub(open, close), close + 1
  end
end

---Spellings from assembly that Lua lacks (s[2:3], v1.h, 0b101), and the numerals that it would misread.
---@param part string
---@return string
local function translate(part)
  return (part
    :gsub("%f[%w_.]%l+%[%d+:%d+%]", 'reg("%0")')
    :gsub("%f[%w_.]v%d+%.[lh]%f[^%w_]", 'reg("%0")')
    :gsub("%f[%w_.]%d[%w_]*%f[^%w_.]", function(numeral)
      local number = wavesh.value.parse(numeral)
      local is_same = math.type(number) ~= "integer" or math.type(tonumber(numeral)) == "integer"
      return not is_same and ("0x%x"):format(number)
    end))
end

---@param code string
---@return string
function expression.to_lua(code) return outside_strings(code, translate) end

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
  for index = #C_HABITS, 1, -1 do
    if code:find(C_HABITS[index][1]) then why.note = C_HABITS[index][2] end
  end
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
  local chunk, message = load(prefix .. expression.to_lua(code), CHUNK_NAME, "t", environment(shell, scope))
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
