-- Grids whose last group is partial, and arguments as one block.
local kernels = require "kernels"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

-- Each work-item adds its own description at its place in a grid of 23 x 7 x 5.
local ITEMS = [[
#define B(name) __builtin_amdgcn_##name
kernel void k(global uint *out) {
    uint x = 10 * B(workgroup_id_x)() + B(workitem_id_x)(), y = 4 * B(workgroup_id_y)() + B(workitem_id_y)(),
         z = 3 * B(workgroup_id_z)() + B(workitem_id_z)();
    B(s_barrier)();
    out[x + 23 * (y + 7 * z)] += 1 + 10 * B(grid_size_x)() + 1000 * B(mbcnt_hi)(-1, B(mbcnt_lo)(-1, 0));
}
]]

for _, target in ipairs { "gfx803", "gfx942", "gfx1100", "gfx1250" } do
  test("each work-item of partial groups runs once, and they fill waves without gaps: " .. target, function()
    local module = wavesh.load_string(kernels.compile(target, ITEMS))
    local wanted = {}
    for index = 0, 23 * 7 * 5 - 1 do
      local x, y, z = index % 23, index // 23 % 7, index // 161
      local width, height = x < 20 and 10 or 3, y < 4 and 4 or 3
      wanted[index + 1] = 231 + 1000 * ((x % 10 + width * (y % 4 + height * (z % 3))) % module.target.wave_size)
    end
    for _, checks in ipairs { false, true } do
      local out = module:buffer(4 * #wanted)
      local result =
        module:launch("k", { grid_size = { 23, 7, 5 }, group_size = { 10, 4, 3 }, args = { out }, checks = checks })
      test.equal(kernels.words(out), wanted)
      test.equal(result.findings or {}, {})
    end
  end)
end

-- AMDGPUUsage, "Code Object V5 Metadata": the count leaves the partial group out.
test("the hidden arguments tell the full groups and the remainder", function()
  local module = wavesh.load_string(kernels.compile("gfx1100", [[kernel void k(global uint *out) {
    constant ushort *hidden = (constant ushort *)__builtin_amdgcn_implicitarg_ptr();
    out[0] = hidden[0]; out[1] = hidden[6]; out[2] = hidden[9];
  }]]))
  local out = module:buffer(12)
  module:launch("k", { grid_size = 200, group_size = 64, args = { out } })
  test.equal(kernels.words(out), { 3, 64, 8 })
end)

test("the waves that a partial group lacks have ended, also after going back", function()
  local module = kernels.assemble("gfx1100", "s_barrier")
  local session = module:debug("k", { grid_size = 100, group_size = 96 })
  session:go_to_group(1)
  test.equal(session:wave(0):get "exec_lo", 15)
  test.equal({ session:place(0).state, session:place(1).state }, { "ready", "ended" })
  session:go_to_time(0)
  test.equal(session:place(2).state, "ready")
  test.equal(session:continue().reason, "end")
end)

test("a grid that the kernel cannot take is refused", function()
  local module = wavesh.load_string(kernels.compile("gfx1100", "kernel void k() {}", "-cl-uniform-work-group-size"))
  module:launch("k", { grid_size = 128, group_size = 64 })
  test.fails("full work-groups only", module.launch, module, "k", { grid_size = 100, group_size = 64 })
  test.fails("not both", module.launch, module, "k", { grid_size = 128, groups = 2 })
end)

-- Its metadata lists one argument, but it reads the three words after that too. A hidden argument follows the first.
local STALE = [[kernel void k(global uint *out) {
    constant uint *words = (constant uint *)__builtin_amdgcn_implicitarg_ptr();
    for (int i = 0; i < 3; i++) out[i] = words[i];
}]]

test("a block of arguments is taken as it is, and the hidden ones past it are filled in", function()
  local module = wavesh.load_string(kernels.compile("gfx1100", STALE))
  local out = module:buffer(12)
  module:launch("k", { groups = { 2, 3, 4 }, kernarg = ("<I8I4"):pack(out.address, 77) })
  test.equal(kernels.words(out), { 77, 3, 4 })
  test.fails("not both", module.launch, module, "k", { kernarg = "", args = { out } })
  test.fails("string of bytes", module.launch, module, "k", { kernarg = 7 })
  test.fails("more than 1 MiB", module.launch, module, "k", { kernarg = ("x"):rep((1 << 20) + 1) })
end)

test("wavesh run and debug take a grid of work-items and a block of arguments", function()
  local folder <close> = process.folder()
  local file = process.write(folder / "k.o", kernels.compile("gfx1100", STALE))
  local block = process.write(folder / "block", ("<I8I4I4I4"):pack(0, 5, 6, 7))
  local function run(...) return test.wavesh { "run", file, "--raw-args", ... } end
  local printed = run("out=u32[3]", "u8(1)", "u16(2)", "@16", "9", "--grid-size", "40").out
  test.contains(printed, "2 groups of 32 for 40 work-items")
  test.contains(printed:gsub(" +", " "), "0: 131073 0 9")
  test.contains(run("@" .. block, "@0", "out=u32[3]", "@13", "u16(1)").out:gsub(" +", " "), "0: 5 262 7")
  test.contains(run("@-4", "1").err, "outside the block")
  local lines = ("debug %s --raw-args --grid-size 40 out=u32[3] 8 9 10\ncontinue\nbuffer out"):format(file)
  test.contains(test.wavesh({}, lines).out:gsub(" +", " "), "0: 8 9 10")
end)
