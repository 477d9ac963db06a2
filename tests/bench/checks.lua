-- What the checks and history cost on a tiled f32 GEMM from clang, on one core.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local SIZE, TILE, ROUNDS, GOAL = 128, 16, 15, 10
local SETTINGS = {
  { name = "off", threads = 1 },
  { name = "history", history = true },
  { name = "checks", checks = true },
  { name = "checks and history", checks = true, history = true, goal = GOAL },
  { name = "those and statistics", checks = true, history = true, statistics = true },
}

local function time_per_step(module, setting)
  local options = { groups = { SIZE // TILE, SIZE // TILE },
    args = { module:buffer(4 * SIZE * SIZE), module:buffer(4 * SIZE * SIZE) } }
  options.args[1]:write(string.pack("<f", 1.5):rep(SIZE * SIZE))
  for _, key in ipairs { "threads", "checks", "history", "statistics" } do options[key] = setting[key] end
  local started = os.clock()
  local steps = module:launch("gemm", options).steps
  local elapsed = os.clock() - started
  assert(options.args[2]:bytes(0, 4) == string.pack("<f", 1.5 * 1.5 * SIZE))
  return elapsed / steps
end

local rows = {}
for _, target in ipairs { "gfx942", "gfx1100" } do
  local module = wavesh.load_string(process.output { "clang-22", "--target=amdgcn-amd-amdhsa", "-mcpu=" .. target,
    "-nogpulib",
    "-O2", "-c", "-o", "-", "-w", "-cl-no-stdinc", "-DSIZE=" .. SIZE, test.source
      .. "/tests/debug/kernels/kernels.cl" })
  -- The settings take turns, so that a busy moment does not fall on one of them alone.
  local best = {}
  for _ = 1, ROUNDS do
    for index, setting in ipairs(SETTINGS) do
      best[index] = math.min(best[index] or math.huge, time_per_step(module, setting))
    end
  end
  for index, setting in ipairs(SETTINGS) do
    local time, baseline = best[index], best[1]
    rows[#rows + 1] = { target, setting.name, ("%.1f"):format(time * 1e9), ("%.1fx"):format(time / baseline),
      setting.goal and ("at most %dx"):format(setting.goal) }
  end
end
wavesh.tabular.write({ { key = 1, title = "target" }, { key = 2, title = "with" },
  { key = 3, title = "ns/instruction", align = "right" }, { key = 4, title = "ratio", align = "right" },
  { key = 5, title = "goal" } }, rows)
