-- The generator checks a formula against its signature.
local test = require "test"

package.path = test.source .. "/src/isa/generator/?.lua;" .. package.path
-- The generator's own check ends the process.
require("reader").check = function(value, _, format, ...) return value or error(format:format(...), 0) end
local compile = require "formula.compile"
local functions = require "formula.functions"(test.source .. "/src/isa/functions.txt")
local read_signature = require "signature"

local function compiled(signature, text)
  local operands = read_signature(require("wavesh").text.words(signature), {})
  return compile(text, { operands = operands, opcode = { group = "valu" }, line = {} }, {}, functions)
end

test("a formula that fits is taken", function()
  test.equal(compiled("f32 <- f32 f32 f32", "d = a * b + c").assignments[1].place, "d")
end)

for _, case in ipairs {
  { "u32 <- u32 u32", "d = a + c", "c is not defined" },
  { "u32 <- u32 u32", "d = a << b", "is not bounded" },
  { "u32 <- u32 u32", "d = a / b", "is for floats" },
  { "u32 <- f32", "d = a", "needs convert()" },
  { "f32 <- f32 f32", "d = a & b", "is for integers" },
  { "f32 <- f32 f32 f32", "d = a + b + c", "needs round()" },
  { "u32 mask <- u32 u32", "d = a + b", "must set carry" },
  { "u32 <- u32 u32", "d = a + b; scc = 1", "cannot set scc" },
  { "u32 <- u16x2", "d = a", "needs a sum" },
  { "u32 <- u32", "d = (a", "expected )" },
} do
  test(("%s is refused for %s"):format(case[2], case[1]), function()
    test.fails(case[3], compiled, case[1], case[2])
  end)
end
