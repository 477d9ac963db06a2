-- The language of source files. Each case has its bytes worked out from the rule; the last test has llvm-mc confirm
-- them all. `|` separates lines.
local llvm = require "llvm"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local isa = wavesh.target "gfx900"
local NOP, END = "000080bf", "000081bf"

local cases = {
  -- Numbers and expressions.
  { ".byte 10, 0x1F, 0b101, 017, 'a', '\\n', 7ULL", "0a 1f 05 0f 61 0a 07" },
  { ".byte 2 + 3 * 4, (2 + 3) * 4, 1 + 2 & 4, 1 << 2 + 1, 7 % 4, -7 / 2", "0e 14 01 05 03 fd" },
  { ".byte 1 < 2, 2 <= 1, 1 == 1, 1 <> 1, 2 && 3, 0 && 1, !5, !0, ~1, 6 ^ 3", "ff 00 ff 00 01 00 00 01 fe 05" },
  { ".byte -1 >> 60, max(1, 9, -3), or(1, 4), alignto(13, 8), [1 + 1] * 2", "0f 09 05 10 04" },
  { ".byte extrasgprs(1, 0, 0), extrasgprs(0, 1, 0), extrasgprs(1, 0, 1), totalnumvgprs(3, 5)", "02 06 04 05" },
  { ".byte .amdgcn.gfx_generation_number, .amdgcn.gfx_generation_stepping", "09 00" },
  { "v_mov_b32 v9, s20 | .byte .amdgcn.next_free_vgpr, .amdgcn.next_free_sgpr", "1402127e 0a 15" },
  { "image_load v0, v[4:7], s[0:7] dmask:0x1 | .byte .amdgcn.next_free_vgpr", "000100f0 04000000 08" },

  -- Data.
  { ".short 0x1234, -1 | .long 1 | .quad -2", "3412 ffff 01000000 feffffffffffffff" },
  { ".float 1.5, -2, 0x1p-149, inf | .double .5e1", "0000c03f 000000c0 01000000 0000807f 0000000000001440" },
  { ".float 1.00000005960464477539062500000001", "0100803f" },
  { '.ascii "a;b", "/*" | .asciz "\\x41\\101\\t\\""', "613b62 2f2a 4141092200" },
  { ".uleb128 624485 | .sleb128 -123456, 64", "e58e26 c0bb78 c000" },
  { ".fill 2, 2, 0x0102 | .space 2, 7 | .zero 1 | .org 9, 0xee", "0201 0201 0707 00 eeee" },
  { ".long 1 | .p2align 3 | .byte 2 | .balign 4, 0xaa", "01000000" .. NOP .. "02 aaaaaa" },
  { "s_nop 0 | .p2alignl 4, 0xbf810000 | .long 1 | .p2align 4,, 8", NOP .. END:rep(3) .. "01000000" },

  -- Symbols and labels.
  { "x = 2 | .byte x | .set x, x * 3 | .byte x | .equ y, x + 1 | .byte y", "02 06 07" },
  { ".byte a | a = b + 1 | b = c * 2 | c = 4", "09" },
  { "n = 1 | .byte last - first + n | first: .short 0 | n = 50 | last:", "03 0000" },
  { "base = 4 | v_mov_b32 v[base + 1], s[base]", "04020a7e" },
  { "top: s_nop 0 | s_cbranch_scc0 top | s_branch out | s_nop 0 | out:", NOP .. "feff84bf 010082bf" .. NOP },
  { "1: s_branch 1f | 1: s_branch 1b | s_branch 1f | s_branch . | 1:", "000082bf ffff82bf 010082bf ffff82bf" },
  { 'a: b: "c d": s_mov_b32 s0, e - "c d" | e:', "ff0080be 08000000" },
  { "f: s_getpc_b64 s[0:1] | s_add_u32 s0, s0, f@rel32@lo+4 | s_addc_u32 s1, s1, f@rel32@hi+12",
    "001c80be 00ff0080 fcffffff 01ff0182 ffffffff" },
  { "s_add_u32 s0, s0, next | s_nop 0 | next:", "00ff0080 08000000" .. NOP },

  { ".set r, 4 | s_mov_b32 s[r], 0 | .set r, UNDEF | .set unused, r + 1 | .set r, 5 | .byte r", "800084be 05" },

  -- Conditions.
  { "r = 1 | r = UNDEF | .ifndef r | .byte 1 | .endif", "01" },
  { "a = b | .ifdef a | .byte 2 | .endif | b: | .ifdef a | .byte 3 | .endif", "03" },
  { ".if 0 | .byte 1 | .elseif 2 > 1 | .byte 2 | .else | .byte 3 | .endif", "02" },
  { ".if 0 | .if nonsense | garbage | .else | .byte 1 | .endif | .else | .byte 2 | .endif", "02" },
  { "x = 0 | .ifdef x | .byte 1 | .endif | .ifndef y | .byte 2 | .endif | .iflt x | .byte 3 | .endif", "01 02" },
  { '.ifc a b, a b | .byte 1 | .endif | .ifeqs "a", "b" | .byte 2 | .endif | .ifb | .byte 3 | .endif', "01 03" },

  -- Macros and repetitions.
  { ".macro m a, b=7 | .byte \\a, \\b | .endm | m 1 | m 2 3 | m b=4, a=5 | m 1 + 1, (3 * 2)", "0107 0203 0504 0206" },
  { ".macro m a, rest:vararg | .byte \\rest, \\a | .endm | m 1, 2, 3", "02 03 01" },
  { ".macro .down n | .if \\n | .byte \\n | .down \\n-1 | .endif | .endm | .down 3", "03 02 01" },
  { ".macro m | l\\@: .byte \\@ | .exitm | .byte 9 | .endm | m | m", "00 01" },
  { ".macro outer n | .macro get\\n | .byte \\n\\()0 | .endm | .endm | outer 4 | get4", "28" },
  { ".macro m | .byte 1 | .endm | m | .purgem m | .macro m | .byte 2 | .endm | m", "01 02" },
  { ".altmacro | .macro m n | .byte 1\\n | .endm | i = 3 | m %i + 1", "0e" },
  { "i = 0 | .rept 2 | .rept 2 | .byte i | i = i + 1 | .endr | .endr | .rept 0 | .byte 9 | .endr", "00 01 02 03" },
  { ".macro m | .rept 3 | .byte 1 | .exitm | .endr | .byte 2 | .endm | m", "01 02" },
  { ".irp x, 1, 2 | .byte \\x | .if 1 | .exitm | .endif | .endr | .byte 9", "01 09" },
  { ".irp x, 1, 2 | .byte \\@ | .endr | .macro m | .byte \\@ | .endm | m | m", "00 00 00 01" },
  { ".rept 3 | .byte \\+ | .endr", "00 01 02" },
  { ".irp r, 4, 5 | .byte \\r | .endr | .irpc c, 67 | .byte \\c | .endr", "04 05 06 07" },

  -- Comments, case and sections.
  { "# 1 \"cpp\" | s_nop 0 ; a /* b | s_nop /* c | d */ 0 // e | /* ; */ s_endpgm", NOP .. NOP .. END },
  { "S_NOP 0 | .BYTE 1", NOP .. "01" },
  { ".byte 1 | .pushsection .note.x | .byte 2 | .popsection | .byte 3 | .data | .previous | .byte 4", "01 03 04" },
  { ".byte 1 | .end | not assembly", "01" },
}

local function source_of(case) return (case[1]:gsub(" | ", "\n")) .. "\n" end
local function bytes_of(case) return llvm.to_hex(llvm.from_hex(case[2])) end

for _, case in ipairs(cases) do
  test(case[1], function() test.equal(llvm.to_hex(isa:assemble(source_of(case))), bytes_of(case)) end)
end

test("CRLF, CR, a BOM, tabs and a missing last newline change nothing", function()
  for _, case in ipairs(cases) do
    local source = source_of(case)
    local indented = source:gsub("\n", " \t\n\n\t")
    local with_bom = "\u{feff}" .. source:sub(1, -2)
    for _, variant in ipairs { source:gsub("\n", "\r\n"), source:gsub("\n", "\r"), with_bom, indented } do
      test.equal(llvm.to_hex(isa:assemble(variant)), bytes_of(case), case[1])
    end
  end
end)

-- llvm-mc 22 never finishes this one.
test("code that ends between words is padded with zeros, then with s_nop", function()
  test.equal(llvm.to_hex(isa:assemble ".byte 1\n.p2align 3"), "01000000" .. NOP)
end)

-- llvm-mc 22 crashes on the first, and refuses the second.
test("a branch takes a number of words, however late that is known", function()
  test.equal(llvm.to_hex(isa:assemble "s_branch n\nn = 4"), "040082bf")
  test.equal(llvm.to_hex(isa:assemble "a: s_branch (b - a) / 4\nb:"), "010082bf")
end)

-- The bytes are llvm-mc's.
test("on gfx1250 a late value for a 64-bit operand takes a 64-bit literal", function()
  local code = wavesh.target("gfx1250"):assemble "a: s_add_nc_u64 s[0:1], s[0:1], a - b\nb:"
  test.equal(llvm.to_hex(code), "00fe80a9" .. "f4ffffffffffffff")
end)

test("a variable may be built up many times from one that is defined last", function()
  local code = isa:assemble "x = u\n.rept 200\nx = x + 1\n.byte 1f - .\n1:\n.endr\n.byte x\nu = 1"
  test.equal(code, ("\1"):rep(200) .. "\201")
end)

test(".include and .incbin look beside the file, then in the given folders", function()
  local folder <close> = process.folder()
  local library <close> = process.folder()
  process.write(folder / "near.inc", '.byte 1\r\n.include "far.inc"')
  process.write(library / "far.inc", '.incbin "data.bin", 1, 2\n')
  process.write(library / "data.bin", "\0\2\3\4")
  test.equal(isa:assemble('.include "near.inc"', { file = folder / "main.s", include = { library.path } }), "\1\2\3")
end)

test("defsym defines symbols before the first line", function()
  local source = ".ifndef tile\ntile = 1\n.endif\n.byte tile"
  test.equal(isa:assemble(source), "\1")
  test.equal(isa:assemble(source, { defsym = { tile = -2 } }), "\xfe")
  test.equal(isa:assemble(source, { defsym = { "other=1", "tile=010" } }), "\8")
  test.equal(wavesh.load_string("s_nop 0\n" .. source, { target = isa, defsym = { tile = 7 } }):image():byte(5), 7)
  for defsym, words in pairs { tile = "NAME=VALUE", ["tile=1.5"] = "an integer", ["tile=x"] = "unknown name" } do
    test.fails(words, isa.assemble, isa, source, { defsym = { defsym } })
  end
  test.fails("already defined", isa.assemble, isa, source, { defsym = { "tile=1", "tile=2" } })
  test.fails("already defined", isa.assemble, isa, "tile = 1", { defsym = { tile = 2 } })
  test.fails("their integers", isa.assemble, isa, source, { defsym = { tile = 1.5 } })
end)

test("code object v2 counts each kernel's registers, with AGPRs after the VGPRs", function()
  local counts = "\n.byte .kernel.vgpr_count, .kernel.agpr_count\n"
  local source = "v_mov_b32 v40, 0\n.amdgpu_hsa_kernel k\nv_accvgpr_write a2, v4" .. counts
  test.equal(wavesh.target("gfx90a"):assemble(source):sub(-2), "\11\3")
  test.equal(wavesh.target("gfx908"):assemble(source):sub(-2), "\5\3")
end)

test("no branch spans 0x3f words on RDNA1, even when padding another makes it so", function()
  local source = "s_branch a\ns_cbranch_scc0 b\n.fill 61, 4, 0\na:\n.fill 2, 4, 0\nb:"
  test.equal(llvm.to_hex(wavesh.target("gfx1030"):assemble(source):sub(1, 12)), "3e0082bf3f0084bf00000000")
  test.equal(llvm.to_hex(wavesh.target("gfx1010"):assemble(source):sub(1, 16)), "400082bf" .. NOP .. "400084bf" .. NOP)
  local _, warnings = wavesh.target("gfx1010"):assemble(".warning\n" .. source)
  test.equal(#warnings, 1)
end)

test("data follows the code only if the code refers to it", function()
  local data = ".rodata\n.p2align 4\ntable: .long 7\n"
  test.equal(llvm.to_hex(isa:assemble("s_endpgm\n" .. data)), END)
  local code = isa:assemble("s_add_u32 s0, s0, table@rel32@lo\n" .. data)
  test.equal(llvm.to_hex(code), "00ff0080" .. "0c000000" .. ("00"):rep(8) .. "07000000")
end)

test("@gotpcrel leads to a slot that holds the address", function()
  local code = isa:assemble "s_nop 0\nf: s_add_u32 s0, s0, f@gotpcrel32@lo"
  test.equal(("<I8"):unpack(code, 8 + ("<i4"):unpack(code, 9) + 1), 4)
end)

test("llvm-mc gives the same bytes for every case", function()
  test.needs(table.unpack(llvm.TOOLS))
  local folder <close> = process.folder()
  for _, case in ipairs(cases) do
    process.output(llvm.mc(isa, "-filetype=obj", "-o", folder / "case.o"), source_of(case))
    local has_relocations = case[1]:find "@rel32"
    if has_relocations then process.output { "ld.lld-22", "-shared", folder / "case.o", "-o", folder / "case.so" } end
    local code = llvm.section(folder / (has_relocations and "case.so" or "case.o"), ".text")
    test.equal(llvm.to_hex(code), bytes_of(case), case[1])
  end
end)
