-- Tiled f32 GEMMs from clang, beside a loop of v_fma_f32 on the same target. Times are CPU time for one instruction
-- of one wave, the best of several runs. Scaling is by the clock on the wall.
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

local function compile(target)
  local source = os.getenv "WAVESH_SOURCE" .. "/tests/bench/gemm.cl"
  return wavesh.load_string(process.output { "clang-22", "-O2", "-w", "-nogpulib", "--target=amdgcn-amd-amdhsa",
    "-mcpu=" .. target, "-c", source, "-o", "-" })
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

local rows = {}
for _, target in ipairs { "gfx942", "gfx1030", "gfx1100" } do
  local module, fma = compile(target), fma_loop(wavesh.target(target))
  for _, kernel in ipairs(KERNELS) do
    local plain = best_of(ATTEMPTS, os.clock, multiplier(module, kernel, SIZE, { threads = 1 }))
    local watched = best_of(2, os.clock, multiplier(module, kernel, SIZE, { checks = true, history = true }))
    rows[#rows + 1] = { target, kernel.name, ("%.1f"):format(fma), ("%.1f"):format(plain),
      ("%.1f"):format(plain / fma), ("%.0f"):format(watched), ("%.1f"):format(watched / plain) }
  end
end
print(("GEMM of %d x %d, in ns for a wave's instruction on one core"):format(SIZE, SIZE))
local titles = { "target", "kernel", "FMA loop", "GEMM", "ratio", "checked", "ratio" }
local columns = {}
for index, title in ipairs(titles) do columns[index] = { key = index, title = title } end
wavesh.tabular.write(columns, rows)

local module, cores = compile "gfx1100", tonumber(process.output "nproc")
local one = best_of(3, wall_clock, multiplier(module, KERNELS[1], 3 * SIZE, { threads = 1 }))
local all = best_of(3, wall_clock, multiplier(module, KERNELS[1], 3 * SIZE, {}))
print(("On %d cores, %d x %d runs %.2f times as fast as on one."):format(cores, 3 * SIZE, 3 * SIZE, one / all))
