-- Whole files against LLVM: the output of clang -S, and kernel descriptors.
local llvm = require "llvm"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

-- Calls, a table, a global, LDS, scratch, branches, and a register count that waits for the end of the file.
local PROGRAM = [[
__constant int table[4] = {3, 1, 4, 1};
__global int counter;
__attribute__((noinline)) int spill(int x) {
  volatile int cells[8];
  for (int i = 0; i < x; i++) cells[i & 7] = i;
  return cells[x & 7] + table[x & 3];
}
__kernel void first(__global int *out) { out[0] = spill(out[1]) + counter++; }
__kernel void second(__global float *out, int n) {
  __local float tile[64];
  int lane = __builtin_amdgcn_workitem_id_x();
  tile[lane] = out[lane];
  __builtin_amdgcn_s_barrier();
  for (int i = 0; i < n; i++) out[i] += tile[(lane + i) & 63] / out[i];
}
int recursive(int x) { return x < 2 ? x : recursive(x - 1) * recursive(x - 2); }
__kernel void third(__global int *out) { out[0] = recursive(out[1]); }
]]

local function symbol_bytes(module, name)
  local symbol = module:symbol(name)
  return module:snippet():wave():read(symbol.address, symbol.size)
end

-- All but the entry, whose offset depends on where a linker puts the sections.
local function descriptor_of(module, kernel)
  local bytes = symbol_bytes(module, kernel .. ".kd")
  local entry = module:symbol(kernel .. ".kd").address + ("<i8"):unpack(bytes, 17)
  test.equal(entry, module:symbol(kernel).address, "entry of " .. kernel)
  return llvm.to_hex(bytes:sub(1, 16) .. bytes:sub(25))
end

-- llvm-mc leaves zeros for the linker where wavesh has an address.
local function without_relocations(code, object)
  local records = process.output { "llvm-objdump-22", "-r", object }:match "%[%.text%]:(.-\n)\n" or ""
  for offset, kind in records:gmatch "\n(%x+) R_AMDGPU_(%S+)" do
    local first, size = tonumber(offset, 16), kind:find "64$" and 8 or 4
    code = code:sub(1, first) .. ("\0"):rep(size) .. code:sub(first + size + 1)
  end
  return code
end

for _, case in ipairs {
  { "gfx700", 64, "-O2" },
  { "gfx803", 64, "-O0" },
  { "gfx90a", 64, "-O2", "-g" },
  { "gfx950", 64, "-O2" },
  { "gfx1030", 32, "-O2" },
  { "gfx1100", 64, "-O2", "-mwavefrontsize64" },
  { "gfx1200", 32, "-O1", "-g" },
  { "gfx1250", 32, "-O2" },
} do
  test("clang -S for " .. table.concat(case, " "), function()
    test.needs("clang-22", "llvm-objdump-22", table.unpack(llvm.TOOLS))
    local folder <close> = process.folder()
    local isa = wavesh.target(case[1], { wave = case[2] })
    local source = process.output({
      "clang-22", "-target", "amdgcn-amd-amdhsa", "-mcpu=" .. case[1], "-nogpulib", "-x", "cl", "-cl-std=CL2.0", "-w",
      "-S", "-o", "-", "-", table.unpack(case, 3),
    }, PROGRAM)
    local command = llvm.mc(isa, "-filetype=obj", "-o", folder / "k.o")
    command[4] = "-mattr=+wavefrontsize" .. case[2] .. (source:find "v%d+%.[lh]" and ",+real-true16" or "")
    process.output(command, source)

    local code, findings, target = wavesh.assemble(source, {})
    test.equal({ #findings, target }, { 0, isa }, tostring(findings[1]))
    local expected = llvm.section(folder / "k.o", ".text")
    test.equal(llvm.to_hex(without_relocations(code:sub(1, #expected), folder / "k.o")), llvm.to_hex(expected))
    local ours, theirs = wavesh.load_string(source), wavesh.load(folder / "k.o")
    for _, kernel in ipairs { "first", "second", "third" } do
      test.equal(descriptor_of(ours, kernel), descriptor_of(theirs, kernel), kernel)
    end
    test.equal(symbol_bytes(ours, "table"), ("<i4i4i4i4"):pack(3, 1, 4, 1))
  end)
end

-- The highest value to try for a setting whose name matches; the others are flags.
local HIGHEST = {
  ["^float_"] = 3, workitem_id = 2, fixed_size = 1000, preload_ = 2, inst_pref_size = 63, barrier_count = 7,
}
local LEFT_ALONE = "next_free_vgpr next_free_sgpr accum_offset user_sgpr_count wavefront_size32 reserve_xnack_mask "
  .. "shared_vgpr_count kernarg_size"

local function random_value(name)
  for pattern, highest in pairs(HIGHEST) do
    if name:find(pattern) then return math.random(0, highest) end
  end
  return math.random(0, 1)
end

local function kernel_source(isa, name, settings)
  local vgprs = math.random(4, 256)
  local lines = { name .. ": s_endpgm", ".rodata", ".p2align 6", ".amdhsa_kernel " .. name }
  table.insert(lines, (".amdhsa_next_free_vgpr %d\n.amdhsa_next_free_sgpr %d"):format(vgprs, math.random(0, 90)))
  if isa:has "accum_offset" then table.insert(lines, ".amdhsa_accum_offset " .. 4 * math.random(1, vgprs // 4)) end
  for _, setting in ipairs(settings) do
    if math.random(3) == 1 then table.insert(lines, (".amdhsa_%s %d"):format(setting, random_value(setting))) end
  end
  return ".text\n.p2align 8\n" .. table.concat(lines, "\n") .. "\n.end_amdhsa_kernel\n"
end

for name in ("gfx600 gfx700 gfx802 gfx810 gfx906 gfx90a gfx942 gfx1010 gfx1100 gfx1200 gfx1250"):gmatch "%S+" do
  test("random descriptors on " .. name, function()
    test.needs(table.unpack(llvm.TOOLS))
    math.randomseed(3)
    local isa, settings, sources = wavesh.target(name), {}, {}
    -- llvm-mc prints every setting that the target has.
    for setting in process.output(llvm.mc(isa), kernel_source(isa, "k", {})):gmatch "\t\t%.amdhsa_(%S+)" do
      if not LEFT_ALONE:find(setting, 1, true) then settings[#settings + 1] = setting end
    end
    for index = 1, 30 do sources[index] = kernel_source(isa, "k" .. index, settings) end
    local source = table.concat(sources)
    local theirs = wavesh.load_string(process.output(llvm.mc(isa, "-filetype=obj"), source))
    local ours = wavesh.load_string(source, { target = isa })
    for index = 1, #sources do
      test.equal(descriptor_of(ours, "k" .. index), descriptor_of(theirs, "k" .. index), sources[index])
    end
  end)
end

local OLD_KERNEL = [[
k:
.amd_kernel_code_t
  enable_sgpr_kernarg_segment_ptr = 1
  compute_pgm_rsrc2_user_sgpr = 2
  granulated_workitem_vgpr_count = 1 + 2
  float_mode = 192
  kernarg_segment_byte_size = 8
  workgroup_group_segment_byte_size = 512
.end_amd_kernel_code_t
s_endpgm
]]

-- From gfx10 llvm-mc 22 fills COMPUTE_PGM_RSRC2 with ones, by extending the sign of the register before it.
test("an .amd_kernel_code_t header has llvm-mc's bytes", function()
  test.needs(table.unpack(llvm.TOOLS))
  local folder <close> = process.folder()
  for _, name in ipairs { "gfx803", "gfx90a" } do
    local object = folder / "k.o"
    process.output({ "llvm-mc-22", "-triple=amdgcn", "-mcpu=" .. name, "-filetype=obj", "-o", object }, OLD_KERNEL)
    test.equal(llvm.to_hex(wavesh.target(name):assemble(OLD_KERNEL)), llvm.to_hex(llvm.section(object, ".text")), name)
  end
end)

test("an .amd_kernel_code_t header makes a kernel", function()
  local module = wavesh.load_string(OLD_KERNEL, { target = "gfx803" })
  local kernel = module.kernels[1]
  test.equal({ kernel.name, kernel.entry - module.base, kernel.lds_size, kernel.kernarg_size }, { "k", 256, 512, 8 })
end)
