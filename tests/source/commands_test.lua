-- wavesh asm and wavesh dis.
local llvm = require "llvm"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local LOOP = "top:\n  V_ADD_F32 v0, 1.0, v1 // comment\n  s_cbranch_scc1 top\n"
local LOOP_BYTES = llvm.from_hex "f2020006 feffa2bf"

test("asm prints as llvm-mc -show-encoding does", function()
  test.equal(test.wavesh({ "asm", "-t", "gfx1100" }, LOOP), {
    out = "top:\n\tv_add_f32_e32 v0, 1.0, v1               ; encoding: [0xf2,0x02,0x00,0x06]\n"
      .. "\ts_cbranch_scc1 top                      ; encoding: [0xfe,0xff,0xa2,0xbf]\n",
    err = "",
    status = 0,
  })
end)

test("asm, run and debug take --defsym", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "tile.s", "s_movk_i32 s3, tile * 4\n")
  test.contains(test.wavesh({ "asm", "-t", "gfx906", "--defsym", "tile=28", path }).out, "s_movk_i32 s3, 0x70")
  test.contains(test.wavesh({ "run", "-t", "gfx906", "--defsym", "tile=28", path }).out, "0x00000070")
  test.contains(test.wavesh({ "-t", "gfx906", "-c", "debug --defsym tile=28 " .. path }).out, "s_movk_i32 s3, 0x70")
end)

test("asm's output is llvm-mc's, character for character", function()
  test.needs "llvm-mc-22"
  local source = "s_nop 0\nv_pk_add_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1]\nglobal_load_b32 v0, v1, s[2:3]\n"
  local expected = process.output({ "llvm-mc-22", "-triple=amdgcn", "-mcpu=gfx1100", "-show-encoding" }, source)
  test.equal(test.wavesh({ "asm", "-t", "gfx1100" }, source).out, expected)
end)

test("asm goes on after an error, and fails", function()
  local result = test.wavesh({ "asm", "-t", "gfx900" }, "s_mov_b64 s[1:2], 0\ns_nop 0\n.byte 999\n")
  test.equal({ result.status, #llvm.encodings(result.out) }, { 1, 1 })
  test.contains(result.err, "<stdin>:1:11: error: ")
  test.contains(result.err, "<stdin>:3:7: error: ")
end)

test("asm -o writes the bytes, and leaves the file alone after an error", function()
  local folder <close> = process.folder()
  test.equal(test.wavesh({ "asm", "-t", "gfx1100", "-o", folder / "out" }, LOOP).out, "")
  test.equal(test.wavesh({ "asm", "-t", "gfx1100", "-o", folder / "out" }, "bad").status, 1)
  test.equal(process.read(folder / "out"), LOOP_BYTES)
end)

test("asm --permissive encodes with a warning", function()
  local result = test.wavesh({ "asm", "-t", "gfx900", "--permissive" }, "s_mov_b64 s[1:2], 0")
  test.equal({ result.status, llvm.encodings(result.out)[1].bytes }, { 0, llvm.from_hex "800181be" })
  test.contains(result.err, "warning: ")
end)

test("asm -o warns that a file named like an object is none", function()
  local folder <close> = process.folder()
  test.contains(test.wavesh({ "asm", "-t", "gfx1100", "-o", folder / "a.o" }, LOOP).err, "not a code object")
end)

test("asm and dis give dwords in JSON, as the prompt does", function()
  local function json(subcommand, input)
    return require("dkjson").decode(test.wavesh({ subcommand, "-t", "gfx1100", "--json" }, input).out)
  end
  test.equal(json("asm", LOOP .. ".byte 7").hex, "060002f2 bfa2fffe 07")
  test.equal(json("dis", LOOP_BYTES).listings[1].instructions, {
    { address = 0, text = "v_add_f32_e32 v0, 1.0, v1", hex = "060002f2" },
    { address = 4, text = "s_cbranch_scc1 65534", hex = "bfa2fffe", branch_target = "0x0" },
  })
end)

test("dis names UTF-16", function()
  test.contains(test.wavesh({ "dis", "-t", "gfx1100" }, "\xff\xfe" .. ("bf800000"):gsub(".", "%0\0")).err, "UTF-16")
end)

test("asm and dis need a target", function()
  test.equal(test.wavesh({ "asm" }, "s_nop 0").status, 2)
  test.equal(test.wavesh({ "dis" }, "bf800000").status, 2)
end)

test("dis reads hex text and raw bytes alike, and its own output", function()
  local expected = test.wavesh({ "dis", "-t", "gfx1100" }, "060002f2 bfa2fffe").out
  test.equal(expected:gsub(" +", " "), "\tv_add_f32_e32 v0, 1.0, v1 // 000000000000: 060002F2\n"
    .. "\ts_cbranch_scc1 65534 // 000000000004: BFA2FFFE <0x0>\n")
  for _, input in ipairs { LOOP_BYTES, expected } do
    test.equal(test.wavesh({ "dis", "-t", "gfx1100" }, input).out, expected)
  end
  local labelled = test.wavesh({ "dis", "-t", "gfx1100" }, test.wavesh({ "asm", "-t", "gfx1100" }, LOOP).out).out
  test.equal(labelled:gsub(" +", " "), "top:\n\tv_add_f32_e32 v0, 1.0, v1 // 000000000000: 060002F2\n"
    .. "\ts_cbranch_scc1 top // 000000000004: BFA2FFFE <top>\n")
end)

test("dis does not take hex text with a stray control character for machine code", function()
  local result = test.wavesh({ "dis", "-t", "gfx1100" }, "\27[1mbf800000 bf800000 bf800000\27[0m\n")
  test.equal({ result.status, result.out }, { 1, "" })
  test.contains(result.err, "is not hex")
end)

test("dis prints what does not decode as data, and goes on", function()
  local result = test.wavesh({ "dis", "-t", "gfx1100" }, "ffffffff bfb00000 01 02")
  test.equal((result.out:gsub(" *//[^\n]*", "")), "\t.long 0xffffffff\n\ts_endpgm\n\t.byte 0x01, 0x02\n")
  test.contains(result.err, "2 words did not decode")
end)

test("dis offers the other byte order where only that decodes", function()
  test.contains(test.wavesh({ "dis", "-t", "gfx1100" }, "feffa2bf ffffa0bf").err, "--swap")
  test.contains(test.wavesh({ "dis", "-t", "gfx1100", "--swap" }, "feffa2bf").out, "s_cbranch_scc1")
end)

test("dis does not offer a byte order that gives only v_illegal with stray bits", function()
  local result = test.wavesh({ "dis", "-t", "gfx1100" }, "ff000000")
  test.contains(result.err, "did not decode")
  test.equal(result.err:find "%-%-swap", nil)
end)

test("dis names hidden bits, and --lossless keeps them", function()
  local load_with_bit_25 = "de520000 00020001"
  test.contains(test.wavesh({ "dis", "-t", "gfx1100" }, load_with_bit_25).out, "unused bit 25")
  local listing = test.wavesh({ "dis", "-t", "gfx1100", "--lossless" }, load_with_bit_25).out
  test.contains(listing, ".long 0xde520000, 0x00020001")
  test.contains(listing, "global_load_b32 v0, v1, s[2:3]")
end)

test("a lossless listing of any bytes assembles to the same bytes", function()
  math.randomseed(5)
  for _, isa in ipairs(wavesh.generations()) do
    local words = {}
    for index = 1, 4000 do
      -- Sparse low bits reach more of the opcodes that want most fields clear.
      local mask = index % 3 == 0 and -1 or math.random(0) | 0xfffc0000
      words[index] = ("<I4"):pack(math.random(0, 0xffffffff) & mask)
    end
    local bytes = table.concat(words) .. "\1"
    test.equal(llvm.to_hex(isa:assemble((isa:disassemble(bytes, { lossless = true })))), llvm.to_hex(bytes), isa.name)
  end
end)

test("a listing names every hidden bit of a legal instruction", function()
  math.randomseed(7)
  for _, name in ipairs { "gfx700", "gfx900", "gfx90a", "gfx1030", "gfx1100", "gfx1200", "gfx1250" } do
    local isa, named = wavesh.target(name), 0
    for _, mnemonic in ipairs(isa:mnemonics()) do
      local plain = isa:encode(isa:opcode(mnemonic).example).bytes
      for _ = 1, 8 do
        local place = math.random(#plain)
        local byte = math.random(4) == 1 and math.random(0xfe, 0xff) or plain:byte(place) ~ 1 << math.random(0, 7)
        local literal = ("<I8"):pack(math.random(0) >> math.random(0, 63))
        local inst = isa:decode(plain:sub(1, place - 1) .. string.char(byte) .. plain:sub(place + 1) .. literal)
        if inst and inst.legal and isa:encode(inst.text).bytes ~= inst.bytes then
          test.contains(isa:disassemble(inst.bytes), "the text does not show")
          named = named + 1
        end
      end
    end
    assert(named > 100)
  end
end)

test("a label's name stays text", function()
  local labels = { { name = "a\27[2J\nb", address = 0 } }
  local listing = wavesh.target "gfx900":disassemble("\0\0\x80\xbf", { labels = labels })
  test.contains(listing, '"a\\033[2J\\012b":')
end)

test("dis takes a code object's target, wave size and symbols", function()
  test.needs(table.unpack(llvm.TOOLS))
  local folder <close> = process.folder()
  local source = ".globl k\n.type k,@function\nk: v_cmp_eq_u32 vcc, 0, v0\nagain: s_cbranch_vccz again\ns_endpgm\n"
    .. ".rodata\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 0\n.end_amdhsa_kernel\n"
  local isa = wavesh.target("gfx1030", { wave = 64 })
  process.output(llvm.mc(isa, "-filetype=obj", "-o", folder / "k.o"), source)
  process.output { "ld.lld-22", "-shared", folder / "k.o", "-o", folder / "k.so" }
  for _, file in ipairs { "k.o", "k.so" } do
    local listing = test.wavesh({ "dis", folder / file }).out
    test.contains(listing, "gfx1030 in wave64\nk:\n\tv_cmp_eq_u32_e32 vcc, 0, v0")
    test.contains(listing, "<again>")
    test.equal(isa:assemble(listing), llvm.section(folder / file, ".text"))
  end
end)
