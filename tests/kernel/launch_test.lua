-- What a kernel finds when it starts, how its waves meet, and how a run stops.
local kernels = require "kernels"
local test = require "test"
local wavesh = require "wavesh"

local IDS = [[
#define B(name) __builtin_amdgcn_##name
kernel void k(global uint *out) {
    uint item = B(workitem_id_x)() + 5 * (B(workitem_id_y)() + 3 * B(workitem_id_z)());
    uint group = B(workgroup_id_x)() + 2 * (B(workgroup_id_y)() + 3 * B(workgroup_id_z)());
    global uint *own = out + 2 * (group * 105 + item);
    own[0] += group * 105 + item;
    own[1] = B(workgroup_size_x)() + 10 * B(workgroup_size_y)() + 100 * B(workgroup_size_z)() + 1000 * B(grid_size_z)();
}
]]

for _, case in ipairs {
  { "gfx600" }, { "gfx700", "-O0 -mcode-object-version=4" }, { "gfx803" }, { "gfx908" }, { "gfx90a", "-O0" },
  { "gfx1010", "-O0" }, { "gfx1100", "-mwavefrontsize64" }, { "gfx1200" }, { "gfx1250", "-O0" },
  { "gfx942", "-mllvm -amdgpu-kernarg-preload-count=4" }, { "gfx1250", "-mllvm -amdgpu-kernarg-preload-count=4" },
} do
  test("ids and sizes in three dimensions: " .. table.concat(case, " "), function()
    local flags = (case[1] == "gfx600" and "-cl-std=CL1.2 " or "") .. (case[2] or "")
    local module = wavesh.load_string(kernels.compile(case[1], IDS, flags))
    local out, wanted = module:buffer(8 * 24 * 105), {}
    local result = module:launch("k", { groups = { 2, 3, 4 }, group_size = { 5, 3, 7 }, args = { out } })
    test.equal(result.warnings, {})
    for item = 0, 24 * 105 - 1 do wanted[2 * item + 1], wanted[2 * item + 2] = item, 28735 end
    test.equal(kernels.words(out), wanted)
  end)
end

test("the load from 0xc0 that LLVM 22 makes for gfx7 and gfx8 faults, with its remedy", function()
  local module = wavesh.load_string(kernels.compile("gfx803", IDS, "-O0"))
  test.fails("-mcode-object-version=4", module.launch, module, "k", { args = { module:buffer(8 * 24 * 105) } })
end)

test("a kernel that asks for its group's y alone gets no z with it", function()
  local source = "kernel void k(global uint *out) { __sync_fetch_and_add(out, __builtin_amdgcn_workgroup_id_y()); }"
  for _, target in ipairs { "gfx1100", "gfx1200", "gfx1250" } do
    local module = wavesh.load_string(kernels.compile(target, source))
    local out = module:buffer(4)
    module:launch("k", { groups = { 1, 3, 2 }, group_size = 1, args = { out } })
    test.equal(kernels.words(out), { 2 * (0 + 1 + 2) }, target)
  end
end)

-- From each manual's table of the SGPRs that a compute shader is given, for waves 0 and 1 of 2.
for target, wanted in pairs {
  gfx1010 = { 1 << 31 | 2, 2 }, gfx1030 = { 1 << 31 | 2, 1 << 20 | 2 }, gfx1200 = { 2, 2 },
} do
  test("the work-group's information on " .. target, function()
    local module = kernels.assemble(target, "",
      ".amdhsa_system_sgpr_workgroup_id_x 0\n.amdhsa_system_sgpr_workgroup_info 1")
    local dispatch = module:dispatch("k", { group_size = 64 })
    test.equal({ dispatch:wave(0):get "s2", dispatch:wave(1):get "s2" }, wanted)
  end)
end

-- CDNA3 and CDNA4 3.13.
for _, target in ipairs { "gfx942", "gfx950" } do
  test("the trap registers describe the dispatch on " .. target, function()
    local module = kernels.assemble(target, "", ".amdhsa_accum_offset 4\n.amdhsa_user_sgpr_dispatch_ptr 1")
    local dispatch = module:dispatch("k", { groups = { 2, 3, 4 }, group_size = 192 })
    dispatch:run { threads = 1 }
    local wave = dispatch:wave(2)
    test.equal({ wave:get "ttmp[4:5]", wave:get "ttmp[6:7]" }, { 0, wave:get "s[0:1]" })
    test.equal({ wave:get "ttmp8", wave:get "ttmp9", wave:get "ttmp10", wave:get "ttmp11" }, { 1, 2, 3, 2 })
  end)
end

-- AMDGPUUsage's "Code Object V5 Metadata", and HSA's dispatch packet.
test("a launch has the dimensions that it is given, or that the kernel's required size needs", function()
  local source = [[__attribute__((reqd_work_group_size(%s))) kernel void k(global uint *out) {
    out[0] = ((constant ushort *)__builtin_amdgcn_implicitarg_ptr())[32];
    out[1] = ((constant ushort *)__builtin_amdgcn_dispatch_ptr())[1];
  }]]
  for _, case in ipairs {
    { "64,1,1", 1, groups = 4 }, { "64,1,1", 2, groups = { 4, 1 } }, { "8,8,1", 2 }, { "8,1,2", 3, groups = 2 },
  } do
    local module = wavesh.load_string(kernels.compile("gfx1100", source:format(case[1])))
    local out = module:buffer(8)
    module:launch("k", { groups = case.groups, args = { out } })
    test.equal(kernels.words(out), { case[2], case[2] }, case[1])
  end
end)

test("the packet has the exact sizes of the segments, and an SGPR the scratch's in whole dwords", function()
  local module = kernels.assemble("gfx900", "s_load_dwordx2 s[8:9], s[0:1], 24", [[
    .amdhsa_user_sgpr_dispatch_ptr 1
    .amdhsa_user_sgpr_private_segment_size 1
    .amdhsa_private_segment_fixed_size 9
    .amdhsa_group_segment_fixed_size 4]])
  local dispatch = module:dispatch("k", { lds_size = 3 })
  dispatch:run()
  test.equal({ dispatch:wave():get "s8", dispatch:wave():get "s9", dispatch:wave():get "s4" }, { 9, 7, 12 })
end)

local ARGUMENTS = [[
kernel void k(global double *out, char a, float b, ulong c, double d, int2 e, local int *f, local int *g) {
    f[3] = 7;
    g[3] = 8;
    out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e.y; out[5] = f[3] + 10 * g[3];
}
]]

test("arguments take their parameters' types, by position or by name", function()
  local module = wavesh.load_string(kernels.compile("gfx1100", ARGUMENTS, "-cl-kernel-arg-info"))
  local out, pair = module:buffer(48), ("<i4i4"):pack(1, -6)
  local function launch(args) module:launch("k", { args = args }) end
  launch { out, -3, 2, 1 << 40, g = 16, f = 16, e = pair, d = 0.1 }
  test.equal(wavesh.array.from_bytes("f64", out:bytes()):values(), { -3, 2, 1 << 40, 0.1, -6, 87 })
  test.fails("k takes 8 arguments, not 1", launch, { out })
  test.fails("no parameter named 'h'", launch, { h = 1 })
  test.fails("argument 2 of k: 300 does not fit", launch, { out, 300, 2, 0, 0, pair, 16, 16 })
  test.fails("may be meant as bits", launch, { out, 0, wavesh.value.f32(2), 0, 0, pair, 16, 16 })
  test.fails("argument 6 of k has 8 bytes, not 1", launch, { out, 0, 0, 0, 0, "x", 16, 16 })
  test.fails("bytes of LDS, but gfx1100 has 65536", launch, { out, 0, 0, 0, 0, pair, 16, 1 << 16 })
  local findings = module:launch("k", { args = { out, 0, 0, 0, 0, pair, 16, 12 }, checks = true }).findings
  test.contains(findings[1].message, "at LDS address 0x1c, past the work-group's 28 bytes")
  test.fails("at most 256 work-items", module.launch, module, "k",
    { group_size = 512, args = { out, 0, 0, 0, 0, pair, 1, 1 } })
  test.fails("did you mean groups", module.launch, module, "k", { group = 2 })
end)

test("the descriptor sets the float mode", function()
  local module = kernels.assemble("gfx900", "",
    ".amdhsa_float_round_mode_32 3\n.amdhsa_ieee_mode 0\n.amdhsa_fp16_overflow 1\n.amdhsa_exception_int_div_zero 1")
  test.equal(module:dispatch():wave():get "mode", 3 | 3 << 6 | 1 << 8 | 1 << 18 | 1 << 23)
end)

test("buffers can be shared between modules, and a freed one faults", function()
  local code = "s_load_b64 s[0:1], s[0:1], 0|v_mov_b32 v1, 9|s_waitcnt 0|global_store_b8 v0, v1, s[0:1]"
  local module, other = kernels.assemble("gfx1100", code), kernels.assemble("gfx1100", code)
  test.fails("another module", module.launch, module, "k", { args = { other:buffer(32) } })
  local out = wavesh.load_string("s_endpgm", { target = "gfx1100", memory = module }):buffer(32)
  local address = out.address
  module:launch("k", { args = { out } })
  test.equal(out:bytes(30), "\9\9")
  out:free()
  test.fails("out of bounds", module.launch, module, "k", { args = { address } })
  test.fails("read-only", module.launch, module, "k", { args = { module.base } })
  test.fails("at most 4 GiB", module.buffer, module, 5 << 30)
end)

test("dropped buffers make room for more", function()
  local module = kernels.assemble("gfx1100", "")
  collectgarbage "stop"
  for _ = 1, 20000 do module:buffer(1) end
  collectgarbage "restart"
  test.equal(#module:buffers() < 16000, true)
end)

test("a launch names each opcode that ran and is not exact, once, on any number of threads", function()
  local module = kernels.assemble("gfx1100", "s_cmp_eq_u32 s2, 77|s_cbranch_scc0 on|v_sin_f32 v1, 1.0|v_sin_f32 v1, 2.0"
    .. "|on:|s_endpgm|v_cos_f32 v1, 1.0")
  for _, options in ipairs { { threads = 1 }, { threads = 4 }, { checks = true } } do
    options.groups = 99
    test.equal(module:launch("k", options).notes, { module.target:wave():caveat "v_sin_f32 v1, 1.0" })
  end
  test.equal(module:launch("k", { groups = 77 }).notes, {})
end)

test("atomics from many threads lose nothing", function()
  local module = kernels.assemble("gfx1100", "s_load_b64 s[0:1], s[0:1], 0|v_mov_b32 v1, 0|v_mov_b32 v2, 1|s_waitcnt 0"
    .. "|global_atomic_add_u32 v1, v2, s[0:1]")
  local total = module:buffer(4)
  test.equal(module:launch("k", { groups = 2000, group_size = 100, args = { total }, threads = 4 }).steps, 2000 * 4 * 6)
  test.equal(kernels.words(total), { 200000 })
end)

test("the first group that faults is reported, with its state, on any number of threads", function()
  local module = kernels.assemble("gfx1100", "s_load_b64 s[0:1], s[0:1], 0|v_lshl_add_u32 v1, s2, 6, v0|s_waitcnt 0"
    .. "|global_store_b8 v1, v0, s[0:1]")
  for _, threads in ipairs { 1, 4 } do
    local dispatch = module:dispatch("k", { groups = 500, group_size = 64, args = { module:buffer(300 * 64 + 37) } })
    test.fails("group 300,0,0 wave 1 at k+0x14 (line 5), global_store_b8 v1, v0, s[0:1]: lane 5 stores 1 byte at 0x",
      dispatch.run, dispatch, { threads = threads })
    test.equal({ dispatch.group[1], dispatch:wave():get("v1", 5) }, { 300, 300 * 64 + 37 })
  end
end)

local LDS = ".amdhsa_group_segment_fixed_size 1024\n"
local LAST_WAVE_ONLY = "v_readfirstlane_b32 s3, v0|s_cmp_lt_u32 s3, 64|s_cbranch_scc1 others|%s|others:|"

-- One wave at a time, since then nothing but a barrier makes wave 0 wait for the last.
local function after(module, register, order)
  local dispatch = module:dispatch("k", { group_size = 96, order = order or "serial" })
  dispatch:run { steps = 1 << 20 }
  return dispatch:wave(0):get(register, 0)
end

local STORE, LOAD = "v_mov_b32 v1, 0|v_mov_b32 v2, 7|ds_store_b32 v1, v2|", "v_mov_b32 v1, 0|ds_load_b32 v3, v1|"

test("a barrier holds waves until the rest arrive or end", function()
  test.equal(after(kernels.assemble("gfx1100", LAST_WAVE_ONLY:format(STORE) .. LOAD, LDS), "v3"), 0)
  test.equal(after(kernels.assemble("gfx1100", LAST_WAVE_ONLY:format(STORE) .. "s_barrier|" .. LOAD, LDS), "v3"), 7)
  local leaves = LAST_WAVE_ONLY:format(STORE .. "s_endpgm") .. "s_barrier|s_barrier|" .. LOAD
  test.equal(after(kernels.assemble("gfx1100", leaves, LDS), "v3"), 7)
end)

test("split barriers", function()
  local code = LAST_WAVE_ONLY:format(STORE) .. "s_barrier_signal_isfirst -1|s_cselect_b32 s4, 1, 0"
    .. "|s_get_barrier_state s5, -1|s_barrier_wait -1|" .. LOAD
  local module = kernels.assemble("gfx1200", code, LDS)
  test.equal({ after(module, "v3"), after(module, "s4"), after(module, "s5") }, { 7, 1, 1 << 16 | 3 << 4 | 1 })
  test.fails("wave 0 at k+0x0 (line 2), s_barrier_wait 0xffff: the barrier cannot complete", after,
    kernels.assemble("gfx1200", "s_barrier_wait -1"), "s0")
end)

test("a named barrier waits for its members alone", function()
  local code = "v_readfirstlane_b32 s3, v0|s_cmp_eq_u32 s3, 32|s_cbranch_scc0 member|s_endpgm|member:|s_barrier_join 1|"
    .. LAST_WAVE_ONLY:format(STORE) .. "s_mov_b32 m0, %d|s_barrier_signal m0|s_barrier_wait 1|" .. LOAD
  local directives = LDS .. ".amdhsa_named_barrier_count 1"
  test.equal(after(kernels.assemble("gfx1250", code:format(2 << 16 | 1), directives), "v3"), 7)
  test.fails("cannot complete", after, kernels.assemble("gfx1250", code:format(3 << 16 | 1), directives), "v3")
end)

test("a wave that spins lets the others run, and one that never stops meets the limit", function()
  local spin = "again:|" .. LOAD .. "v_cmp_eq_u32 vcc_lo, 0, v3|s_cbranch_vccnz again"
  for _, order in ipairs { "lockstep", "serial", "random" } do
    test.equal(after(kernels.assemble("gfx1100", LAST_WAVE_ONLY:format(STORE) .. spin, LDS), "v3", order), 7)
  end
  local module = kernels.assemble("gfx1100", spin, LDS)
  test.fails("wave 0 at k+0x4 (line 4), ds_load_b32 v3, v1: stopped after the limit of 101 steps",
    module.launch, module, "k", { steps = 101 })
end)

test("a clone has LDS and scratch of its own, and shares global memory", function()
  local wave = wavesh.target("gfx1100"):wave()
  local buffer = wave:buffer "ab"
  wave:write(0, "l", { space = "lds" })
  local copy = wave:clone()
  copy:write(1, "s", { space = "scratch", lane = 3 })
  copy:write(0, "m", { space = "lds" })
  copy:write(buffer.address, "c")
  test.equal({ wave:read(0, 1, { space = "lds" }), buffer:bytes() }, { "l", "cb" })
  copy:restore(wave)
  test.equal({ copy:read(0, 1, { space = "lds" }), copy:read(1, 1, { space = "scratch", lane = 3 }) }, { "l", "\0" })
end)

test("a long run reports its progress, and a reporter that fails does not stop it", function()
  local module = wavesh.load_string("s_mov_b32 s0, 200000\nloop: s_sub_u32 s0, s0, 1\ns_cbranch_scc0 loop",
    { target = "gfx900" })
  local dispatch, latest = module:dispatch(nil, {}), 0
  dispatch:report_progress(function(_, steps)
    latest = steps
    error "no terminal"
  end)
  dispatch:run()
  test.equal({ dispatch.steps, latest > 300000 }, { 400003, true })
end)
