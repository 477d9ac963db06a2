-- Tiled f32 GEMMs from clang, beside a loop of v_fma_f32 on the same target, and what the checks add to those and to
-- other kernels. Times are CPU time for one instruction of one wave, the best of several runs. Scaling is by the clock
-- on the wall.
local process = require "process"
local wavesh = require "wavesh"

local SIZE, ATTEMPTS = 256, 5
local KERNELS = { { name = "simple", tile = 16 }, { name = "blocked", tile = 64 } }

local function best_of(attempts, clock, run)
  local best = math.huge
  for _ = 1, attempts do
    local start = clock()
    local steps = run()
    best = math.min(best, (clock() - start) * 1e9 / steps)
  end
  return best
end

local function wall_clock() return tonumber(process.output "date +%s.%N") end

local function fma_loop(isa)
  local lines = {}
  for index = 1, 128 do lines[index] = ("v_fma_f32 v#, v#, v8, v9"):gsub("#", index % 8) end
  local code = isa:assemble(("v_mov_b32 v8, 0.5\nv_mov_b32 v9, 2.0\ns_movk_i32 s0, 9999\nagain:\n%s\n"
    .. "s_sub_u32 s0, s0, 1\ns_cbranch_scc0 again"):format(table.concat(lines, "\n")))
  return best_of(ATTEMPTS, os.clock, function()
    local wave = isa:wave()
    wave:run(code)
    return wave.steps
  end)
end

local function compile(target, file)
  return wavesh.load_string(process.output { "clang-22", "-O2", "-w", "-nogpulib", "--target=amdgcn-amd-amdhsa",
    "-mcpu=" .. target, "-c", os.getenv "WAVESH_SOURCE" .. "/tests/bench/" .. file, "-o", "-" })
end

-- Returns a function that multiplies with these options, checks an element, and gives the number of instructions.
local function multiplier(module, kernel, size, options)
  local values = {}
  for index = 1, size do values[index] = index % 7 end
  local matrix = module:buffer(wavesh.array.from_values("f32", values).bytes:rep(size))
  local product, row_sum = module:buffer(#matrix), 0
  for _, value in ipairs(values) do row_sum = row_sum + value end
  options.groups, options.group_size = { size // kernel.tile, size // kernel.tile }, { 16, 16 }
  options.args = { matrix, matrix, product, size }
  return function()
    local steps = module:launch(kernel.name, options).steps
    assert(string.unpack("<f", product:bytes(#product - 4)) == row_sum * values[size], "the product is wrong")
    return steps
  end
end

local function write_table(titles, rows)
  local columns = {}
  for index, title in ipairs(titles) do columns[index] = { key = index, title = title } end
  wavesh.tabular.write(columns, rows)
end

local function ratio_cells(time, baseline) return ("%.1f"):format(time), ("%.1f"):format(time / baseline) end

-- `launcher` makes a launch from its options. The two kinds take turns, so that they meet the same load.
local function plain_and_checked(launcher)
  local plain, checked = math.huge, math.huge
  local run_plain, run_checked = launcher { threads = 1 }, launcher { threads = 1, checks = true }
  for _ = 1, ATTEMPTS do
    plain = math.min(plain, best_of(1, os.clock, run_plain))
    checked = math.min(checked, best_of(1, os.clock, run_checked))
  end
  return plain, checked
end

local gemms = {}
for _, target in ipairs { "gfx942", "gfx1030", "gfx1100" } do
  local module, fma = compile(target, "gemm.cl"), fma_loop(wavesh.target(target))
  for _, kernel in ipairs(KERNELS) do
    local function launcher(options) return multiplier(module, kernel, SIZE, options) end
    local plain, checked = plain_and_checked(launcher)
    local row = { target, kernel.name, ("%.1f"):format(fma), ratio_cells(plain, fma) }
    wavesh.list.extend(row, { ratio_cells(checked, plain) })
    wavesh.list.extend(row, { ratio_cells(best_of(2, os.clock, launcher { checks = true, history = true }), plain) })
    gemms[#gemms + 1] = row
  end
end
print(("GEMM of %d x %d, in ns for a wave's instruction on one core"):format(SIZE, SIZE))
write_table({ "target", "kernel", "FMA loop", "GEMM", "ratio", "checked", "ratio", "debugged", "ratio" }, gemms)

local numbers, random = {}, wavesh.random(1)
for index = 1, SIZE * SIZE do numbers[index] = random(0, 0xffffffff) end
local others = {}
for _, target in ipairs { "gfx942", "gfx1100" } do
  local module = compile(target, "assorted.cl")
  local args = { module:buffer(wavesh.array.from_values("u32", numbers)), module:buffer(4 * #numbers), SIZE }
  for _, name in ipairs { "scale", "transpose", "divergent", "histogram", "sort", "stack", "table", "halves" } do
    local plain, checked = plain_and_checked(function(options)
      options.groups, options.group_size, options.args = #numbers // 256, 256, args
      return function() return module:launch(name, options).steps end
    end)
    others[#others + 1] = { target, name, ("%.1f"):format(plain), ratio_cells(checked, plain) }
  end
end
print "\nOther kernels, in the same unit"
write_table({ "target", "kernel", "plain", "checked", "ratio" }, others)

local module, cores = compile("gfx1100", "gemm.cl"), tonumber(process.output "nproc")
local function large(clock, options) return best_of(3, clock, multiplier(module, KERNELS[1], 3 * SIZE, options)) end
print(("\nOn %d cores, %d x %d runs %.2f times as fast as on one.")
  :format(cores, 3 * SIZE, 3 * SIZE, large(wall_clock, { threads = 1 }) / large(wall_clock, {})))
print(("With the checks, it takes %.1f times the CPU time there.")
  :format(large(os.clock, { checks = true }) / large(os.clock, {})))
