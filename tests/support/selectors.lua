-- Random integer functions, compiled by both of llc's instruction selectors and compared. Each also has a spoiled
-- copy, whose result is wrong for one value of its arguments.
local ir = require "ir"
local process = require "process"
local wavesh = require "wavesh"

local selectors = { TARGETS = { "gfx803", "gfx900", "gfx942", "gfx1030", "gfx1201" } }

local CONSTANTS = { 1, 2, 3, 7, 8, 15, 16, 24, 31, 0x7f, 0xff, 0xff00, 0x7fff, 0xffff, 0xffffff, -1, -2, -256 }
local PREDICATES = { "eq", "ne", "ult", "ule", "ugt", "slt", "sge", "sgt" }
local WIDTHS = { 32, 32, 32, 32, 32, 64, 16 }

local function one_of(random, list) return list[random(#list)] end

-- Shift counts are masked, and no flag is set, so that no result is poison.
local function operations(random, bits)
  local function count(x) return random(2) == 1 and random(bits - 1) or x & bits - 1 end
  local function intrinsic(names) return function(x, y) return ir.call(one_of(random, names), x, y) end end
  return {
    function(x, y) return x + y end,
    function(x, y) return x - y end,
    function(x, y) return x * y end,
    function(x, y) return x & y end,
    function(x, y) return x | y end,
    function(x, y) return x ~ y end,
    function(x, y) return ~x & y end,
    function(x, _, z) return x << count(z) end,
    function(x, _, z) return x >> count(z) end,
    function(x, _, z) return ir.ashr(x, count(z)) end,
    function(x, y, z) return ir.select(ir.compare(one_of(random, PREDICATES), x, y), z, x) end,
    function(x, y, z) return z + ir.zext(ir.compare(one_of(random, PREDICATES), x, y), bits) end,
    function(x) return one_of(random, { ir.zext, ir.sext })(ir.zext(x, one_of(random, { 8, bits // 2 })), bits) end,
    function(x) return ir.call(one_of(random, { "ctpop", "bswap", "bitreverse" }), x) end,
    function(x) return ir.call(one_of(random, { "ctlz", "cttz", "abs" }), x, false) end,
    function(x, y, z) return ir.call(one_of(random, { "fshl", "fshr" }), x, y, count(z)) end,
    intrinsic { "umin", "umax", "smin", "smax" },
    intrinsic { "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat" },
  }
end

local function define(name, seed, is_spoiled)
  local random = wavesh.random(seed)
  local bits = one_of(random, WIDTHS)
  local a, b, c = ir.argument(bits, "a"), ir.argument(bits, "b"), ir.argument(bits, "c")
  ir.define(("i%d @%s(%s, %s, %s)"):format(bits, name, a, b, c), function()
    local values, kinds = { a, b, c }, operations(random, bits)
    for _ = 1, random(4, 12) do
      local y = random(4) > 1 and values[random(#values - 1)] or ir.constant(bits, one_of(random, CONSTANTS))
      values[#values + 1] = one_of(random, kinds)(values[#values], y, one_of(random, values))
    end
    local result = values[#values]
    if is_spoiled then
      -- No constant of the code is the value itself, so a search has nothing to go by.
      local is_rare = ir.compare("eq", a ~ wavesh.random_bits(seed, -1) | (a + b ~ wavesh.random_bits(seed, -2)), 0)
      result = result ~ ir.zext(is_rare, bits) << random(0, bits - 1)
    end
    return "  ret " .. tostring(result)
  end)
end

local function module_of(count, seed, is_spoiled)
  return ir.module(function()
    for index = 1, count do define("f" .. index, wavesh.random_bits(seed, index), is_spoiled) end
  end)
end

local function compile(source, processor, global_isel, path)
  process.output({ "llc-22", "-mcpu=" .. processor, "-global-isel=" .. global_isel, "-o", path }, source)
  return path
end

-- Returns the verdicts on the functions as they are, and on the spoiled copies. `folder` gets the files.
function selectors.compare(processor, count, seed, folder, options)
  local function path(name) return ("%s/%s-%s"):format(folder, processor, name) end
  local source = module_of(count, seed, false)
  local old = compile(source, processor, 0, path "sdag.s")
  local right = compile(source, processor, 1, path "gisel.s")
  local spoiled = compile(module_of(count, seed, true), processor, 1, path "spoiled.s")
  options.target, options.ir = wavesh.target(processor), process.write(path "functions.ll", source)
  return wavesh.equiv.files(old, right, options), wavesh.equiv.files(old, spoiled, options)
end

return selectors
