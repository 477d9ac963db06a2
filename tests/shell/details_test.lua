-- The finer facts in commands' results: a float's parts, a field's settings, and where operands and values lie.
local test = require "test"
local wavesh = require "wavesh"

local function last_result(lines, target)
  local run = test.wavesh({ "-t", target or "gfx1100", "--json" }, lines)
  test.equal(run.status, 0, run.err)
  return wavesh.json.decode(run.out:match "([^\n]*)\n$")
end

local function range(low, high)
  local bits = {}
  for bit = low, high do bits[#bits + 1] = bit end
  return bits
end

test("a float's exact value has every digit that C's printf gives", function()
  local random = wavesh.random "exact"
  for _ = 1, 300 do
    local bits = random(0, 0xffffffff)
    local number = string.unpack("<f", string.pack("<I4", bits))
    local size = math.abs(number)
    if size > 2 ^ -70 and size < math.huge then
      test.equal(wavesh.float.parts("f32", bits).exact, (("%.99f"):format(number):gsub("%.?0*$", "")))
    end
  end
  test.equal(wavesh.float.parts("f64", 0x3fb999999999999a).exact,
    "0.1000000000000000055511151231257827021181583404541015625")
  test.equal(#wavesh.float.parts("f64", 1).exact, #"0." + 1074)
end)

test("the neighbours of each small float are the next values in order", function()
  for _, name in ipairs { "fp8_ocp", "bf8_ocp", "fp8_fnuz", "bf8_fnuz", "fp6", "bf6", "fp4", "e8m0" } do
    local format, sorted, seen = wavesh.number_format(name), {}, {}
    for bits = 0, (1 << format.width) - 1 do
      local number = format:to_number(bits)
      if number == number and not seen[number] then sorted[#sorted + 1], seen[number] = number, true end
    end
    table.sort(sorted)
    for bits = 0, (1 << format.width) - 1 do
      local parts, place = wavesh.float.parts(name, bits), wavesh.list.find(sorted, format:to_number(bits))
      for side, step in pairs { below = -1, above = 1 } do
        local found = parts[side] and format:to_number(tonumber(parts[side].hex))
        assert(found == (place and sorted[place + step]), ("%s %s of 0x%x"):format(name, side, bits))
      end
    end
  end
end)

test("print --parts takes each element apart, and says what it cannot", function()
  local floats = last_result("v1 = f16x2(-1.5, 2^-24)\nprint v1[3] --parts").registers[1].floats
  test.equal(wavesh.list.pluck(floats[1].fields, "binary"), { "1", "01111", "1000000000" })
  test.equal(wavesh.list.pluck(floats[1].fields, "meaning"), { "-", "2^0", "1.5" })
  test.equal({ floats[2].class, floats[2].fields[2].meaning }, { "denormal", "2^-14" })
  test.contains(test.wavesh({}, "v1 = f32(lane)\nprint v1 --parts").err, "name one: v1[0]")
  test.contains(test.wavesh({}, "print s0 u32 --parts").err, "add a float type")
end)

test("print --names lists what holds something", function()
  test.equal(last_result("s3 = 1\nv7[2] = 1\nprint --names").names, { "v7", "s3" })
end)

test("a field's name alone lists its settings, and changes nothing", function()
  local settings = last_result("v_add_f32 v0, v1, v2\nfield omod").settings
  test.equal({ #settings, settings[2].meaning, settings[3].meaning, settings[4].meaning },
    { 4, "mul:2", "mul:4", "div:2" })
  test.equal(last_result("v_add_f32 v0, v1, v2\nfield omod\nundo").undone, { "v_add_f32 v0, v1, v2" })
  test.equal(last_result("v_mov_b32 v0, 1000\nfield literal").settings, {})
end)

test("again --instead does not add to a sum twice", function()
  local result = last_result "v0 = f32(1)\nv1 = f32(2)\nv_fmac_f32 v0, v1, v1\nv1 = f32(3)\nagain --instead"
  test.equal(result.registers[1].values[1].text, "f32(10.0)")
end)

test("each operand and modifier has the bits that the manual gives it", function()
  local function bits_by_text(line)
    local found = {}
    for _, phrase in ipairs(last_result("diagram " .. line).phrases) do found[phrase.text] = phrase.bits end
    return found
  end
  test.equal(bits_by_text "v_fma_f32 v0, -|v1|, -0.5, s2 mul:2", {
    v_fma_f32 = range(16, 31),
    v0 = range(0, 7),
    v1 = range(32, 40),
    ["-0.5"] = range(41, 49),
    s2 = range(50, 58),
    ["mul:2"] = range(59, 60),
  })
  local load = bits_by_text "global_load_b32 v0, v[1:2], off offset:16"
  test.equal({ load["v[1:2]"], load.off, load["offset:16"] }, { range(32, 39), range(48, 54), range(0, 12) })
  local buffer = bits_by_text "buffer_load_b32 v0, off, s[0:3], s4"
  test.equal({ buffer.v0, buffer.off, buffer["s[0:3]"] }, { range(40, 47), range(32, 39), range(48, 52) })
  test.equal(bits_by_text "v_fmac_f32 v0, v1, v2".v0, range(17, 24))
  test.equal(bits_by_text "s_waitcnt vmcnt(0) lgkmcnt(0)"["vmcnt(0) lgkmcnt(0)"], range(0, 15))
end)

test("the phrases of every opcode make up its text", function()
  local phrases_of = require "wavesh.diagram.phrases"
  for _, name in ipairs { "gfx700", "gfx950", "gfx1250" } do
    local isa = wavesh.target(name)
    for _, mnemonic in ipairs(isa:mnemonics()) do
      local inst = assert(isa:encode(isa:opcode(mnemonic).example, { permissive = true }))
      test.equal(table.concat(wavesh.list.pluck(phrases_of(inst), "text")), inst.text)
    end
  end
end)

test("explain says which bits of which register each step takes", function()
  local explanation = last_result(
    "v_add_u16_sdwa v0, v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:BYTE_2 src1_sel:WORD_0\nexplain", "gfx942")
  local slices = {}
  for _, step in ipairs(explanation.parts[1].steps) do slices[#slices + 1] = step.slice end
  test.equal(slices, {
    { register = "v1", size = 32, low = 16, width = 8 },
    { register = "v2", size = 32, low = 0, width = 16 },
    { register = "v0", size = 32, low = 16, width = 16 },
  })
  test.equal(last_result("v_add_f64 v[2:3], 1.0, 2.0\nexplain").writes,
    { { name = "v[2:3]", type = "f64", dwords = { "v2", "v3" } } })
end)

test("break and backtrace give lines as numbers", function()
  local start = ("debug %s/examples/neighbours.s out=u32[64] --group-size 64\nbreak round\n"):format(test.source)
  test.equal(last_result(start .. "break").marked, { { point = 1, address = 0x1c, line = 11 } })
  test.equal(last_result(start .. "continue\nbacktrace").frames[1].line, 11)
end)

test("print marks the lanes that EXEC has off", function()
  local out = test.wavesh({}, "v1 = 7\nv2 = lane\nexec = 0b11\nprint v1 v2").out
  test.contains(out, "lanes 2-31, off in EXEC")
  test.contains(out, "(* is off in EXEC)")
end)
