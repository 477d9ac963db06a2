-- help's terms, and what info says that operands take.
local llvm = require "llvm"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local terms = require "features.help.terms"

test("each name of a term leads to that term", function()
  local lines, want = {}, {}
  for _, term in ipairs(terms) do
    for _, name in ipairs(term.names) do lines[#lines + 1], want[#want + 1] = "help " .. name, term.names[1] end
  end
  local got = {}
  for index, line in ipairs(wavesh.text.lines(test.wavesh({ "--json" }, table.concat(lines, "\n")).out)) do
    got[index] = line:match '"topic":%s*"(.-)"' or line
  end
  test.equal(got, want)
end)

test("a term may be typed with spaces, and help lists the terms", function()
  test.contains(test.wavesh { "-c", "help constant bus" }.out, "carries SGPRs")
  test.contains(test.wavesh { "-c", "help terms" }.out, "EXEC VCC SCC")
end)

test("help knows targets, the fields of MODE, and a topic with a hyphen", function()
  test.contains(test.wavesh { "-c", "help MI300X" }.out, "gfx942 is a processor of AMD's CDNA3 family, with 64 lanes")
  test.contains(test.wavesh { "-c", "help fp16_ovfl" }.out, "usage: mode")
  test.contains(test.wavesh { "-c", "help op-sel" }.out, "op_sel picks")
end)

test("find says when a pattern looks like a shell's wildcard", function()
  test.contains(test.wavesh { "-c", "find v_cvt_*_f16" }.err, "write _.*")
  test.equal(test.wavesh { "-c", "find v_cvt_.*_f16" }.err, "")
end)

test("the examples of terms run without a warning", function()
  for _, term in ipairs(terms) do
    local lines = {}
    for line in term.text:gmatch "\n  ([^\n]+)" do lines[#lines + 1] = line end
    local run = test.wavesh({ "-t", "gfx1100" }, table.concat(lines, "\n"))
    test.equal({ run.status, run.err }, { 0, "" }, term.names[1])
  end
end)

local TEXTS = { VGPR = "v9", AGPR = "a9", SGPR = "s9", ["inline constant"] = "1", literal = "0x1234" }

-- Lines whose 32-bit operands are written in the order of their roles.
for _, case in ipairs {
  { "gfx900", "v_add_f32", "VOP2", "v_add_f32_e32 v0, v1, v2" },
  { "gfx900", "v_fma_f32", "VOP3", "v_fma_f32 v0, v1, v2, v3" },
  { "gfx1100", "v_fma_f32", "VOP3", "v_fma_f32 v0, v1, v2, v3" },
  { "gfx1100", "v_fma_f32", "VOP3+DPP8", "v_fma_f32_e64_dpp v0, v1, v2, v3", " dpp8:[0,1,2,3,4,5,6,7]" },
  { "gfx1200", "v_fma_f32", "VOP3+DPP16", "v_fma_f32_e64_dpp v0, v1, v2, v3", " row_shr:1" },
  { "gfx803", "v_add_f32", "VOP2+SDWA", "v_add_f32_sdwa v0, v1, v2", " dst_sel:DWORD" },
  { "gfx900", "v_add_f32", "VOP2+SDWA", "v_add_f32_sdwa v0, v1, v2", " dst_sel:DWORD" },
  { "gfx1100", "v_readlane_b32", "VOP3", "v_readlane_b32 s0, v1, s2" },
  { "gfx1100", "s_add_u32", "SOP2", "s_add_u32 s0, s1, s2" },
  { "gfx908", "v_accvgpr_write_b32", "VOP3P", "v_accvgpr_write_b32 a0, v1" },
} do
  local name, mnemonic, format, line, modifiers = table.unpack(case)
  test(("info's operands for %s in %s on %s are those that llvm-mc takes"):format(mnemonic, format, name), function()
    test.needs "llvm-mc-22"
    local isa, words = wavesh.target(name), wavesh.text.words((line:gsub(",", "")))
    local choices = require("wavesh.lookup.operands").choices(isa, mnemonic, format).operands
    local lines, claims = {}, {}
    for place, choice in ipairs(choices) do
      for kind, text in pairs(TEXTS) do
        local operands = wavesh.list.slice(words, 2)
        operands[place] = text
        lines[#lines + 1] = words[1] .. " " .. table.concat(operands, ", ") .. (modifiers or "")
        claims[#lines] = wavesh.list.find(choice.kinds, kind) ~= nil
      end
    end
    local errors = process.run(llvm.mc(isa), table.concat(lines, "\n")).err
    test.equal(#choices, #words - 1)
    for index, claim in ipairs(claims) do
      test.equal(claim, not errors:find("<stdin>:" .. index .. ":%d+: error"), lines[index])
    end
  end)
end

test("info gives the limit of the constant bus", function()
  test.equal(wavesh.target "gfx900":info "v_fma_f32".takes[1].scalar_sources, 1)
  test.equal(wavesh.target "gfx1100":info "v_fma_f32".takes[1].scalar_sources, 2)
  test.equal(wavesh.target "gfx1100":info "v_lshlrev_b64".takes[1].scalar_sources, 1)
  test.equal(wavesh.target "gfx1100":info "v_add_f32".takes[1].scalar_sources, nil)
end)

for _, name in ipairs { "gfx600", "gfx950", "gfx1250" } do
  test("every opcode of " .. name .. " has a legal example in each encoding, whose operands take something", function()
    local isa, choices = wavesh.target(name), require("wavesh.lookup.operands").choices
    for _, mnemonic in ipairs(isa:mnemonics()) do
      for _, format in ipairs(wavesh.text.words(isa:opcode(mnemonic).encodings)) do
        local example = assert(isa:example(mnemonic, format))
        assert(example.legal and example.format == format, example.text)
      end
      for _, operand in ipairs(choices(isa, mnemonic, isa:opcode(mnemonic).format).operands) do
        assert(#operand.kinds > 0, mnemonic)
      end
    end
  end)
end
