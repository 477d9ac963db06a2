-- C kernels from clang, random ones and those of programs.inc, give what their host builds give, bit for bit, and the
-- checks find nothing in them until a wait is deleted.
-- WAVESH_KERNELS is how many random ones each target gets (1 unless set), from the seed WAVESH_SEED on. With
-- WAVESH_KEEP, a folder, the files of a kernel that fails are left there.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"
local random_kernel = dofile(test.source .. "/tests/kernel/random/kernel.lua")

local TARGETS = { "gfx803", "gfx900", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1200", "gfx1250" }
local HAS_BOTH_WAVE_SIZES = { gfx1030 = true, gfx1100 = true, gfx1200 = true }
local FLAGS = "-w -fwrapv -fno-strict-aliasing -fno-math-errno -ffp-contract=off -fdenormal-fp-math=ieee -I"
  .. process.quote(test.source .. "/tests/kernel/random")

-- Without these, LLVM 22's functions for gfx7 and gfx8 fault as they load an aperture: see docs/kernels.md.
local APERTURE_REMEDY = "-mcode-object-version=4 -mllvm -amdgpu-attributor-enable=0"

local function clang(folder, wave, flags, output)
  process.output(("clang-22 %s -DWAVE=%d %s %s -o %s"):format(FLAGS, wave, folder / "kernel.c", flags, folder / output))
  return folder / output
end

local function run_on_host(folder, wave, input)
  return process.output({ clang(folder, wave, "-O0 -fexcess-precision=16 -lm", "host") }, input)
end

-- At -O0 the kernel is assembly, a relocatable object or a linked one, in turn. At -O2 it is assembly.
local function build(folder, case, level)
  local abi = "-mcode-object-version=" .. 6 - case.seed // #TARGETS % 3
  if case.target == "gfx803" then abi = APERTURE_REMEDY end
  local flags = ("--target=amdgcn-amd-amdhsa -mcpu=%s -nogpulib %s %s %s"):format(case.target, abi,
    case.wave == 64 and "-mwavefrontsize64" or "", level)
  local form = level == "-O0" and case.seed // 2 % 3 or 0
  if form == 0 then return clang(folder, case.wave, flags .. " -S", "kernel" .. level .. ".s") end
  local object = clang(folder, case.wave, flags .. " -c", "kernel" .. level .. ".o")
  if form == 1 then return object end
  process.output { "ld.lld-22", "-shared", object, "-o", object .. ".hsaco" }
  return object .. ".hsaco"
end

local function compare(kernel, got, want)
  for offset = 1, got == want and 0 or #want, 8 do
    local ours, hosts, word = string.unpack("<i8", got, offset), string.unpack("<i8", want, offset), offset // 8
    if ours ~= hosts then
      local statement = kernel.rows[word // kernel.items + 1]
      error(("item %d has 0x%x, not 0x%x, after: %s"):format(word % kernel.items, ours, hosts, statement), 0)
    end
  end
end

local function launch(module, kernel, want, checks)
  local input, output = module:buffer(kernel.input, "in"), module:buffer(#want, "out")
  local args = { input, output, kernel.input:sub(1, 4), kernel.input:sub(9, 16) }
  local result = module:launch("fuzz", { groups = { 1, 2 }, group_size = { 16, 8 }, args = args, checks = checks })
  compare(kernel, output:bytes(), want)
  return result
end

-- The kernel's first waits for a scalar load and for a vector load stand right before the first uses.
local WAITS = { [[s_waitcnt lgkmcnt\(0\)|s_wait_kmcnt 0x0]], [[s_waitcnt vmcnt\(\d+\)|s_wait_loadcnt 0x\w+]] }

local function delete_waits(source, kernel, want)
  for _, wait in ipairs(WAITS) do
    local first, last = wavesh.pattern(([[(?s)\nfuzz:.*?\K(%s)\n]]):format(wait)):find(source)
    local module = wavesh.load_string(source:sub(1, first - 1) .. source:sub(last))
    local finding = launch(module, kernel, want, true).findings[1]
    test.equal(finding and finding.kind, "wait", "without " .. source:sub(first, last - 1))
  end
end

local function check(case)
  local folder <close> = process.folder()
  local kernel = random_kernel(case.seed)
  process.write(folder / "kernel.c", kernel.source)
  local want = run_on_host(folder, case.wave, kernel.input)
  for _, level in ipairs { "-O0", "-O2" } do
    local passed, why = pcall(function()
      local path = build(folder, case, level)
      local module = wavesh.load(path)
      launch(module, kernel, want, false)
      local finding = launch(module, kernel, want, true).findings[1]
      if finding then error("a check reports: " .. wavesh.json.encode(finding), 0) end
      if level == "-O2" then delete_waits(process.read(path), kernel, want) end
    end)
    if not passed and os.getenv "WAVESH_KEEP" then
      process.output { "cp", "-rT", folder.path, ("%s/%d"):format(os.getenv "WAVESH_KEEP", case.seed) }
    end
    if not passed then error(("at %s: %s"):format(level, why), 0) end
  end
end

local first = tonumber(os.getenv "WAVESH_SEED") or 0
for seed = first, first + math.floor(#TARGETS * (tonumber(os.getenv "WAVESH_KERNELS") or 1) + 0.5) - 1 do
  local target = TARGETS[seed % #TARGETS + 1]
  local wave = HAS_BOTH_WAVE_SIZES[target] and seed % 4 == 2 and 64 or wavesh.target(target).wave_size
  test(("seed %d on %s wave%d"):format(seed, target, wave), function()
    test.needs("clang-22", "ld.lld-22")
    check { seed = seed, target = target, wave = wave }
  end)
end

local PROGRAMS = process.read(test.source .. "/tests/kernel/programs.inc")
local PROGRAM_INPUT = random_kernel(0).input
local PROGRAM_OUTPUT_SIZE = 4 * 256 * 8
local programs_want

for _, case in ipairs {
  { target = "gfx803", level = "-O2" }, { target = "gfx90a", level = "-O0" }, { target = "gfx950", level = "-O2" },
  { target = "gfx1100", level = "-O1" }, { target = "gfx1250", level = "-O2" },
} do
  test(("the programs on %s at %s"):format(case.target, case.level), function()
    test.needs "clang-22"
    local folder <close> = process.folder()
    process.write(folder / "kernel.c", PROGRAMS)
    case.seed, case.wave = 0, wavesh.target(case.target).wave_size
    programs_want = programs_want or run_on_host(folder, case.wave, PROGRAM_INPUT)
    local module, offset = wavesh.load(build(folder, case, case.level)), 0
    for name in PROGRAMS:gmatch "\nPROGRAM%(([%l_]+)%)" do
      local output = module:buffer(PROGRAM_OUTPUT_SIZE)
      local args = { module:buffer(PROGRAM_INPUT), output }
      local result = module:launch(name, { groups = { 1, 2 }, group_size = { 16, 8 }, args = args, checks = true })
      assert(output:bytes() == programs_want:sub(offset + 1, offset + #output), name .. " differs from the host")
      test.equal(result.findings, {}, name)
      offset = offset + #output
    end
    test.equal(offset, #programs_want)
  end)
end
