-- LLVM's code for an integer expression must give what LLVM's constant folder gives. Neither side rests on our
-- reading of the manuals. Each expression is compiled for lanes that differ, and for the scalar ALU.
local ir = require "ir"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local ashr, call, compare, select, sext, zext = ir.ashr, ir.call, ir.compare, ir.select, ir.sext, ir.zext
local SAMPLES = 32

local function divisor(b) return select(compare("ult", b + 1, 2), 3, b) end
local function narrow(x, extend) return extend(zext(x, x.bits * 3 // 4), x.bits) end

local EXPRESSIONS = {
  function(a, b, c) return a + b - c end,
  function(a, b, c) return a * b + c end,
  function(a, b, c) return narrow(a, zext) * narrow(b, zext) + narrow(a, sext) * narrow(c, sext) end,
  function(a, b, c) return zext(zext(a, 128) * zext(b, 128) + sext(a, 128) * sext(c, 128) >> a.bits, a.bits) end,
  function(a, b) return ir.binary("udiv", a, divisor(b)) ~ ir.binary("srem", b, divisor(a)) end,
  function(a, b, c) return (a & b | ~a & c) ~ ~(a | b & ~c) end,
  function(a, b, c) return (a << (b & a.bits - 1)) + (b >> (c & a.bits - 1)) + ashr(c, a & a.bits - 1) end,
  function(a, b, c) return (a >> 3 & 0x1f) + ashr(b << 4, 9) + (c << 2) end,
  function(a, b, c) return call("fshl", a, b, c) + call("bswap", a) + call("bitreverse", b) end,
  function(a, b, c) return call("ctpop", a) + call("ctlz", b, false) * call("cttz", c, false) end,
  function(a, b, c) return call("uadd.sat", a, b) ~ call("usub.sat", b, c) end,
  function(a, b, c) return call("sadd.sat", a, b) ~ call("ssub.sat", b, c) end,
  function(a, b, c)
    return call("smin", call("smax", a, b), c) + call("umax", call("umax", a, b), c) + call("abs", a, false)
  end,
  function(a, b, c) return select(compare("slt", a, b), c, a) + select(compare("uge", b, c), a, 77) end,
}

local programs = {}
for index, expression in ipairs(EXPRESSIONS) do
  for _, bits in ipairs { 16, 32, 64 } do
    programs[#programs + 1] = {
      name = ("e%d_i%d"):format(index, bits),
      result = function(a, b, c) return zext(expression(zext(a, bits), zext(b, bits), zext(c, bits)), 64) end,
    }
  end
end

-- A pixel shader takes its arguments in the first registers, and returns floats in the first VGPRs.
local function module()
  return ir.module(function()
    for _, program in ipairs(programs) do
      for _, file in ipairs { "v", "s" } do
        local parameters = ("i64 $%a, i64 $%b, i64 $%c"):gsub("%$", file == "s" and "inreg " or "")
        ir.define(("amdgpu_ps <2 x float> @%s_%s(%s)"):format(program.name, file, parameters), function()
          local result = program.result(ir.argument(64, "a"), ir.argument(64, "b"), ir.argument(64, "c"))
          return ("  %%result = bitcast %s to <2 x float>\n  ret <2 x float> %%result"):format(result)
        end)
      end
    end
  end)
end

local function fold()
  local expressions, samples = {}, {}
  math.randomseed(7)
  for _, program in ipairs(programs) do
    program.samples = {}
    for i = 1, SAMPLES do
      local sample = { ir.random_bits(), ir.random_bits(), ir.random_bits() }
      program.samples[i], samples[#samples + 1] = sample, sample
      expressions[#samples] = function()
        return program.result(ir.constant(64, sample[1]), ir.constant(64, sample[2]), ir.constant(64, sample[3]))
      end
    end
  end
  for i, want in ipairs(ir.fold(expressions)) do samples[i].want = want[1] end
end

local function check(isa, listing, program, file)
  local name = program.name .. "_" .. file
  local wave, code = isa:wave(), isa:assemble((listing:match("\n" .. name .. ":(.-)%.Lfunc_end")))
  for _, sample in ipairs(program.samples) do
    for i, bits in ipairs(sample) do wave:set(("%s[%d:%d]"):format(file, 2 * i - 2, 2 * i - 1), bits) end
    wave:run(code)
    test.equal(wave:get("v[0:1]", 0), sample.want, ("%s on %x %x %x"):format(name, table.unpack(sample)))
  end
end

for _, target in ipairs { "gfx600", "gfx803", "gfx950", "gfx1030", "gfx1100", "gfx1250" } do
  test(("%d integer expressions compiled for %s"):format(#programs, target), function()
    test.needs("opt-22", "llc-22")
    if not programs[1].samples then fold() end
    local listing = process.output({ "llc-22", "-mtriple=amdgcn", "-mcpu=" .. target, "-asm-verbose=0" }, module())
    for _, program in ipairs(programs) do
      check(wavesh.target(target), listing, program, "v")
      check(wavesh.target(target), listing, program, "s")
    end
  end)
end
