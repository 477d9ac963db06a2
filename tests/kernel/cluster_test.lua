-- gfx1250's clusters of work-groups: CDNA5 2.3, 5.6.6 and 10.7.
local kernels = require "kernels"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

-- clang marks every OpenCL kernel as one that never runs in a cluster, so that mark is taken off.
local function compile(source)
  test.needs "llc-22"
  local ir = kernels.compile("gfx1250", "#define B(name) __builtin_amdgcn_##name\n" .. source, "-S -emit-llvm")
  ir = ir:gsub('"amdgpu%-cluster%-dims"="0,0,0"', "")
  return (wavesh.load_string(process.output("llc-22 -mcpu=gfx1250 -filetype=obj", ir)))
end

test("each group knows its place in the grid and in its cluster", function()
  local module = compile [[kernel void k(global uint *out) {
    out += 5 * (B(workgroup_id_x)() + 4 * (B(workgroup_id_y)() + 6 * B(workgroup_id_z)()));
    out[0] += B(cluster_id_x)() + 10 * B(cluster_id_y)() + 100 * B(cluster_id_z)();
    out[1] = B(cluster_workgroup_id_x)() + 10 * B(cluster_workgroup_id_y)() + 100 * B(cluster_workgroup_id_z)();
    out[2] = B(cluster_workgroup_max_id_x)() + 10 * B(cluster_workgroup_max_id_y)()
      + 100 * B(cluster_workgroup_max_id_z)();
    out[3] = B(cluster_workgroup_flat_id)();
    out[4] = B(cluster_workgroup_max_flat_id)();
  }]]
  local out, wanted = module:buffer(20 * 96), {}
  for index = 0, 95 do
    local x, y, z = index % 4, index // 4 % 6, index // 24
    wavesh.list.extend(wanted, { x // 2 + 10 * (y // 3) + 100 * (z // 2), x % 2 + 10 * (y % 3) + 100 * (z % 2), 121,
      x % 2 + 2 * (y % 3 + 3 * (z % 2)), 11 })
  end
  local result = module:launch("k",
    { groups = { 4, 6, 4 }, cluster_size = { 2, 3, 2 }, group_size = 1, args = { out }, checks = true })
  test.equal(kernels.words(out), wanted)
  test.equal({ result.findings, result.notes }, { {}, {} })
end)

-- Three times over, each group of a cluster of four takes the values of the next, by way of its own LDS.
local RING = [[kernel void k(global volatile uint *data) {
    local volatile uint held[96];
    uint item = B(workitem_id_x)(), group = B(workgroup_id_x)(), next = group / 4 * 4 + (group + 1) % 4;
    for (int round = 0; round < 3; round++) {
        held[item] = data[96 * next + item];
        B(fence)(__ATOMIC_SEQ_CST, "workgroup");
        B(s_cluster_barrier)();
        data[96 * group + item] = held[item ^ 32 * (item < 64)];
        B(fence)(__ATOMIC_SEQ_CST, "workgroup");
        B(s_cluster_barrier)();
    }
}]]

local function ring(module, options)
  local start, wanted = {}, {}
  for index = 0, 96 * 12 - 1 do
    local group, item = index // 96, index % 96
    start[index + 1] = index
    wanted[index + 1] = 96 * (group // 4 * 4 + (group + 3) % 4) + (item < 64 and item ~ 32 or item)
  end
  local data = module:buffer(wavesh.array.from_values("u32", start))
  options.groups, options.cluster_size, options.group_size, options.args = 12, 4, 96, { data }
  return options, data, wanted
end

test("the cluster's barrier holds its groups together, in every order and on any number of threads", function()
  local module = compile(RING)
  for _, given in ipairs { { threads = 1 }, { threads = 3 }, { order = "serial" }, { seed = 5 }, { checks = true } } do
    local options, data, wanted = ring(module, given)
    test.equal(module:launch("k", options).findings or {}, {})
    test.equal(kernels.words(data), wanted)
  end
end)

test("a session goes back and forth between the groups of a cluster", function()
  local module = compile(RING)
  local options, data, wanted = ring(module, { checks = true })
  local session = module:debug("k", options)
  local function state()
    local wave = session:wave(1)
    return { session:place(2), wave:read(0, 384, { space = "lds" }), wave:get "ttmp6", data:bytes() }
  end
  local states = {}
  for time = 1, 3000, 97 do
    session:go_to_time(time)
    states[time] = state()
  end
  for time = 2911, 1, -97 do
    session:go_to_time(time)
    test.equal(state(), states[time], time)
  end
  for _, group in ipairs { 6, 5, 7, 2 } do
    session:go_to_group(group)
    test.equal({ session:place().group, session:place().steps, session.dispatch.group[1] }, { group, 0, group })
  end
  session:step(60) -- past a barrier, at which the other groups run
  test.equal({ session:place().group, session:place().steps }, { 2, 60 })
  test.equal(session:who { address = 0, size = 4, space = "lds" }.group, 2)
  session:back(59)
  test.equal({ session:place().group, session:place().steps }, { 2, 1 })
  test.equal(session:continue().reason, "end")
  test.equal(kernels.words(data), wanted)
end)

test("what one group writes to its LDS is still unwritten in another's", function()
  local module = kernels.assemble("gfx1250", "s_load_b64 s[2:3], s[0:1], 0|s_bitcmp0_b32 ttmp6, 0|s_cbranch_scc1 meet|"
    .. "ds_store_b32 v0, v0|s_wait_dscnt 0|meet: s_barrier_signal -3|s_barrier_wait -3|ds_load_b32 v1, v0|"
    .. "s_wait_dscnt 0|s_wait_kmcnt 0|global_store_b32 v0, v1, s[2:3]", ".amdhsa_group_segment_fixed_size 4")
  local found = module:launch("k", { cluster_size = 2, group_size = 1, args = { module:buffer(4) }, checks = true })
  test.equal({ #found.findings, found.findings[1].kind, found.findings[1].group }, { 1, "unwritten", { 0, 0, 0 } })
end)

test("a group may spin on the flag of a later one in its cluster", function()
  local module = compile [[kernel void k(global volatile uint *flag) {
    while (*flag != 2 - B(workgroup_id_x)()) {}
    ++*flag;
  }]]
  local flag = module:buffer(4)
  module:launch("k", { cluster_size = 3, group_size = 1, args = { flag }, steps = 1000000 })
  test.equal(kernels.words(flag), { 3 })
end)

test("the barrier does not wait for a group that has ended, and does nothing outside a cluster", function()
  local module = kernels.assemble("gfx1250", "s_bitcmp1_b32 ttmp6, 0|s_cbranch_scc1 done|s_barrier_signal -3|"
    .. "s_barrier_wait -3|done:")
  test.equal(module:launch("k", { cluster_size = 4 }).steps, 2 * 5 + 2 * 3)
  test.equal(kernels.assemble("gfx1250", "s_barrier_wait -3"):launch("k", { groups = 2 }).steps, 4)
end)

test("signal_isfirst picks one group, the state counts groups, and the trap handler's barrier does nothing", function()
  local module = kernels.assemble("gfx1250", "s_load_b64 s[2:3], s[0:1], 0|s_get_barrier_state s4, -3|"
    .. "s_barrier_signal_isfirst -3|s_wait_kmcnt 0|s_cselect_b32 s5, 1, 0|s_barrier_wait -4|s_barrier_wait -3|"
    .. "s_and_b32 s6, ttmp6, 15|v_mov_b32 v2, s6|v_mov_b64 v[0:1], s[4:5]|"
    .. "global_store_b64 v2, v[0:1], s[2:3] scale_offset")
  local out = module:buffer(24)
  local result = module:launch("k", { cluster_size = 3, group_size = 1, args = { out } })
  test.equal(kernels.words(out), { 0x00031, 1, 0x10031, 0, 0x20031, 0 }) -- signals << 16 | members << 4 | valid
  test.equal(#result.notes, 1)
end)

test("a barrier that too few groups signal stops the run", function()
  local module = kernels.assemble("gfx1250", "s_bitcmp1_b32 ttmp6, 0|s_cbranch_scc1 wait|s_barrier_signal -3|"
    .. "wait: s_barrier_wait -3")
  for threads = 1, 2 do
    local options = { groups = 8, cluster_size = 4, threads = threads }
    test.fails("group 0,0,0 wave 0", module.launch, module, "k", options)
    test.fails("the cluster's has 2 of 4", module.launch, module, "k", options)
  end
end)

test("a cluster load is a global load, and says when its mask leaves the group out", function()
  local module = kernels.assemble("gfx1250", "s_load_b96 s[4:6], s[0:1], 0|s_wait_kmcnt 0|s_mov_b32 m0, s6|"
    .. "cluster_load_b32 v1, v0, s[4:5]|s_wait_loadcnt 0|global_atomic_add_u32 v0, v1, s[4:5] offset:4")
  for mask, notes in pairs { [0] = 0, [3] = 0, [1] = 1 } do
    local data = module:buffer(("<I4I4"):pack(21, 0))
    test.equal(#module:launch("k", { cluster_size = 2, group_size = 1, args = { data, mask } }).notes, notes)
    test.equal(kernels.words(data), { 21, 42 })
  end
end)

test("the metadata gives the size of a cluster, and sizes that cannot be are refused", function()
  test.needs "llc-22"
  local source = 'define amdgpu_kernel void @k() "amdgpu-cluster-dims"="2,3,1" { ret void }'
  local module = wavesh.load_string(process.output("llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250", source))
  test.equal(module:dispatch("k").groups, { 2, 3, 1 })
  test.fails("requires clusters of 2 x 3 x 1", module.launch, module, "k", { cluster_size = 2 })
  test.fails("does not divide into clusters", module.launch, module, "k", { groups = { 2, 4 } })
  test.fails("all have the same size", module.launch, module, "k", { grid_size = { 40, 3 } })
  module = kernels.assemble("gfx1250", "")
  test.fails("at most 16", module.launch, module, "k", { cluster_size = { 6, 3 } })
  module = kernels.assemble("gfx1200", "")
  test.fails("gfx1200 has no clusters", module.launch, module, "k", { cluster_size = 2 })
end)
