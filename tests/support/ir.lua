-- Writes integer expressions as LLVM IR, and has LLVM's constant folder work them out. A value has a width,
-- and Lua's operators; a plain number takes the width of the other operand.
local process = require "process"

local ir = {}
local Value = {}
local lines, declarations

local function value(bits, text) return setmetatable({ bits = bits, text = text }, Value) end

local function emit(bits, format, ...)
  local result = value(bits, "%v" .. #lines)
  lines[#lines + 1] = ("  %s = " .. format):format(result.text, ...)
  return result
end

function ir.constant(bits, number) return value(bits, tostring(bits < 64 and number & (1 << bits) - 1 or number)) end

local function pair(a, b)
  if math.type(a) then return ir.constant(b.bits, a), b end
  return a, math.type(b) and ir.constant(a.bits, b) or b
end

function Value:__tostring() return ("i%d %s"):format(self.bits, self.text) end

function ir.binary(name, a, b)
  a, b = pair(a, b)
  return emit(a.bits, "%s %s, %s", name, a, b.text)
end

for event, name in pairs { add = "add", sub = "sub", mul = "mul", band = "and", bor = "or", bxor = "xor", shl = "shl",
  shr = "lshr" } do
  Value["__" .. event] = function(a, b) return ir.binary(name, a, b) end
end

function Value.__bnot(a) return a ~ -1 end

function ir.ashr(a, b) return ir.binary("ashr", a, b) end

function ir.compare(predicate, a, b)
  a, b = pair(a, b)
  return emit(1, "icmp %s %s, %s", predicate, a, b.text)
end

function ir.select(condition, a, b)
  a, b = pair(a, b)
  return emit(a.bits, "select %s, %s, %s", condition, a, b)
end

local function resize(extension, a, bits)
  return bits == a.bits and a or emit(bits, "%s %s to i%d", bits < a.bits and "trunc" or extension, a, bits)
end

-- Each of these also truncates.
function ir.zext(a, bits) return resize("zext", a, bits) end
function ir.sext(a, bits) return resize("sext", a, bits) end

-- An intrinsic whose result is as wide as its first argument, as are plain numbers. Booleans are i1.
function ir.call(name, ...)
  local bits, arguments, types = (...).bits, {}, {}
  for i, argument in ipairs { ... } do
    if type(argument) == "boolean" then argument = ir.constant(1, argument and 1 or 0) end
    if math.type(argument) then argument = ir.constant(bits, argument) end
    arguments[i], types[i] = tostring(argument), "i" .. argument.bits
  end
  local callee = ("i%d @llvm.%s%s"):format(bits, name, name == "amdgcn.perm" and "" or ".i" .. bits)
  declarations[callee] = ("declare %s(%s)"):format(callee, table.concat(types, ", "))
  return emit(bits, "call %s(%s)", callee, table.concat(arguments, ", "))
end

-- The text of a module whose functions `write` defines with ir.define.
function ir.module(write)
  lines, declarations = { 'target triple = "amdgcn-amd-amdpal"' }, {}
  write()
  for _, declaration in pairs(declarations) do lines[#lines + 1] = declaration end
  return table.concat(lines, "\n")
end

function ir.argument(bits, name) return value(bits, "%" .. name) end

-- `body` returns the instruction that ends the function.
function ir.define(head, body)
  lines[#lines + 1] = ("define %s {"):format(head)
  local last = body()
  lines[#lines + 1] = last .. "\n}"
end

-- Folds each function of a list, which returns some values. Gives a list of those as unsigned numbers.
function ir.fold(expressions)
  local counts = {}
  local module = ir.module(function()
    for i, expression in ipairs(expressions) do
      ir.define(("void @f%d(ptr %%out)"):format(i), function()
        local results = { expression() }
        counts[i] = #results
        for _, result in ipairs(results) do
          local store = ("  store volatile %s, ptr %%out"):format(ir.zext(result, 64))
          lines[#lines + 1] = store
        end
        return "  ret void"
      end)
    end
  end)
  local next_store = process.output({ "opt-22", "-S", "-passes=instsimplify,instcombine<no-verify-fixpoint>" }, module)
    :gmatch "store volatile i64 ([^,]+),"
  local folded = {}
  for i, count in ipairs(counts) do
    folded[i] = {}
    for n = 1, count do
      local text = next_store()
      folded[i][n] = math.tointeger(tonumber(text)) or error(("expression %d folds to %s"):format(i, text))
    end
  end
  return folded
end

-- Seeded bits, with many edge cases in each 16-bit part.
function ir.random_bits()
  local edges = { 0, 0, 1, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff, 0xffff }
  local kind, bits = math.random(8), 0
  if kind <= 3 then return math.random(0) end
  if kind == 4 then return math.random(-3, 66) end
  for low = 0, 48, 16 do bits = bits | edges[math.random(#edges)] << low end
  return bits
end

return ir
