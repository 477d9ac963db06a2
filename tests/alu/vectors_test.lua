-- Results that others measured on GPUs or worked out, replayed by the script that comes with them.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local function read_files()
  local texts = {}
  local found = process.output { "find", test.shared "vectors/", "-name", "*.vec", "-o", "-name", "*.vec.gz" }
  for path in found:gmatch "[^\n]+" do
    texts[path:match "[^/]*$"] = process.output { "gzip", "-dcf", path }
  end
  return texts
end

local function replay(name, vectors)
  local _, count = ("\n" .. vectors):gsub("\ncase ", "")
  test.equal(test.wavesh({ test.shared "bin/check-vectors.lua" }, vectors).out, count .. " passed, 0 failed\n", name)
end

test("every vector file passes", function()
  local texts = read_files()
  assert(next(texts), "there are none")
  for name, vectors in pairs(texts) do replay(name, vectors) end
end)

test("the captured transcendentals pass with no tolerance", function()
  replay("alu-amd-trans.vec", (process.read(test.shared "vectors/alu-amd-trans.vec"):gsub(" ulp %d+ %w+", "")))
end)

test("f64 reciprocals and roots are those of gfx1201", function()
  local wave, count = wavesh.target("gfx1201"):wave(), 0
  for line in process.read(test.shared "transcendentals/f64-results.tsv"):gmatch "\n(%x[^\n]*)" do
    local words = wavesh.text.words(line)
    wave:set("v[2:3]", tonumber(words[1], 16))
    for index, name in ipairs { "rcp", "rsq", "sqrt" } do
      wave:exec(("v_%s_f64 v[0:1], v[2:3]"):format(name))
      test.equal(wave:get("v[0:1]", 0), tonumber(words[index + 1], 16), name .. " of " .. words[1])
    end
    count = count + 1
  end
  assert(count > 0, "the table is empty")
end)

-- A case is named after the opcode that it tests, or else has only that instruction.
local function subjects(isa, case)
  local name, ids, last = case:match "^%S+", {}, nil
  for line in case:gmatch "\ncode [^;]*; ([^\n]*)" do
    for half in (line .. "::"):gmatch "%s*(.-)::" do
      local mnemonic = half:match "^%S+":gsub("_dpp$", ""):gsub("_sdwa$", ""):gsub("_e32$", ""):gsub("_e64$", "")
      last = assert(isa:opcode(mnemonic)).id
      if name:find(mnemonic:gsub("^v_", "") .. "-", 1, true) then ids[#ids + 1] = last end
    end
  end
  return #ids > 0 and ids or { last }
end

-- What AMD reports of the transcendental unit, beyond the captures.
local function add_transcendentals(captured)
  local function add(target, form, names)
    for name in names:gmatch "%S+" do captured[target][form:format(name)] = true end
  end
  for _, target in ipairs { "gfx950", "gfx1100", "gfx1200" } do
    add(target, "v_%s_f32", "rcp rcp_iflag rsq sqrt exp log sin cos")
    add(target, "v_%s_f16", "rcp rsq sqrt exp log sin cos")
    if target ~= "gfx950" then add(target, "v_%s_f64", "rcp rsq sqrt") end
  end
  for _, form in ipairs { "v_s_%s_f32", "v_s_%s_f16" } do add("gfx1200", form, "rcp rsq sqrt exp log") end
end

test("an opcode is called measured exactly where a capture covers it", function()
  local captured = {}
  for _, isa in ipairs(wavesh.generations()) do captured[isa.name] = {} end
  for _, vectors in pairs(read_files()) do
    for case in vectors:gmatch "\ncase (.-)\nend" do
      local name = case:match "\ntarget (%S+)":gsub("gfx1201", "gfx1200")
      for _, id in ipairs(case:find "\nevidence hardware" and subjects(wavesh.target(name), case) or {}) do
        captured[name][id] = true
      end
    end
  end
  add_transcendentals(captured)
  for _, isa in ipairs(wavesh.generations()) do
    local wave = isa:wave()
    for _, mnemonic in ipairs(isa:mnemonics()) do
      local opcode = isa:opcode(mnemonic)
      local basis = wave:basis(assert(isa:encode(opcode.example, { permissive = true })))
      if opcode.format ~= "VOPD" and (basis == "measured" or basis == "manual") then -- a pair goes by its halves
        test.equal(basis, captured[isa.name][opcode.id] and "measured" or "manual", isa.name .. " " .. opcode.id)
      end
    end
  end
end)
