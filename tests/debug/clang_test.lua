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

-- Takes out each line of a kernel that `is_needed`, in turn. Returns how many there are, and lists those that the
-- checks do not notice in `missed`.
local function take_out_each(source, kernel, is_needed, missed)
  local first = source:find("\n" .. kernel .. ":", 1, true)
  local last, count = source:find("s_endpgm", first, true), 0
  for start, line, finish in source:gmatch("\n()\t([^\n]*)()", first) do
    if start > last then break end
    local next_line = source:match("\n[^\n]*", finish)
    if is_needed(line, next_line) then
      count = count + 1
      local without = source:sub(1, start - 1) .. source:sub(finish)
      if #findings_in(without, kernel) == 0 then missed[#missed + 1] = line .. next_line end
    end
  end
  return count
end

local WAITS = wavesh.pattern [[^s_wait(cnt|_(load|ds|km)cnt)|^s_barrier$|^s_barrier_wait]]

-- On gfx12 a fence waits for loads, though none is under way.
local function is_wait(line, next_line)
  return WAITS:find(line) and not (line:find "^s_wait_loadcnt " and next_line:find "^%s*s_barrier_signal")
end

local function is_no_op(line) return line:find "^[sv]_nop" end

for _, target in ipairs(TARGETS) do
  local optimised
  test(target .. " is silent at -O0 and -O2", function()
    optimised = compile(target, "-O2")
    for _, source in ipairs { compile(target, "-O0"), optimised } do
      for _, kernel in ipairs(KERNELS) do test.equal(findings_in(source, kernel), {}, kernel) end
    end
  end)

  test(target .. " notices each missing wait and barrier of a tiled GEMM", function()
    local missed = {}
    test.equal(take_out_each(optimised or compile(target, "-O2"), "gemm", is_wait, missed) >= 5, true, "waits")
    test.equal(missed, {})
  end)

  test(target .. " notices each missing no-op around matrix and cross-lane instructions", function()
    local missed, count = {}, 0
    for _, kernel in ipairs { "lanes", "matrix" } do
      count = count + take_out_each(optimised or compile(target, "-O2"), kernel, is_no_op, missed)
    end
    test.equal(count > 0, target ~= "gfx1030", "whether the code has no-ops") -- RDNA2 needs none
    test.equal(missed, {})
  end)
end
