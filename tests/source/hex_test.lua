-- Machine code in the spellings that people paste.
local test = require "test"
local wavesh = require "wavesh"

local CODE = "\x00\x48\x0f\xcc\x01\x05\x02\x10"

for _, case in ipairs {
  { "cc0f4800 10020501", "dwords" },
  { "0xCC0F4800, 0x10020501,", "dwords" },
  { "{ 0xcc0f4800,\r\n  0x10020501 } // a comment", "dwords" },
  { "[0x00,0x48,0x0f,0xcc,0x01,0x05,0x02,0x10]", "bytes" },
  { ".text\n.long 0xcc0f4800 ; by hand\n.long 7\n.long 0x10020501", "dwords" },
  { "0x0 0x48 0xf 0xcc 0x1 0x5 0x2 0x10", "bytes" },
  { "00 48 0f cc 01 05 02 10", "bytes" },
  { "\u{feff}00480fcc01050210", "bytes" },
  { '"\\x00\\x48\\x0f\\xcc\\x01\\x05\\x02\\x10"', "bytes" },
  { "# llvm-mc's tests have such comments\ncc0f4800 01 05 02 10", "mixed" },
  { "00000100: 0048 0fcc 0105 0210                      .H..be;f", "bytes", address = 0x100 },
  { "\t.text\nk:\n\tv_pk_add_f16 v0, v1, v2 ; encoding: [0x00,0x48,0x0f,0xcc,0x01,0x05,0x02,0x10]",
    "bytes", listed = true },
  { "\tv_pk_add_f16 v0, v1, v2   ; cc0f4800 10020501", "dwords", listed = true },
  {
    "a.o:\tfile format elf64-amdgpu\n\nDisassembly of section .text:\n\n0000000000001600 <k>:\n"
      .. "\tv_pk_add_f16 v0, v1, v2   // 000000001600: CC0F4800 10020501 <k+0x20>\n",
    "dwords", listed = true, address = 0x1600,
  },
} do
  test(("%q"):format(case[1]):gsub("\n", "n"), function()
    local hex = assert(wavesh.hex(case[1]))
    test.equal({ hex.bytes, hex.order, hex.from_listing, hex.address },
      { CODE, case[2], case.listed or false, case.address })
  end)
end

test("the other reading turns each word round", function()
  test.equal(wavesh.hex("00480fcc 01050210").other, CODE)
  test.equal(wavesh.hex("cc0f480010020501").other, CODE)
end)

for _, case in ipairs {
  { "cc0f4800\n  1002050", "2:3", "odd number of hex digits" },
  { "cc0f4800 1002O501", "1:10", "'1002O501' is not hex" },
  { "v_mov_b32 v0, v1 ; a comment", "1:1", "'v_mov_b32' is not hex" },
  { "s_branch a ; encoding: [A,A,0xa0,0xbf]", "1:25", "a linker fills in" },
} do
  test("refuses " .. case[1]:gsub("\n", " "), function()
    local hex, why = wavesh.hex(case[1])
    test.equal({ hex, why.line .. ":" .. why.column }, { nil, case[2] })
    test.contains(why, case[3])
  end)
end
