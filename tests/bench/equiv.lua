-- An exhaustive search over 2^32 inputs, against its two instructions alone in a loop, and on all cores.
local wavesh = require "wavesh"
local process = require "process"

local isa = wavesh.target "gfx1100"
local A, B = "v_sub_f16 v0, v1, v2", "v_add_f16_e64 v0, v1, -v2"
local RUNS = (1 << 32) // isa.wave_size
local UNROLL, SAMPLE = 64, 1 << 24

local function seconds(body)
  local started = wavesh.system.now()
  body()
  return wavesh.system.now() - started
end

-- The loop's own three instructions are spread over 64 pairs. Its inputs are plain numbers.
local function instructions_alone()
  local wave = isa:wave()
  wave:set("v1", wavesh.value.f16(1.5))
  wave:set("v2", wavesh.value.f16(0.3))
  wave:set("s0", SAMPLE // UNROLL)
  local code = isa:assemble(("again:\n%s s_sub_u32 s0, s0, 1\n s_cmp_lg_u32 s0, 0\n s_cbranch_scc1 again")
    :format((A .. "\n" .. B .. "\n"):rep(UNROLL)))
  return seconds(function() wave:run(code) end) * RUNS / SAMPLE
end

local function search(jobs)
  return seconds(function()
    local verdict = isa:wave():equiv(A, B, { ignore_nan = true, jobs = jobs, samples = 1 << 32 })
    assert(verdict.equal and verdict.exhaustive and verdict.tried == 1 << 32)
  end)
end

local cores = tonumber(process.output "nproc")
local alone, single, all = instructions_alone(), search(1), search(cores)
print(("equiv: %s against %s, all 2^32 inputs"):format(A, B))
wavesh.tabular.write({ "run", { key = "seconds", align = "right" }, "ratio" }, {
  { run = "the instructions alone", seconds = ("%.2f"):format(alone) },
  { run = "search, 1 core", seconds = ("%.2f"):format(single), ratio = ("%.2fx that"):format(single / alone) },
  { run = ("search, %d cores"):format(cores), seconds = ("%.2f"):format(all),
    ratio = ("%.2fx as fast as 1"):format(single / all) },
})
