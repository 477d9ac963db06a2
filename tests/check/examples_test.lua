-- The examples of docs/checks.md, on all paths and in a run; and where advice ends and a fault begins.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

-- The graphics instructions do not run, and a run has the addresses that lds-order guesses at.
local ONLY_ON_PATHS = { ["expcnt"] = true, ["parameter-load"] = true, ["lds-order"] = true }

local function rules_on_paths(isa, source)
  local module <close> = wavesh.load_string(source .. "\ns_endpgm", { target = isa })
  return wavesh.list.pluck(module:check().findings, "rule")
end

local function rules_in_run(isa, source)
  local wave = isa:wave()
  local monitor = wave:monitor { checks = true, disable = { "unwritten" } }
  wave:set("s[0:1]", wave:buffer(4096).address)
  wave:set("s[2:3]", source:find "buffer_" and 0 or wave:get "s[0:1]")
  wave:run(isa:assemble(source))
  return wavesh.list.pluck(monitor:findings(), "rule")
end

local shown = {}
for block in process.read(test.source .. "/docs/checks.md"):gmatch "```asm\n(.-)```" do
  for heading, rule, source in (block .. "\n"):gmatch "; ([^\n]+), (%S+)\n(.-)\n\n" do
    shown[rule] = true
    test(("%s on %s, at %s"):format(rule, heading, source:match "([^\n]-)%s+; the fix"), function()
      local isa = wavesh.target(heading:match "%S+", { wave = tonumber(heading:match "wave(%d+)") })
      local faulty = source:gsub("[^\n]*; the fix", "")
      test.equal(rules_on_paths(isa, source), {})
      test.equal(rules_on_paths(isa, faulty), { rule })
      if ONLY_ON_PATHS[rule] then return end
      test.equal(rules_in_run(isa, source), {})
      test.equal(rules_in_run(isa, faulty), { rule })
    end)
  end
end

test("each rule about a pair of instructions has an example", function()
  local without = {}
  for _, rule in ipairs(wavesh.check_rules()) do without[#without + 1] = not shown[rule.name] and rule.name or nil end
  test.equal(without, { "lds-race", "barrier-wait", "unwritten", "allocation", "lds-range", "erratum" })
end)

local WORDS = {
  MFMA = "v_mfma_f32_16x16x16_f16 v[0:3], v[8:9], v[8:9], 0",
  NEXT = "v_mfma_f32_16x16x16_f16 v[4:7], v[8:9], v[8:9], 0",
  USE = "v_mov_b32 v10, v0",
  COPY = "global_load_lds_dword v0, s[0:1]",
  EXPERT = "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2",
  WMMA = "v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[24:31]",
}

-- A name, a target, the lines with bars between them, and the rules that they break.
for _, case in ipairs {
  { "a packed f32 instruction waits for the matrix core", "gfx950", "MFMA | v_pk_add_f32 v[4:5], 0, 0 | USE",
    "matrix-gap" },
  { "a plain one does not", "gfx950", "MFMA | v_add_f32 v4, 0, 0 | USE", "wait-states" },
  { "a stall on one path is not enough", "gfx942", "MFMA | s_cbranch_scc1 on | NEXT | on: USE", "wait-states" },
  { "a stall excuses no store", "gfx942", "MFMA | NEXT | global_store_dwordx4 v9, v[0:3], s[0:1]", "wait-states" },
  { "nor a use of the last result", "gfx942", "MFMA | NEXT | v_add_f32 v10, v0, v4", "wait-states" },
  { "nor anything on gfx90a", "gfx90a", "v_mfma_f32_4x4x4f16 v[0:3], v[8:9], v[8:9], 0 |"
    .. "v_mfma_f32_4x4x4f16 v[4:7], v[8:9], v[8:9], 0 | USE", "wait-states" },
  { "one no-op before DPP", "gfx942", "v_mov_b32 v1, 0 | s_nop 0 | v_mov_b32 v2, v1 row_shr:1", "wait-states" },
  { "one vector instruction on gfx900", "gfx900", "v_mov_b32 v1, 0 | USE | v_mov_b32 v2, v1 row_shr:1", "wait-states" },
  { "a WMMA's C is overwritten", "gfx1250", "WMMA | v_mov_b32 v30, 0", "wait-states" },
  { "a transcendental reads a WMMA's result", "gfx1250", "WMMA | v_exp_f32 v40, v3", "wait-states" },
  { "v_readfirstlane is not v_readlane", "gfx942", "v_readfirstlane_b32 s4, v0 | v_mov_b32 v1, s4", "wait-states" },
  { "a store's second register", "gfx950", "buffer_store_dwordx4 v[8:11], v0, s[0:3], s4 offen | v_mov_b32 v9, 0",
    "wait-states" },
  { "a prefetch hides no fault", "gfx1250", "EXPERT | global_load_b32 v2, v1, s[0:1] | global_prefetch_b8 v0, s[0:1] |"
    .. "v_mov_b32 v0, 0 | v_mov_b32 v1, 0", "prefetch", "expert-mode" },
  { "a wait for xcnt covers a vector load's sources", "gfx1250",
    "EXPERT | global_load_b32 v1, v0, s[0:1] | s_wait_xcnt 0 | v_mov_b32 v0, 0" },
  { "but not those of LDS", "gfx1250", "EXPERT | ds_load_b32 v1, v0 | s_wait_xcnt 0 | v_mov_b32 v0, 0", "expert-mode" },
  { "a move to itself overwrites nothing", "gfx1200", "EXPERT | ds_load_b32 v1, v0 | v_mov_b32 v0, v0" },
  { "LDS is read before the first copy lands", "gfx942", "COPY | ds_read_b32 v1, v0", "wait" },
  { "after a barrier, another wave may have filled it", "gfx942", "s_barrier | COPY | ds_read_b32 v1, v0" },
  { "a branch by 0x3f", "gfx1010", "s_cbranch_scc1 63 | .rept 63 | s_nop 0 | .endr", "erratum" },
  { "s_inst_prefetch", "gfx1010", "s_inst_prefetch 1", "erratum" },
  { "which gfx1030 can run", "gfx1030", "s_inst_prefetch 1" },
  { "a wide multiply-add in place", "gfx1100", "v_mad_u64_u32 v[0:1], null, v1, v2, 0", "erratum" },
  { "whose addend may be its result", "gfx1100", "v_mad_u64_u32 v[0:1], null, v2, v2, v[0:1]" },
} do
  test(case[1], function()
    local source = case[3]:gsub("%f[%w_]%u+%f[^%w_]", WORDS):gsub("|", "\n")
    test.equal(rules_on_paths(wavesh.target(case[2]), source), { table.unpack(case, 4) })
  end)
end
