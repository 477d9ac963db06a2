-- The part of the grammar that is for expressions. They may have what Lua's may not: registers as assembly spells them,
-- and binary numerals. Both are rewritten as Lua.
local grammar = require "shell.grammar"
local lpeg = require "lpeg"
local wavesh = require "wavesh"
local C, Carg, Cs, P, R, S, V = lpeg.C, lpeg.Carg, lpeg.Cs, lpeg.P, lpeg.R, lpeg.S, lpeg.V
local digit, word_character = grammar.parts.digit, grammar.parts.word_character

local dialect = {}

---Lua has no binary numerals, and would misread some long ones.
---@param numeral string
---@return string
local function respell(numeral)
  local number = wavesh.value.parse(numeral)
  local is_misread = math.type(number) == "integer" and math.type(tonumber(numeral)) ~= "integer"
  return is_misread and ("0x%x"):format(number) or numeral
end

---Turns what Lua lacks into calls: s[2:3], v1.h, and one lane, as in v1[lane ~ 1].
---@param target wavesh.Target|false
---@param name string
---@param index? string what follows an opening bracket
---@param closing? string
---@return string
local function translate_register(target, name, index, closing)
  local register = target and target:register(name)
  if closing == "]" and register and register.vector then return ('reg_lane("%s", %s)'):format(name, index) end
  if target and name:find "%W" then name = ('reg("%s")'):format(name) end
  return index and name .. "[" .. index .. closing or name
end

local token_character = word_character + ("." - P "..")
local numeral = digit * word_character ^ 0 * -token_character / respell
-- Lua's integers have one zero, so f32(-0) would lose its sign.
local negative_zero = S "(," * grammar.parts.space ^ 0 * "-0" * #S ",)" / "%0.0"
local tuple = R "az" ^ 1 * "[" * digit ^ 1 * ":" * digit ^ 1 * "]"
local register = tuple + ("v" * digit ^ 1 * "." * S "lh" + S "va" * digit ^ 1) * -word_character

local expression = P {
  Cs((V "piece" + "]") ^ 0),
  piece = grammar.parts.lua_string + V "register" + numeral + negative_zero + ".." + token_character ^ 1
    + "[" * V "piece" ^ 0 * P "]" ^ -1 + (1 - P "]"),
  register = Carg(1) * C(register) * ("[" * Cs(V "piece" ^ 0) * C(P "]" ^ -1)) ^ -1 / translate_register,
}

---@param code string
---@param target? wavesh.Target without one, no name is a register
---@return string lua which calls reg and reg_lane
function dialect.to_lua(code, target) return grammar.match(expression, code, 1, target or false) end

return dialect
