-- The rules for waits and errata against llc. A program that has a hazard is reported as it is written, and is silent
-- once LLVM has put in its fixes. So are random programs, which look for rules that ask for more than LLVM does.
-- WAVESH_PROGRAMS is how many random programs each setting gets, and WAVESH_SEED picks them.
local machine_ir = require "machine_ir"
local test = require "test"
local wavesh = require "wavesh"

local UNKNOWN_TO_LLVM = { "expert-overwrite", "lds-order" }
local PROGRAMS = tonumber(os.getenv "WAVESH_PROGRAMS") or 25

-- Instructions in LLVM's machine IR. Each `?` is an argument.
local function form(text)
  return function(...)
    local arguments = { ... }
    return (text:gsub("%?", function() return table.remove(arguments, 1) end))
  end
end

local EXEC, FLOAT = ", implicit $exec", ", implicit $mode, implicit $exec"
local mov = form("? = V_MOV_B32_e32 ?" .. EXEC)
local mov16 = form("? = V_MOV_B16_t16_e64 0, ?, 0" .. EXEC)
local add = form("? = V_ADD_F32_e32 ?, ?" .. FLOAT)
local add64 = form("? = V_FMA_F64_e64 0, ?, 0, 0, 0, 0, 0, 0" .. FLOAT)
local rcp = form("? = V_RCP_F32_e32 ?" .. FLOAT)
local compare = form("? = V_CMP_EQ_U32_e64 0, ?" .. EXEC)
local choose = form("? = V_CNDMASK_B32_e64 0, 0, 0, ?, ?" .. EXEC)
local first_lane = form("? = V_READFIRSTLANE_B32 ?" .. EXEC)
local permlane = form("? = V_PERMLANE16_B32_e64 0, ?, 0, 0, 0, 0, ?, 0" .. EXEC)
local CMPX = "V_CMPX_EQ_U32_nosdst_e32 0, v9, implicit-def $exec" .. EXEC
local s_mov, s_mov64 = form "? = S_MOV_B32 ?", form "? = S_MOV_B64 ?"
local s_load = form "? = S_LOAD_DWORD_IMM ?, 0, 0"
local global_load = form("? = GLOBAL_LOAD_DWORD_SADDR ?, ?, 0, 0" .. EXEC)
local global_store = form("GLOBAL_STORE_DWORD_SADDR ?, ?, ?, 0, 0" .. EXEC)
local half_load = form("? = GLOBAL_LOAD_SHORT_D16_SADDR_t16 s[0:1], ?, 0, 0" .. EXEC)
local flat_load = form("? = FLAT_LOAD_DWORD ?, 0, 0, implicit $flat_scr" .. EXEC)
local buffer_load = form("? = BUFFER_LOAD_DWORD_OFFEN ?, s[0:3], s4, ?, 0, 0" .. EXEC)
local buffer_store = form("BUFFER_STORE_DWORD_OFFSET ?, s[0:3], 0, 0, 0, 0" .. EXEC)
local vbuffer_load = form("? = BUFFER_LOAD_DWORD_VBUFFER_OFFEN ?, s[0:3], s4, 0, 0, 0" .. EXEC)
local lds_load = form("? = DS_READ_B32_gfx9 ?, 0, 0" .. EXEC)
local lds_store = form("DS_WRITE_B32_gfx9 ?, ?, 0, 0" .. EXEC)
local gds_store = form("DS_WRITE_B32 ?, ?, 0, 1, implicit $m0" .. EXEC)
local export = form("EXP ?, ?, v20, v20, v20, 0, 0, 15" .. EXEC)
local parameter = form("? = LDS_PARAM_LOAD 0, 0, 15, implicit $m0" .. EXEC)
local parameter12 = form("? = DS_PARAM_LOAD 0, 0, 15, 1, implicit $m0" .. EXEC)
local interpolate = form("? = V_INTERP_P10_F32_inreg 0, ?, 0, v20, 0, v20, 0, 7, implicit $m0" .. FLOAT)
local IMAGE = "s[8:15], s[16:19], 1, "
local SAMPLED = "0, 0, 0, 0, 0, 0, 0" .. EXEC .. " :: (load (s32))"
local sample = form("? = IMAGE_SAMPLE_V1_V1_gfx11 ?, " .. IMAGE .. "0, " .. SAMPLED)
local sample12 = form("? = IMAGE_SAMPLE_V1_V1_gfx12 ?, " .. IMAGE .. "0, " .. SAMPLED)
local sample_list = form("v5 = IMAGE_SAMPLE_D_V1_V9_nsa_gfx10 v10, ?, v11, v13, v12, v15, v14, v17, v16, " .. IMAGE
  .. "2, " .. SAMPLED)
local wmma = form("? = V_WMMA_F32_16X16X32_F16_w32_twoaddr 8, v[32:39], 8, v[32:39], 8, ?, 0, 0, 0, 0" .. EXEC)
local prefetch = form("GLOBAL_PREFETCH_B8_SADDR s[0:1], ?, 0, 0" .. EXEC)
local s_prefetch = form "S_PREFETCH_DATA ?, 0, $sgpr_null, 0"
local ARRIVAL = "DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 v2, 0, 0, implicit-def $asynccnt, implicit $asynccnt" .. EXEC
local set_register = form "S_SETREG_IMM32_B32 ?, ?, implicit-def $mode, implicit $mode"
local BRANCH = "S_CBRANCH_SCC1 %bb.1, implicit $scc\n  bb.1:"

-- A processor, with llc's options and the lines that set the same mode.
local function setting(target, changes)
  local where = { target = target, name = target, is_expert = changes.expert, options = {}, prologue = {} }
  if changes.wave64 then
    where.name, where.wave_size = target .. " in wave64", 64
    table.insert(where.options, "-mattr=+wavefrontsize64")
  end
  if changes.expert then
    where.name = target .. " in expert mode"
    table.insert(where.options, "-amdgpu-expert-scheduling-mode")
    table.insert(where.prologue, set_register(2, 26 | 1 << 11))
  end
  if target == "gfx1250" then table.insert(where.prologue, set_register(1, 1 | 25 << 6)) end
  return where
end

local GFX6, GFX9 = setting("gfx600", {}), setting("gfx900", {})
local GFX1010, GFX1030 = setting("gfx1010", {}), setting("gfx1030", {})
local GFX11, GFX11_64 = setting("gfx1100", {}), setting("gfx1100", { wave64 = true })
local GFX115, GFX115_64 = setting("gfx1150", {}), setting("gfx1150", { wave64 = true })
local GFX12, GFX12_EXPERT = setting("gfx1200", {}), setting("gfx1200", { expert = true })
local GFX1250, GFX1250_EXPERT = setting("gfx1250", {}), setting("gfx1250", { expert = true })

local function times(count, line) return (line .. "\n  "):rep(count) end
local OTHER = mov("v30", 0)

-- A rule, the settings in which a program breaks it, those in which it does not, and the program.
local CASES = {
  { "wait", { GFX11, GFX115 }, {}, half_load("v1.l", "v0"), mov16("v1.h", 7) },
  { "wait", { GFX11 }, {}, sample("v1", "v0"), mov("v2", "v1") },
  { "wait", { GFX11 }, {}, sample("v1", "v0"), global_load("v1", "s[0:1]", "v0") },
  { "wait", { GFX12 }, {}, sample12("v1", "v0"), "S_WAIT_LOADCNT 0", mov("v2", "v1") },
  { "wait", { GFX1010 }, {}, global_load("v1", "s[0:1]", "v0"), sample_list "v1" },
  { "wait", { GFX11 }, {}, parameter "v1", parameter "v2", interpolate("v3", "v1") },
  { "wait", { GFX12 }, {}, parameter12 "v1", mov("v3", "v1") },
  { "wait", { GFX12 }, {}, "S_BARRIER_SIGNAL_ISFIRST_IMM -1, implicit-def $scc, implicit $scc", BRANCH },
  { "wait-states", { GFX1010 }, { GFX1030 }, sample_list "v1", buffer_load("v2", "v0", 4) },

  { "expcnt", { GFX6 }, { GFX9 }, buffer_store "v1", mov("v1", 0) },
  { "expcnt", { GFX6, GFX9, GFX1030, GFX11, GFX12 }, {}, export(0, "v1"), mov("v1", 0) },
  { "expcnt", { GFX9 }, {}, export(0, "v1"), s_mov64("$exec", 0) },
  { "expcnt", { GFX9 }, {}, export(12, "v1"), export(32, "v2"), "S_WAITCNT 53119", mov("v1", 0) },
  { "expcnt", { GFX9 }, {}, gds_store("v0", "v1"), mov("v1", 0) },

  { "xcnt", { GFX1250 }, { GFX12 }, global_load("v1", "s[0:1]", "v0"), mov("v0", 0) },
  { "xcnt", { GFX1250 }, {}, global_store("v0", "v1", "s[0:1]"), global_store("v2", "v3", "s[2:3]"), s_mov("s0", 0) },
  { "xcnt", { GFX1250 }, {}, global_store("v0", "v1", "s[0:1]"), s_mov("$exec_lo", 0) },
  { "xcnt", { GFX1250 }, {}, s_load("s4", "s[0:1]"), s_mov("s0", 0) },
  { "xcnt", {}, { GFX1250 }, global_load("v1", "s[0:1]", "v0"), s_load("s4", "s[2:3]"), mov("v0", 0) },
  { "xcnt", {}, { GFX1250 }, global_load("v1", "s[0:1]", "v0"), global_load("v0", "s[0:1]", "v2") },

  { "expert-mode", { GFX12_EXPERT, GFX1250_EXPERT }, { GFX12 }, lds_load("v1", "v0"), mov("v0", 0) },
  { "expert-mode", { GFX12_EXPERT }, { GFX12 }, global_store("v0", "v1", "s[0:1]"), lds_load("v1", "v2") },
  { "expert-mode", { GFX12_EXPERT, GFX1250_EXPERT }, { GFX12 }, mov("v0", 0), OTHER, lds_load("v1", "v0") },
  { "expert-mode", { GFX12_EXPERT }, { GFX12 }, rcp("v0", "v0"), OTHER, vbuffer_load("v1", "v0") },
  { "expert-mode", { GFX1250_EXPERT }, { GFX1250 }, wmma("v[0:7]", "v[0:7]"), lds_store("v9", "v3") },
  { "expert-mode", { GFX12_EXPERT }, {}, mov("v0", 0), times(31, "S_NOP 0"), lds_load("v1", "v0") },
  { "expert-gap", { GFX12_EXPERT }, { GFX12 }, mov("v0", 0), times(32, "S_NOP 0"), lds_load("v1", "v0") },
  { "prefetch", { GFX1250_EXPERT }, { GFX1250 }, mov("v0", 0), prefetch "v0" },
  { "prefetch", { GFX1250_EXPERT }, { GFX1250 }, prefetch "v0", mov("v0", 0) },
  { "prefetch", { GFX1250 }, { GFX12 }, s_prefetch "s[0:1]", s_mov("s0", 0) },

  { "vmem-sgpr", { GFX1010 }, { GFX1030 }, global_load("v1", "s[0:1]", "v0"), s_mov("s1", 0) },
  { "vmem-sgpr", { GFX1010 }, { GFX1030 }, lds_load("v1", "v0"), s_mov("$exec_lo", 0) },
  { "vmem-sgpr", {}, { GFX1010 }, global_load("v1", "s[0:1]", "v0"), OTHER, s_mov("s1", 0) },
  { "smem-sgpr", { GFX1010 }, { GFX1030 }, s_load("s4", "s[0:1]"), compare("s0", "v0") },
  { "smem-sgpr", {}, { GFX1010 }, s_load("s4", "s[0:1]"), s_mov("s5", 0), compare("s0", "v0") },
  { "cmpx-exec", { GFX1010 }, { GFX1030 }, s_mov("s0", "$exec_lo"), OTHER, CMPX },
  { "cmpx-exec", {}, { GFX1010 }, s_mov("s0", "$exec_lo"), compare("s1", "v0"), CMPX },
  { "lds-branch-vmem", { GFX1010 }, { GFX1030 }, lds_load("v1", "v0"), BRANCH, global_load("v2", "s[0:1]", "v0") },
  { "lds-branch-vmem", { GFX1010 }, {}, global_load("v2", "s[0:1]", "v0"), "S_WAITCNT 0", BRANCH,
    lds_load("v1", "v0") },
  { "lds-branch-vmem", { GFX1010 }, {}, flat_load("v2", "v[0:1]"), BRANCH, lds_load("v1", "v0") },
  { "denorm-mode", { GFX1010, GFX1030 }, { GFX11 }, "GLOBAL_ATOMIC_FMAX v[0:1], v2, 0, 0" .. EXEC, "S_NOP 1",
    "S_DENORM_MODE 0, implicit-def $mode, implicit $mode" },
  { "cmpx-permlane", { GFX1010, GFX11, GFX12, GFX1250 }, { GFX1030 }, CMPX, "S_NOP 0", permlane("v1", "v1", "v1") },
  { "cmpx-permlane", { GFX1010 }, {}, CMPX, "V_NOP_e32 implicit $exec", permlane("v1", "v1", "v1") },

  { "trans-use", { GFX11, GFX11_64 }, { GFX115, GFX12 }, rcp("v1", "v0"), times(5, OTHER), mov("v2", "v1") },
  { "trans-use", {}, { GFX11 }, rcp("v1", "v0"), times(6, OTHER), mov("v2", "v1") },
  { "trans-use", { GFX11 }, {}, rcp("v1", "v0"), rcp("v3", "v0"), mov("v2", "v1") },
  { "trans-use", {}, { GFX11 }, rcp("v1", "v0"), times(2, rcp("v3", "v0")), mov("v2", "v1") },
  { "mask-write", { GFX11_64, GFX115_64 }, {}, choose("v1", "v0", "s[2:3]"), s_mov("s3", 0), s_mov("s4", "s3") },
  { "mask-write", { GFX11_64 }, {}, choose("v1", "v0", "s[2:3]"), compare("s[2:3]", "v0"), mov("v1", "s2") },
  { "mask-write", { GFX11_64 }, {}, choose("v1", "v0", "$vcc"), compare("$vcc", "v0"), choose("v1", "v0", "$vcc") },
  { "mask-write", {}, { GFX11 }, choose("v1", "v0", "s2"), s_mov("s2", 0), s_mov("s4", "s2") },
  { "partial-forwarding", { GFX11_64, GFX115_64 }, {}, mov("v0", 0), OTHER, s_mov64("$exec", -1), OTHER, mov("v1", 0),
    times(4, OTHER), add("v2", "v0", "v1") },
  { "partial-forwarding", {}, { GFX11_64 }, mov("v0", 0), s_mov64("$exec", -1), mov("v1", 0), times(5, OTHER),
    add("v2", "v0", "v1") },
  { "partial-forwarding", {}, { GFX11_64 }, mov("v0", 0), s_mov64("$exec", -1), times(3, OTHER), mov("v1", 0),
    add("v2", "v0", "v1") },
  { "parameter-load", { GFX11 }, {}, mov("v2", "v1"), OTHER, parameter "v1" },
  { "parameter-load", { GFX11 }, {}, lds_store("v0", "v1"), parameter "v1" },
  { "parameter-load", { GFX12 }, {}, lds_store("v0", "v1"), parameter12 "v1" },

  { "sgpr-wait", { GFX12 }, { GFX11, GFX1250 }, mov("v0", "s1"), s_mov("s0", 0), s_mov("s2", "s0") },
  { "sgpr-wait", { GFX12 }, {}, mov("v0", "s0"), compare("s0", "v0"), mov("v0", "s0") },
  { "sgpr-wait", { GFX12 }, {}, choose("v1", "v0", "$vcc_lo"), compare("$vcc_lo", "v0"),
    choose("v1", "v0", "$vcc_lo") },
  { "sgpr-wait", {}, { GFX12 }, mov("v0", "s2"), s_mov("s0", 0), s_mov("s2", "s0") },
  { "sgpr-wait", {}, { GFX12 }, mov("v0", "s0"), s_mov("s0", 0), s_load("s4", "s[2:3]"), s_mov("s5", "s0") },

  { "status-read", { GFX1250 }, {}, OTHER, "s0 = S_GETREG_B32 2, implicit $mode" },
  { "async-arrival", { GFX1250 }, {}, lds_store("v0", "v1"), ARRIVAL },
  { "scratch-base", { GFX1250 }, {}, s_mov("s102", 0), times(9, s_mov("s0", 0)),
    s_mov("s1", "$src_flat_scratch_base_lo") },
  { "scratch-base", {}, { GFX1250 }, s_mov("s102", 0), times(10, s_mov("s0", 0)),
    s_mov("s1", "$src_flat_scratch_base_lo") },
}

local function compile(where, programs, start)
  local whole = {}
  for index, lines in ipairs(programs) do
    whole[index] = { table.concat(where.prologue, "\n  "), table.unpack(lines) }
  end
  return machine_ir.compile(where.target, whole, { start, table.unpack(where.options) })
end

local function as_written(where, programs) return compile(where, programs, "-start-after=branch-relaxation") end
local function mended(where, programs) return compile(where, programs, "-start-before=si-insert-waitcnts") end

local function findings_in(where, lines)
  local source = table.concat(lines, "\n") .. "\ns_endpgm"
  local texts = {}
  local module <close> = wavesh.load_string(source, { target = where.target, wave = where.wave_size })
  local findings = module:check({ disable = UNKNOWN_TO_LLVM }).findings
  for index, finding in ipairs(findings) do
    texts[index] = ("line %d: %s: %s [%s]"):format(finding.second.line, finding.message, finding.fix, finding.rule)
  end
  return findings, ("%s\n%s\n%s"):format(where.name, source, table.concat(texts, "\n"))
end

local WAIT = wavesh.pattern [[s_wait(cnt|_alu|_xcnt)]]
local function has_wait(lines) return WAIT:find(table.concat(lines, "\n")) end

local function check_cases(where)
  local programs, cases = {}, {}
  for _, case in ipairs(CASES) do
    if wavesh.list.find(case[2], where) or wavesh.list.find(case[3], where) then
      cases[#cases + 1], programs[#programs + 1] = case, { table.unpack(case, 4) }
    end
  end
  local written, fixed = as_written(where, programs), mended(where, programs)
  for index, case in ipairs(cases) do
    local findings, shown = findings_in(where, written[index])
    if wavesh.list.find(case[2], where) then
      test.equal(wavesh.list.pluck(findings, "rule"), { case[1] }, shown)
    else
      test.equal(#findings, 0, shown)
      assert(not has_wait(fixed[index]), "LLVM waits in " .. table.concat(fixed[index], "\n"))
    end
    findings, shown = findings_in(where, fixed[index])
    test.equal(#findings, 0, shown)
  end
end

-- Random programs, on so few registers that most instructions depend on each other.

local function pick(list) return list[math.random(#list)] end
local function v() return "v" .. math.random(0, 3) end
local function s() return "s" .. math.random(0, 5) end
local function pair(file) return pick { file .. "[0:1]", file .. "[2:3]" } end

local function random_access(where, only_lds)
  local in_lds = pick { lds_load(v(), v()), lds_store(v(), v()) }
  local in_buffer = where.target:find "^gfx12" and vbuffer_load(v(), v()) or buffer_load(v(), v(), 0)
  local load = pick { global_load(v(), pair "s", v()), in_buffer }
  -- LLVM 22 lets a wait for any counter stand for vm_vsrc, which its pull request 178711 corrects.
  if where.is_expert then return only_lds and in_lds or load end
  -- It also forgets that a sample may pass a flat load.
  local other = where.target:find "^gfx11" and sample(v(), v()) or flat_load(v(), pair "v")
  return pick { in_lds, in_lds, load, load, global_store(v(), v(), pair "s"), other }
end

local function random_instruction(where, shape)
  if math.random(4) == 1 then return random_access(where, shape.only_lds) end
  local is_wide = where.wave_size == 64 or where == GFX9
  local mask = is_wide and pick { pair "s", "$vcc" } or pick { s(), "$vcc_lo" }
  local move_mask = is_wide and s_mov64 or s_mov
  local exec = is_wide and "$exec" or "$exec_lo"
  local lane = v()
  local choices = {
    mov(v(), pick { v(), s() }), add(v(), v(), v()), add(v(), s(), v()), add64(pair "v", pair "v"), rcp(v(), v()),
    OTHER, compare(mask, v()), choose(v(), v(), mask), first_lane(s(), v()),
    s_mov(s(), s()), move_mask(mask, pick { 0, exec }), move_mask(exec, mask), s_load(s(), pair "s"), "S_NOP 0",
  }
  local function allow(...) for _, line in ipairs { ... } do choices[#choices + 1] = line end end
  if where ~= GFX9 then allow(CMPX, permlane(lane, v(), lane)) end
  if where.target ~= "gfx1250" then allow(export(pick { 0, 12 }, v())) end
  if where.target:find "^gfx11" then
    local half = v() .. pick { ".l", ".h" }
    allow(half_load(half, v()), mov16(half, v() .. ".l"))
  end
  -- LLVM searches each block once, and so may miss the shortest path to a parameter's load.
  if shape.blocks == 1 and where.target:find "^gfx11" then allow(parameter(v()), interpolate(v(), v())) end
  if shape.blocks == 1 and where.target == "gfx1200" then allow(parameter12(v()), interpolate(v(), v())) end
  if where == GFX12 then allow(sample12(v(), v())) end
  return pick(choices)
end

-- Each block may go on to any other, so there are loops too.
local function random_program(where)
  local lines, blocks = {}, math.random(4)
  local shape = { blocks = blocks, only_lds = math.random(2) == 1 }
  for block = 1, blocks do
    lines[#lines + 1] = ("bb.%d:"):format(block)
    for _ = 1, math.random(2, 10) do lines[#lines + 1] = random_instruction(where, shape) end
    lines[#lines + 1] = ("S_CBRANCH_SCC1 %%bb.%d, implicit $scc"):format(math.random(blocks + 1))
  end
  lines[#lines + 1] = ("bb.%d:"):format(blocks + 1)
  return lines
end

local function check_random(where)
  math.randomseed(tonumber(os.getenv "WAVESH_SEED") or 1)
  local programs, faulty = {}, 0
  for index = 1, PROGRAMS do programs[index] = random_program(where) end
  for _, lines in ipairs(mended(where, programs)) do
    local findings, shown = findings_in(where, lines)
    test.equal(#findings, 0, shown)
  end
  for _, lines in ipairs(as_written(where, programs)) do faulty = faulty + math.min(#findings_in(where, lines), 1) end
  assert(faulty > PROGRAMS / 2, "too few of the programs have a hazard")
end

for _, where in ipairs { GFX6, GFX9, GFX1010, GFX1030, GFX11, GFX11_64, GFX115, GFX115_64, GFX12, GFX12_EXPERT, GFX1250,
  GFX1250_EXPERT } do
  test(where.name .. " reports each hazard until LLVM has mended it", function() check_cases(where) end)
  if where ~= GFX6 then
    test(where.name .. " is silent on random programs that LLVM has mended", function() check_random(where) end)
  end
end

test("LLVM frees a wave's VGPRs early just where that is no fault", function()
  local many = mov("v200", 0)
  local to_scratch = "SCRATCH_STORE_DWORD v200, v0, 0, 0, implicit $flat_scr" .. EXEC
  local fixed = mended(GFX11, { { many, global_store("v0", "v200", "s[0:1]") }, { many, to_scratch } })
  local message = fixed[1][#fixed[1]]
  test.contains(message, "MSG_DEALLOC_VGPRS")
  test.equal(#findings_in(GFX11, fixed[1]), 0)
  test.contains(fixed[2][#fixed[2]], "scratch_store")
  table.insert(fixed[2], message)
  test.equal(wavesh.list.pluck(findings_in(GFX11, fixed[2]), "rule"), { "dealloc-scratch" })
end)
