-- The checks on clang's output: silent as it is, and not once a wait, a no-op or a barrier is taken out.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local TARGETS = { "gfx803", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1200", "gfx1250" }
local KERNELS = { "gemm", "lanes", "matrix" }

local function compile(target, level)
  test.needs "clang-22"
  return process.output { "clang-22", "--target=amdgcn-amd-amdhsa", "-mcpu=" .. target, "-nogpulib", level, "-S", "-o",
    "-",
    "-w", "-cl-no-stdinc", test.source .. "/tests/debug/kernels/kernels.cl" }
end

local function findings_in(source, kernel)
  local module = wavesh.load_string(source)
  local args = { module:buffer(("\x01\x3c\x80\x3f"):rep(1 << 14)), module:buffer(1 << 16) }
  return module:launch(kernel, { args = args, checks = true }).findings
end

-- Calls `visit` with each line of a kernel that matches, and the source without it.
local function without_each(source, kernel, pattern, visit)
  local first = source:find("\n" .. kernel .. ":", 1, true)
  local last = source:find("s_endpgm", first, true)
  for start, line, finish in source:gmatch("\n()\t([^\n]*)()", first) do
    if start < last and pattern:find(line) then
      visit(line, source:sub(1, start - 1) .. source:sub(finish), source:sub(finish))
    end
  end
end

for _, target in ipairs(TARGETS) do
  local optimised
  test(target .. " is silent at -O0 and -O2", function()
    optimised = compile(target, "-O2")
    for _, source in ipairs { compile(target, "-O0"), optimised } do
      for _, kernel in ipairs(KERNELS) do test.equal(findings_in(source, kernel), {}, kernel) end
    end
  end)

  test(target .. " misses each wait and barrier of a tiled GEMM", function()
    local missed = {}
    local waits = wavesh.pattern [[^s_wait(cnt|_(load|ds|km)cnt)|^s_barrier$|^s_barrier_wait]]
    without_each(optimised or compile(target, "-O2"), "gemm", waits, function(line, source, rest)
      -- On gfx12 a fence waits for loads, though none is under way.
      local is_idle = line:find "^s_wait_loadcnt " and rest:find "^%s*s_barrier_signal"
      if not is_idle and #findings_in(source, "gemm") == 0 then missed[#missed + 1] = line .. rest:match "\n[^\n]*" end
    end)
    test.equal(missed, {})
  end)

  test(target .. " misses the no-ops around matrix and cross-lane instructions", function()
    local missed = {}
    for _, kernel in ipairs { "lanes", "matrix" } do
      without_each(optimised or compile(target, "-O2"), kernel, wavesh.pattern "^[sv]_nop", function(line, source, rest)
        if #findings_in(source, kernel) == 0 then missed[#missed + 1] = line .. rest:match "\n[^\n]*" end
      end)
    end
    test.equal(missed, {})
  end)
end
