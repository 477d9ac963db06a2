-- The assembler and the disassembler against recorded output of LLVM's.
local llvm = require "llvm"
local test = require "test"
local wavesh = require "wavesh"

local function target_of(name)
  local processor, wave = name:match "([^/]+)/?(%d*)"
  return wavesh.target(processor, { wave = tonumber(wave) })
end

local to_hex, from_hex = llvm.to_hex, llvm.from_hex

-- The bytes in hex, or ERROR.
local function encode(isa, text)
  local inst = isa:encode(text)
  return inst and to_hex(inst.bytes) or "ERROR"
end

local sections = {}
for line in io.lines(test.source .. "/tests/asm/encodings.txt") do
  local target, hex, text = line:match "^(gfx%S+) +(%x+) +(.*)"
  if target then
    local typed, printed = text:match "(.-)  =>  (.*)"
    table.insert(sections[#sections], { target = target, hex = hex, typed = typed or text, printed = printed or text })
  elseif line:find "^#" then
    sections[#sections + 1] = { title = line:sub(3) }
  end
end

for _, section in ipairs(sections) do
  if #section > 0 then
    test(section.title, function()
      for _, row in ipairs(section) do
        local isa, what = target_of(row.target), row.target .. " " .. row.typed
        test.equal(encode(isa, row.typed), row.hex, what)
        test.equal(encode(isa, row.printed), row.hex, what)
        test.equal(isa:decode(from_hex(row.hex)).text, row.printed, what)
      end
    end)
  end
end

test("faults from public bug reports", function()
  local count = 0
  for line in io.lines(test.shared "vectors/reports.tsv") do
    local id, processor, wave, text, hex = line:match "^(%S+)\t(%S+)\t(%d+)\t(.-)\t(%S+)$"
    test.equal(encode(target_of(processor .. "/" .. wave), text), hex, id)
    count = count + 1
  end
  assert(count > 0)
end)

test("a mnemonic may be in any case, and commas and comments are optional", function()
  local isa = wavesh.target "gfx900"
  test.equal(encode(isa, "V_ADD_F32 v0,v1,v2"), "01050002")
  test.equal(encode(isa, "\tv_add_f32_E32 v0 v1 v2 ; sum"), "01050002")
  test.equal(encode(isa, "v_add_f32 v0, /* a */ v1, v2 // b\r"), "01050002")
end)

test("16-bit operands may be whole registers from gfx11 on", function()
  local isa = wavesh.target "gfx1100"
  test.equal(isa:encode("v_add_f16 v0, v1, v2").text, "v_add_f16_e32 v0.l, v1.l, v2.l")
  test.equal(isa:encode("v_add_f16 v200, v1, v2").text, "v_add_f16_e64 v200.l, v1.l, v2.l")
  test.equal(isa:encode("v_fma_f16 v0, v1, v2, v3 op_sel:[1,0,0,1]").text,
    "v_fma_f16 v0.h, v1.h, v2.l, v3.l op_sel:[1,0,0,1]")
end)

test("the 16 choices of scale bytes are in bits 11, 12, 59 and 60", function()
  local isa = wavesh.target "gfx950"
  local line = "v_mfma_scale_f32_32x32x64_f8f6f4 v[0:15], v[16:23], v[24:31], v[0:15], v32, v33"
  local plain = string.unpack("<i8", isa:encode(line).bytes)
  for choice = 0, 15 do
    local low, high = choice & 3, choice >> 2
    local selects = (" op_sel:[%d,%d,0] op_sel_hi:[%d,%d,0]"):format(low & 1, low >> 1, high & 1, high >> 1)
    local inst = isa:encode(line .. selects)
    test.equal(string.unpack("<i8", inst.bytes), plain | low << 11 | high << 59)
    test.equal({ inst.fields.op_sel, inst.fields.op_sel_hi }, { low, high })
  end
end)

-- See docs/llvm-differences.md.
test("where LLVM is wrong, the hardware is followed", function()
  local gfx1100, gfx1250 = wavesh.target "gfx1100", wavesh.target "gfx1250"
  test.equal(gfx1100:encode("v_dot4_i32_i8 v3, v4, v5, v6").text, "v_dot4_i32_iu8 v3, v4, v5, v6 neg_lo:[1,1,0]")
  test.equal(gfx1100:decode(from_hex "f4080678").text, "v_pk_fmac_f16 v3, 0x40004000, v4")
  assert(wavesh.target("gfx1200"):encode "v_dual_mul_f32 v2, v5, v6 :: v_dual_add_f32 v3, v5, v7")
  test.equal(gfx1250:encode("s_cmp_eq_f16 s0, 3.0").fields.literal, 0x4200)
  test.equal(gfx1250:encode("v_ceil_f64 v[0:1], lit(1.0)").operands[2].value, 0x3ff0000000000000)
end)
