-- What is added to the numbers of vector registers: the indexing mode of gfx9, and gfx1250's VGPR MSBs.
local llvm = require "llvm"
local memory = require "memory"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"
local case = memory.case

local CDNA = "gfx908 gfx90a gfx942 gfx950"
case(CDNA, "s_set_gpr_idx_on 3, gpr_idx(SRC0)|v_accvgpr_read_b32 v1, a2", { a2 = 2, a5 = 5 }, { v1 = 5 })
case(CDNA, "s_set_gpr_idx_on 3, gpr_idx(DST)|v_accvgpr_write_b32 a2, v1", { v1 = 7 }, { a2 = 0, a5 = 7 })
case("gfx942", "s_set_gpr_idx_on 3, gpr_idx(SRC0)|v_accvgpr_mov_b32 a0, a2", { a5 = 5 }, { a0 = 5 })
case("gfx942", "s_set_gpr_idx_on 3, gpr_idx(SRC0,DST)|ds_read_b32 a0, v0", {}, { ["a0[0]"] = memory.at(0), a3 = 0 })
case("gfx942", "s_set_gpr_idx_on 3, gpr_idx(SRC0)|v_accvgpr_read_b32 v1, a254", {}, "past the end of its file")

-- On gfx1250, s_setreg takes the MSBs from bits 19:12 of its value, whichever field of MODE it names.
local ROUNDING = "s_set_vgpr_msb 0x40|s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 0, 4), 3|v_mov_b32 v1, 5"
case("gfx1250", ROUNDING, {}, { v1 = 5, v257 = 0 })
case("gfx1251", ROUNDING, {}, { v1 = 0, v257 = 5 })
case("gfx1250", "s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), s2|v_mov_b32 v1, 5", { s2 = 0x2001 }, { v513 = 5 })
case("gfx1250", "s_set_vgpr_msb 0x40|s_round_mode 3|v_mov_b32 v1, 5", {}, { v257 = 5 })

local function sorted_numbers(text, pattern)
  local numbers = {}
  for number in text:gmatch(pattern) do wavesh.list.add_once(numbers, tonumber(number)) end
  table.sort(numbers)
  return numbers
end

local function first_vgprs(wave, inst)
  local footprint, names = wave:footprint(inst), {}
  for _, use in ipairs(wavesh.list.join(footprint.reads, footprint.writes)) do names[#names + 1] = use.name end
  return sorted_numbers(table.concat(names, " "), "%f[%w]v%[?(%d+)")
end

local MEMORY_PREFIXES = { ds = true, cluster = true, flat = true, global = true, scratch = true, buffer = true }

test("each operand of a memory instruction takes the MSBs that llvm-objdump shows", function()
  test.needs("llvm-mc-22", "llvm-objdump-22")
  local isa = wavesh.target "gfx1250"
  local wave, lines = isa:wave(), {}
  wave:set("m0", -1)
  for _, mnemonic in ipairs(isa:mnemonics()) do
    local info = MEMORY_PREFIXES[mnemonic:match "^%l+"] and isa:opcode(mnemonic)
    if info and wave:basis(info.example) ~= "none" then
      local inst = isa:encode(info.example)
      lines[#lines + 1] = info.example
      for _, more in ipairs { { offen = 1 }, { th = 1, vdst = 40 } } do
        local is_changed, changed = pcall(inst.with, inst, more)
        if is_changed and changed.legal then lines[#lines + 1] = changed.text end
      end
    end
  end
  local folder <close> = process.folder()
  for _, setting in ipairs { "s_set_vgpr_msb 0x39", "s_set_vgpr_msb 0xe4" } do
    process.output(llvm.mc(isa, "-filetype=obj", "-o", folder / "a.o"), setting .. "\n" .. table.concat(lines, "\n"))
    local listing = process.output { "llvm-objdump-22", "-d", folder / "a.o" }
    local index = 0
    wave:exec(setting)
    for text in listing:match "s_set_vgpr_msb[^\n]*(.*)":gmatch "\t([^\n]-)%s*// %x" do
      index = index + 1
      local high = text:gsub("v[%d:%[%]]+ /%*(.-)%*/", "%1")
      test.equal(first_vgprs(wave, lines[index]), sorted_numbers(high, "%f[%w]v%[?(%d+)"), text)
    end
    test.equal(index, #lines)
  end
  assert(#lines > 400)
end)
