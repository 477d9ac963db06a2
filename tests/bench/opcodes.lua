-- The costliest vector ALU opcodes of each generation, against v_fma_f32 there. Every opcode is timed in each mode, on
-- ordinary numbers and on random bits. Arguments are how many to list, and then the targets.
local alu = require "alu"
local wavesh = require "wavesh"

local SHOWN = math.tointeger(tonumber(arg[1])) or 3
local UNROLL, TURNS, COUNTER = 8, 12, "s40"
local MANY = 8 -- an opcode that converts this many elements or more is timed for each

local MODES = {
  { name = "default", flipped = 0 },
  { name = "round up", flipped = 0x5 },
  { name = "round down", flipped = 0xa },
  { name = "toward zero", flipped = 0xf },
  { name = "flush", flipped = 0xf0 },
  { name = "FP16_OVFL", flipped = 1 << 23 },
  { name = "clamp", flipped = 0, modifier = " clamp" },
}

-- An ordinary word is a normal number as an f32, as two f16 or bf16 values, and as the top of an f64.
local INPUTS = {
  ordinary = function() return 0x3c003c00 + (math.random(0) & 0x03ff03ff) end,
  random = function() return math.random(0) & 0xffffffff end,
}

local function registers_of(isa, word)
  local registers, count = { vcc_lo = 0x55555555 }, isa:wave().lanes
  for register = 0, 47 do
    local lanes = {}
    for lane = 1, count do lanes[lane] = word() end
    registers["v" .. register] = lanes
  end
  for register = 0, 7 do registers["s" .. register] = 16 end -- which a permute takes for a group's size
  return registers
end

-- Each opcode has a wave of its own, so that no other has overwritten its inputs.
local function wave_with(isa, registers)
  local wave = isa:wave()
  for name, value in pairs(registers) do wave:set(name, value) end
  return wave
end

local function loop_of(isa, inst)
  local code = inst.bytes:rep(UNROLL) .. isa:encode(("s_sub_u32 %s, %s, 1"):format(COUNTER, COUNTER)).bytes
  return code .. isa:encode(("s_cbranch_scc0 %d"):format(-#code // 4 - 1)).bytes
end

local function seconds(wave, code, rounds)
  wave:set(COUNTER, rounds - 1)
  local start = os.clock()
  wave:run(code)
  return os.clock() - start
end

-- A run of one round measures what it takes to start.
local function nanoseconds(trial, rounds, attempts)
  local wave, short, long = trial.wave, math.huge, math.huge
  local mode, exec = wave:get "mode", wave:get "exec"
  wave:set("mode", mode ~ trial.mode.flipped)
  for _ = 1, attempts do
    short = math.min(short, seconds(wave, trial.code, 1))
    long = math.min(long, seconds(wave, trial.code, 1 + rounds))
  end
  wave:set("mode", mode)
  wave:set("exec", exec)
  return (long - short) * 1e9 / rounds / UNROLL / trial.elements
end

local function elements_of(opcode)
  local count = tonumber(opcode.mnemonic:match "pk(%d+)") or 1
  return count >= MANY and count or 1
end

-- The trial in the opcode's worst mode, or nothing if it does not run.
local function worst_trial(isa, opcode, wave, inputs)
  local worst
  for _, mode in ipairs(MODES) do
    local inst = isa:encode(opcode.example .. (mode.modifier or ""))
    local trial = inst and { code = loop_of(isa, inst), wave = wave, mode = mode, elements = elements_of(opcode) }
    if trial and pcall(seconds, wave, trial.code, 1) then
      trial.mnemonic, trial.inputs, trial.ns = opcode.mnemonic, inputs, nanoseconds(trial, 16, 2)
      if not worst or trial.ns > worst.ns then worst = trial end
    end
  end
  return worst
end

local function keep_costliest(trials, count)
  table.sort(trials, function(x, y) return x.ns > y.ns end)
  return table.move(trials, 1, math.min(count, #trials), 1, {})
end

-- A brief look at every opcode finds the candidates. Those are then timed in turns, so that a busy moment spoils none.
local function costliest(isa, fma)
  local trials, opcodes = {}, alu.opcodes(isa, "vector")
  for _, inputs in ipairs { "ordinary", "random" } do
    local registers = registers_of(isa, INPUTS[inputs])
    for _, opcode in ipairs(opcodes) do
      trials[#trials + 1] = worst_trial(isa, opcode, wave_with(isa, registers), inputs)
    end
  end
  trials = keep_costliest(trials, SHOWN + 30)
  for _, trial in ipairs(trials) do trial.ns = math.huge end
  for _ = 1, TURNS do
    fma.ns = math.min(fma.ns, nanoseconds(fma, 4000, 5))
    for _, trial in ipairs(trials) do trial.ns = math.min(trial.ns, nanoseconds(trial, 100, 3)) end
  end
  return keep_costliest(trials, SHOWN)
end

local names, targets = { table.unpack(arg, 2) }, {}
if #names == 0 then
  for index, isa in ipairs(wavesh.generations()) do names[index] = isa.name end
end
for _, name in ipairs(names) do
  for _, lanes in ipairs { 32, 64 } do
    local has_size, isa = pcall(wavesh.target, name, { wave = lanes })
    if has_size then targets[#targets + 1] = isa end
  end
end

math.randomseed(1)
local rows = {}
for _, isa in ipairs(targets) do
  local fma = { code = loop_of(isa, isa:encode "v_fma_f32 v0, v1, v2, v3"), mode = MODES[1], elements = 1 }
  fma.wave, fma.ns = wave_with(isa, registers_of(isa, INPUTS.ordinary)), math.huge
  for _, trial in ipairs(costliest(isa, fma)) do
    rows[#rows + 1] = {
      target = isa.name,
      lanes = fma.wave.lanes,
      inputs = trial.inputs,
      opcode = trial.mnemonic .. (trial.elements > 1 and ", each" or ""),
      mode = trial.mode.name,
      ns = ("%.0f"):format(trial.ns),
      FMA = ("%.1f"):format(fma.ns),
      ratio = ("%.0f"):format(trial.ns / fma.ns),
    }
  end
end
local engines = wavesh.engines()
print(("The costliest vector ALU opcodes, engine %s"):format(engines[#engines]))
local function number(key) return { key = key, align = "right" } end
local columns = { "target", number "lanes", "inputs", "opcode", "mode", number "ns", number "FMA", number "ratio" }
wavesh.tabular.write(columns, rows)
