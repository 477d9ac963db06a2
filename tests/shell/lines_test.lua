-- What each kind of line does, through a pipe.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local PACKED = "v_pk_add_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1]"
local INPUTS = "v1 = f16x2(1.0, 2.0)\nv2 = f16x2(3.0, 4.0)\n"

local function succeeds(lines, ...)
  local run = test.wavesh({ ... }, lines)
  test.equal(run.status, 0, run.err)
  return run.out, run.err
end

local function fails(lines, ...)
  local run = test.wavesh({ ... }, lines)
  test.equal(run.status, 1, run.out)
  return run.err, run.out
end

test("an instruction shows its format, words, fields and result", function()
  local out = succeeds(INPUTS .. PACKED)
  for _, part in ipairs { "VOP3P  cc0f4800 10020501", "11001100", "op_sel_hi[2]", "100000010" } do
    test.contains(out, part)
  end
  test.contains(out, "v0 = 0x45004500  f16x2(5.0, 5.0)  all 32 lanes")
end)

test("every opcode's diagram shows each bit once, within 80 columns", function()
  for _, name in ipairs { "gfx600", "gfx950", "gfx1030", "gfx1250" } do
    local isa = wavesh.target(name)
    for _, mnemonic in ipairs(isa:mnemonics()) do
      local inst = assert(isa:encode(isa:opcode(mnemonic).example))
      for word, row in ipairs(wavesh.diagram.rows(inst)) do
        local digits = {}
        for index, cell in ipairs(row) do digits[index] = cell.bits end
        test.equal(table.concat(digits), wavesh.value.binary(("<I4"):unpack(inst.bytes, 4 * word - 3), 32), inst.text)
      end
      for line in wavesh.diagram.text(inst):gmatch "[^\n]+" do assert(utf8.len(line) <= 80, inst.text) end
    end
  end
end)

for code, reading in pairs {
  ["[0x00,0x48,0x0f,0xcc,0x01,0x05,0x02,0x10]"] = "bytes in memory order",
  ["00480fcc01050210"] = "bytes in memory order",
  ["00 48 0f cc 01 05 02 10"] = "bytes in memory order",
  ["CC0F4800 10020501"] = "dwords",
  ["0xcc0f4800, 0x10020501"] = "dwords",
  ["\t" .. PACKED .. "  // 000000001A00: CC0F4800 10020501"] = "dwords",
} do
  test("pasted code runs: " .. code, function()
    local out = succeeds(INPUTS .. code .. "\nexpect v0 = 0x45004500")
    test.contains(out, PACKED)
    test.contains(out, "read as " .. reading)
  end)
end

test("the other reading is offered where only it decodes", function()
  test.contains(fails "00480fcc 01050210 ffffffff" .. fails("ff0080bf", "-t", "gfx900"), "it is s_nop")
end)

for line, shown in pairs {
  ["v1 = f16x2(1, 2)"] = "0x40003c00",
  ["v1.h = bf16(-0.5)\nprint v1 hex"] = "0xbf000000",
  ["v2 = f32(lane / 2)\nprint v2[3]"] = "0x3fc00000  f32(1.5)",
  ["s[2:3] = f64(0.1)"] = "0x3fb999999999999a",
  ["exec = 0xf"] = "lanes 0-3",
  ["exec = lane % 2 == 1"] = "0xaaaaaaaa",
  ["v1 = lane // 16"] = "lanes 16-31",
  ["s0 = -2\nprint s0 signed unsigned"] = "u32(4294967294)",
  ["s0 = 5\nprint s0 bits"] = "00000101",
  ["s0 = 0x3f80\nprint s0 bf16 f16"] = "f16(1.875)",
  ["s0 = 0x4c\nprint s0 fp8 bf8"] = "bf8(16.0)",
  ["target gfx942\ns0 = 0x4c\nprint s0 fp8"] = "fp8(3.0)",
  ["s0 = 0x40003c00\nprint s0 packed"] = "f16x2(1.0, 2.0)",
  ["mode round32=zero denorm32=flush"] = "0x000003c3",
  ["target RDNA2 64"] = "gfx1030 (RDNA2), wave64",
  ["= 6 * 7"] = "42",
  ["s[0:1] = 18446744073709551614"] = "0xfffffffffffffffe",
  ["vcc = 0x80000001\ntarget gfx900 --keep\nprint vcc"] = "0x8000000180000001",
  ["lua x = 3\nv0 = x + 1"] = "0x00000004",
} do
  test(line:gsub("\n", "; "), function() test.contains(succeeds(line), shown) end)
end

for line, cause in pairs {
  ["v_add_f33 v0, v1, v2"] = "v_add_f32",
  ["v_mac_legacy_f32 v0, v1, v2"] = "gfx1010",
  ["v_add_f32 v0, v1"] = "src1 of v_add_f32 is missing",
  ["v1 = f16x2(1, 2"] = "expected",
  ["v1 = 1 << 32"] = "does not fit",
  ["v1 = f64(1)"] = "v[0:1]",
  ["v1 = lane < 5 and 1 or nothing.at_all"] = "'nothing' is not defined",
  ["exec = lane != 1"] = "~=",
  ["v1[32] = 0"] = "no lane 32",
  ["prnt v1"] = "did you mean print",
  ["print v1 f33"] = "did you mean f32",
  ["target gfx1199"] = "gfx1199",
} do
  test(line .. " gets a caret and a cause, and changes nothing", function()
    local err, out = fails("v1 = 7\n" .. line .. "\nexpect v1 = 7\nexpect v0 = 0\n= 'still here'")
    test.contains(err, cause)
    test.equal(select(2, err:gsub("error:", "")), 1, err)
    if not line:find "^target" then test.contains(err, "^") end
    test.contains(out, "still here")
  end)
end

test("an illegal line warns and runs", function()
  local _, err = succeeds("s1 = f32(2)\ns2 = f32(3)\nv_mul_f32_e64 v0, s1, s2\nexpect v0 = f32(6)", "-t", "gfx900")
  test.contains(err, "warning:")
end)

test("what is not emulated, or approximate, says so", function()
  test.contains(fails "exp mrt0 v0, v1, v2, v3", "not emulated")
  test.contains(select(2, succeeds "target gfx1030\nv_sin_f32 v0, v1"), "approximate")
end)

test("random gives floats between float bounds, and the integers that saved scripts rely on", function()
  for _, bounds in ipairs { { -0.5, 0.5 }, { -1.0, 1.0 }, { 0, 255.0 }, { -1e308, 1e308 } } do
    local random, least, most = require("wavesh").random(1), bounds[1], bounds[2]
    local quarters = { 0, 0, 0, 0 }
    for _ = 1, 400 do
      local number = random(least, most)
      assert(number >= least and number <= most and (number % 1 ~= 0 or most > 1e300), number)
      local quarter = math.floor((number / 2 - least / 2) / (most / 2 - least / 2) * 4) + 1
      quarters[quarter] = quarters[quarter] + 1
    end
    assert(math.min(table.unpack(quarters)) > 60)
  end
  succeeds "v1 = random(0, 255)\nexpect table.concat({ v1[0], v1[1], v1[2] }, ', ') == '88, 110, 132'"
  test.contains(fails "v1 = f32(random(0, inf))", "no number")
end)

test("undo and reset", function()
  succeeds "v0 = 1\nv_add_nc_u32 v0, 2, v0\ntarget gfx900\nundo\nexpect v0 = 3\nundo\nexpect v0 = 1"
  succeeds "v0 = 1\nreset\nexpect v0 = 0"
  test.contains(fails "undo", "nothing to undo")
  succeeds "buffer x = u32[4]\nv0 = 1\nbuffer x\nundo\nexpect v0 = 0"
end)

test("labels and branches run as a program", function()
  local loop = "loop:\ns_add_u32 s0, s0, s1\ns_sub_u32 s1, s1, 1\ns_cmp_lg_u32 s1, 0\ns_cbranch_scc1 loop\n"
  succeeds("s1 = 4\n" .. loop .. "expect s0 = 10")
end)

test("expect fails when it should", function()
  test.contains(fails "v0 = lane\nexpect v0 = 0", "v0[1] is 0x00000001")
  test.contains(fails "expect v0 == 1", "does not hold")
  test.contains(fails "expect --fails v0 = 1", "did not fail")
end)

test("--json gives an object a line, and nothing else", function()
  local results = {}
  for line in test.wavesh({ "--json" }, INPUTS .. PACKED .. "\nbad_line").out:gmatch "[^\n]+" do
    results[#results + 1] = wavesh.json.decode(line)
  end
  test.equal({ #results, results[3].text, results[3].fields.op_sel_hi }, { 4, PACKED, 6 })
  test.equal(results[3].registers[1].values[1].hex, "0x45004500")
  test.contains(results[4].error.message, "bad_line")
end)

test("under --json every failure is an object with an error", function()
  local folder <close> = process.folder()
  local bad = process.write(folder / "bad.s", "v_nope\n")
  local unwaited = process.write(folder / "wait.s", "ds_load_b32 v1, v0\nv_mov_b32 v2, v1\n")
  for _, words in ipairs {
    { "asm", "-t", "gfx1100", "absent.s" }, { "asm", "-t", "gfx1100", bad }, { "dis", "absent.bin" },
    { "run", "-t", "gfx1100", bad }, { "run", "-t", "gfx1100", unwaited }, { "run", "--nope" }, { "learn", "99" },
    { "-t", "gfx1" }, { process.write(folder / "bad.lua", "error 'no'") },
    { "-c", "equiv v_mov_b32 v0, 1 vs v_mov_b32 v0, 2" }, { "-c", "solve v_mov_b32 v0, 1 for v0 = 77" },
  } do
    table.insert(words, words[1]:find "^%l+$" and 2 or 1, "--json")
    local run = test.wavesh(words)
    assert(run.status ~= 0, table.concat(words, " "))
    test.equal(type(wavesh.json.decode(run.out).error.message), "string", table.concat(words, " "))
  end
  test.contains(select(2, fails "print --json v0 f33"), '{"error":')
end)

test("a caret allows for wide and combining characters", function()
  local command = { "env", "LC_ALL=C.UTF-8", "sh", "-c", '"$WAVESH" 2>&1 || true' }
  local out = process.output(command, "= '\u{6f22}\u{5b57}\u{5b57}e\u{301}' .. nothing.x")
  test.contains(out, "\n    " .. (" "):rep(#"= '" + 7 + #"' .. ") .. "^")
end)

test("a line of endless brackets or quotes is refused", function()
  for _, piece in ipairs { "(", "v1[", '"a ' } do
    local err = fails("v0 = " .. piece:rep(20000) .. "\nprint " .. piece:rep(20000))
    test.equal(select(2, err:gsub("error:", "")), 2)
    assert(not err:find "wavesh:", err)
  end
end)

test("in a program, a name of a command can be a symbol", function()
  succeeds "program\nn = 3\ns_mov_b32 s0, n\nend\nexpect s0 = 3"
end)

test("a wrong command line exits with 2", function()
  local wrong = { { "--nope" }, { "-t", "gfx1" }, { "--wave", "16" }, { "-t", "gfx900", "--wave", "32" }, { "-c" } }
  for _, words in ipairs(wrong) do
    test.equal(test.wavesh(words).status, 2, table.concat(words, " "))
  end
end)

test("off a terminal there is no colour, and outside UTF-8 only ASCII", function()
  local out = process.output({ "env", "LC_ALL=C", os.getenv "WAVESH" }, INPUTS .. PACKED .. "\nexplain\nhelp")
  assert(not out:find "[^\n -~]")
  test.contains(process.output({ "env", "LC_ALL=C.UTF-8", os.getenv "WAVESH", "-c", PACKED }), "│")
end)

test("every command has help, and is in the manual", function()
  local manual = process.output("cat " .. process.quote(test.source) .. "/docs/*.md")
  for _, command in ipairs(wavesh.json.decode((succeeds "help --json")).commands) do
    test.contains(succeeds("help " .. command.name), command.summary:match "^%S+")
    assert(manual:find("`" .. command.name, 1, true), "the manual lacks " .. command.name)
  end
end)

test("diagrams export as Markdown and SVG", function()
  test.contains(succeeds("diagram --format markdown " .. PACKED), "| 14, 60:59 | op_sel_hi | 110 |")
  local svg = succeeds "diagram --format svg v_mov_b32 v0, 1.0"
  assert(svg:find "<svg " and svg:find "</svg>%s*$" and svg:find ">src0<")
end)

test("a moved value keeps its type", function()
  test.contains(succeeds "v1 = bf16x2(1, 2)\nv_mov_b32 v2, v1", "v2 = 0x40003f80  bf16x2(1.0, 2.0)")
end)

test("an expression that is nested too deeply for Lua says so", function()
  for _, depth in ipairs { 250, 5000 } do
    local line = ("v0 = %s1%s"):format(("("):rep(depth), (")"):rep(depth))
    test.contains(test.wavesh({ "-c", line }).err, "nested too deeply")
  end
end)
