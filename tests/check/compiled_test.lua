-- The check of all paths on clang's output. It is silent there; with waits and no-ops deleted, it reports what a run of
-- the same code reports; and the waits that it calls needless can all go.
-- WAVESH_KERNELS is how many random kernels each target gets (none unless set), and WAVESH_COPIES how many damaged
-- copies each kernel has.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"
local random_kernel = dofile(test.source .. "/tests/kernel/random/kernel.lua")

local TARGETS = { "gfx803", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1200", "gfx1250" }
local KERNELS, COPIES = tonumber(os.getenv "WAVESH_KERNELS") or 0, tonumber(os.getenv "WAVESH_COPIES") or 3
local DELAY = wavesh.pattern [[^\s*(s_wait|[sv]_nop)]]

-- These need values, which only a run has.
local NEEDS_VALUES = { "lds-race", "barrier-wait", "unwritten", "lds-range" }

local function compile(target, level, flags, source)
  test.needs "clang-22"
  -- LLVM 22's functions for gfx8 fault without the last two options: see docs/kernels.md.
  local mending = target == "gfx803" and "-mcode-object-version=4 -mllvm -amdgpu-attributor-enable=0" or ""
  local command = "clang-22 --target=amdgcn-amd-amdhsa -mcpu=%s -nogpulib -w -S -o - %s %s %s -"
  return process.output(command:format(target, level, flags, mending), source)
end

local function describe(finding)
  return ("%s: %s, from `%s` to `%s`"):format(finding.rule, finding.message, finding.first.text, finding.second.text)
end

local function without(lines, is_deleted)
  local kept = {}
  for number, line in ipairs(lines) do kept[number] = is_deleted(line, number) and "" or line end
  return wavesh.load_string(table.concat(kept, "\n"))
end

-- After a finding the checks go on as if it had been mended. All paths have more findings than one, so one of the run's
-- may be mended before it is reached: by a finding about the same first instruction, or at the same second.
local function assert_covered(found, result)
  for _, finding in ipairs(result.findings) do
    local is_related = finding.first.address == found.first.address or finding.second.address == found.second.address
    if is_related and finding.kind == found.kind then return end
  end
  error("only the run finds " .. describe(found))
end

-- `run` gives the findings of a module's kernels. Returns how many there were in the damaged copies.
local function examine(assembly, seed, run)
  local lines, result = wavesh.text.lines(assembly), wavesh.load_string(assembly):check()
  test.equal(result.findings[1] and describe(result.findings[1]), nil)

  local is_needless = {}
  for _, report in ipairs(result.functions) do
    for _, wait in ipairs(report.needless_waits) do is_needless[wait.line] = true end
  end
  local lean = without(lines, function(_, number) return is_needless[number] end)
  local after = lean:check().findings[1] or run(lean, {})[1]
  test.equal(after and describe(after), nil, "without the needless waits")

  local random, count = wavesh.random(seed), 0
  for copy = 1, COPIES do
    local one_in = ({ 2, 8, 32 })[copy % 3 + 1]
    local damaged = without(lines, function(line) return DELAY:find(line) and random(one_in) == 1 end)
    result = damaged:check()
    for _, found in ipairs(run(damaged, NEEDS_VALUES)) do
      assert_covered(found, result)
      count = count + 1
    end
  end
  return count
end

local function run_fixed(module, disable)
  local findings = {}
  for _, kernel in ipairs(module.kernels) do
    local args = { module:buffer(("\x01\x3c\x80\x3f"):rep(1 << 14)), module:buffer(1 << 16) }
    wavesh.list.extend(findings, module:launch(kernel.name, { args = args, checks = true, disable = disable }).findings)
  end
  return findings
end

for index, target in ipairs(TARGETS) do
  for _, level in ipairs { "-O0", "-O2" } do
    test(("%s at %s"):format(target, level), function()
      local source = process.read(test.source .. "/tests/debug/kernels/kernels.cl")
      local assembly = compile(target, level, "-x cl -cl-no-stdinc", source)
      assert(examine(assembly, target .. level, run_fixed) > 0, "the runs found nothing")
      local assorted = process.read(test.source .. "/tests/bench/assorted.cl")
      test.equal(wavesh.load_string(compile(target, level, "-x cl", assorted)):check().findings, {})
    end)
    for seed = index * 1000 + 1, index * 1000 + KERNELS do
      test(("%s at %s, random kernel %d"):format(target, level, seed), function()
        local kernel = random_kernel(seed)
        local headers = process.quote(test.source .. "/tests/kernel/random")
        local flags = ("-x c -DWAVE=%d -I%s"):format(wavesh.target(target).wave_size, headers)
        examine(compile(target, level, flags, kernel.source), seed, function(module, disable)
          local input = kernel.input
          local args = { module:buffer(input), module:buffer(1 << 20), input:sub(1, 4), input:sub(9, 16) }
          local options = { groups = { 1, 2 }, group_size = { 16, 8 }, args = args, checks = true, disable = disable }
          return module:launch("fuzz", options).findings
        end)
      end)
    end
  end
end
