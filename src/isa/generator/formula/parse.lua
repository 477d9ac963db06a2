-- The syntax of formulas. src/isa/README.md describes the language.
local check = require("reader").check

---@class Syntax
---@field kind "number"|"name"|"operator"|"call"|"index"|"join"
---@field name? string  of a name, an operator or a function
---@field value? number
---@field [integer] Syntax  its operands

---@class Parser
---@field tokens string[]
---@field at integer
---@field line Line
local Parser = {}
Parser.__index = Parser

-- From the loosest. Unlike in C, comparisons are looser than the operators on bits.
local PRECEDENCE = {}
for level, operators in ipairs { "||", "&&", "< <= > >= == !=", "|", "^", "&", "<< >>", "+ -", "* /" } do
  for operator in operators:gmatch "%S+" do PRECEDENCE[operator] = level end
end

---@param text string
---@return string[]
local function tokens_of(text)
  local tokens, at = {}, text:find "%S"
  while at do
    local pair = text:sub(at, at + 1)
    local token = text:match("^[%w_.]+", at) or PRECEDENCE[pair] and pair or text:sub(at, at)
    tokens[#tokens + 1], at = token, text:find("%S", at + #token)
  end
  return tokens
end

---@param token string
---@return boolean
function Parser:take(token)
  if self.tokens[self.at] ~= token then return false end
  self.at = self.at + 1
  return true
end

---@param token string
function Parser:expect(token)
  check(self:take(token), self.line, "expected %s before %s", token, self.tokens[self.at] or "the end")
end

---@param node Syntax
---@param closing string
---@return Syntax  the node, with the expressions before the closing bracket as its operands
function Parser:list(node, closing)
  repeat node[#node + 1] = self:expression() until not self:take ","
  self:expect(closing)
  return node
end

---@return Syntax
function Parser:operand()
  local token = check(self.tokens[self.at], self.line, "the formula ends too soon")
  self.at = self.at + 1
  if token:find "^[-~!]$" then return { kind = "operator", name = token, self:operand() } end
  if token == "{" then return self:list({ kind = "join" }, "}") end
  if token == "(" then
    local inner = self:expression()
    self:expect ")"
    return inner
  end
  if tonumber(token) then return { kind = "number", value = tonumber(token) } end
  check(token:find "^%a", self.line, "expected an operand before %s", token)
  if self:take "(" then return self:list({ kind = "call", name = token }, ")") end
  if self:take "[" then return self:list({ kind = "index", name = token }, "]") end
  return { kind = "name", name = token }
end

---@param loosest integer
---@return Syntax
function Parser:binary(loosest)
  local left = self:operand()
  while (PRECEDENCE[self.tokens[self.at]] or 0) >= loosest do
    local operator = self.tokens[self.at]
    self.at = self.at + 1
    left = { kind = "operator", name = operator, left, self:binary(PRECEDENCE[operator] + 1) }
  end
  return left
end

---@return Syntax
function Parser:expression()
  local condition = self:binary(1)
  if not self:take "?" then return condition end
  local if_true = self:expression()
  self:expect ":"
  return { kind = "operator", name = "?", condition, if_true, self:expression() }
end

---@param text string
---@param line Line
---@return Syntax
return function(text, line)
  local parser = setmetatable({ tokens = tokens_of(text), at = 1, line = line }, Parser)
  local syntax = parser:expression()
  check(parser.at > #parser.tokens, line, "expected an operator before %s", parser.tokens[parser.at])
  return syntax
end
