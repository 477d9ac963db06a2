-- wave:sweep(inst, axes): an instruction over every combination of some fields, inputs, modes, targets and
-- mnemonics, each from the same state. Rows are numbered, and any range of them can be computed alone.
local common = require "wavesh.explore.common"
local read_axis = require "wavesh.explore.axes"
local results = require "wavesh.explore.results"
local transplant = require "wavesh.explore.transplant"
local wavesh = require "wavesh"

local MAX_ROWS = 1 << 40
local BATCH = 1024 -- points for one call into the emulator

---@class wavesh.SweepOptions
---@field lane? integer whose result a row holds
---@field all_bits? boolean vary also the bits of a field that the opcode does not use
---@field seed? integer for random values
---@field warnings? boolean look for what misleads in each variant, which costs a trace of it

---@class wavesh.SweepRow
---@field values table<string, integer|string> by axis
---@field inst? wavesh.Inst absent where the combination has no encoding
---@field legal boolean
---@field results? wavesh.Result[] absent where it does not run
---@field problem? string why it is illegal, or does not run
---@field warning? string the first thing that misleads; only with the option `warnings`
---@field note? string on a result that is approximate or assumed

---@class wavesh.Sweep
---@field axes wavesh.Axis[] in the order of the rows, slowest first; registers come last
---@field count integer of rows
---@field inst wavesh.Inst
---@field lane integer
---@field notes string[] on its axes
---@field warnings? boolean as the option
---@field private wave wavesh.Wave
---@field private variant_axes wavesh.Axis[] those that change the instruction or the mode
---@field private input_axes wavesh.Axis[]
---@field private points integer rows for each variant
local Sweep = {}
Sweep.__index = Sweep

---Splits a number into one value for each axis.
---@param axes wavesh.Axis[]
---@param number integer
---@param chosen table<string, any> receives them
---@return table<string, any> chosen
local function choose(axes, number, chosen)
  for index = #axes, 1, -1 do
    local axis = axes[index]
    chosen[axis.name], number = axis.values.at(number % axis.values.count), number // axis.values.count
  end
  return chosen
end

---Another opcode on the same operands or, if it takes others, on those of its own example.
---@param inst wavesh.Inst
---@param mnemonic string
---@return wavesh.Inst
local function with_mnemonic(inst, mnemonic)
  local target = inst.target
  return inst:with_mnemonic(mnemonic) or assert(target:encode(target:opcode(mnemonic).example))
end

---@private
---@param chosen table<string, any>
---@return wavesh.Inst
function Sweep:variant_inst(chosen)
  local inst, changes = chosen.mnemonic and with_mnemonic(self.inst, chosen.mnemonic) or self.inst, {}
  if chosen.target then inst = assert(inst:retarget(chosen.target)) end
  for _, axis in ipairs(self.variant_axes) do
    if axis.kind == "field" then changes[axis.name] = chosen[axis.name] end
  end
  return next(changes) and inst:edit(changes) or inst
end

---@private
---@param wave wavesh.Wave its inputs are overwritten
---@param inst wavesh.Inst
---@param points table<string, any>[]
---@return table<integer, string> notes on the points whose results are approximate or assumed
function Sweep:caveats(wave, inst, points)
  local notes, note = {}, wave:caveat(inst)
  local varies = wavesh.list.find(wavesh.list.pluck(wave:caveats(inst), "depends_on_inputs"), true)
  for index, point in ipairs(points) do
    if varies then
      for _, axis in ipairs(self.input_axes) do wave:set(axis.name, point[axis.name]) end
      note = wave:caveat(inst)
    end
    notes[index] = note
  end
  return notes
end

---Runs a variant on some points.
---@private
---@param inst wavesh.Inst
---@param points table<string, any>[]
---@return { writes: wavesh.Use[], packed: string, notes: table<integer, string>, warning?: string }
function Sweep:run(inst, points)
  local wave <close> = transplant.for_instruction(self.wave, inst)
  for _, axis in ipairs(self.variant_axes) do
    if axis.kind == "mode" then wave:set_mode(axis.name, points[1][axis.name]) end
  end
  local words = {}
  for _, point in ipairs(points) do
    for _, axis in ipairs(self.input_axes) do
      words[#words + 1] = string.pack(axis.use.dwords == 1 and "I4" or "i8", point[axis.name])
    end
  end
  local writes = results.by_name(wave.target, wave:footprint(inst).writes)
  local packed = wave:evaluate(inst, table.concat(words), {
    inputs = wavesh.list.pluck(self.input_axes, "name"),
    outputs = wavesh.list.pluck(writes, "name"),
    lane = self.lane % wave.lanes,
  })
  local warning = self.warnings and wave:warnings(inst)[1]
  local notes = self:caveats(wave, inst, points)
  return { writes = writes, packed = packed, notes = notes, warning = warning and warning.message or nil }
end

---Rows from `first`, counted from 0, which all belong to one variant.
---@private
---@param first integer
---@param count integer
---@return wavesh.SweepRow[]
function Sweep:batch(first, count)
  local variant = choose(self.variant_axes, first // self.points, {})
  local inst, problem = common.attempt(self.variant_inst, self, variant)
  variant.target = variant.target and variant.target.name

  local points = {}
  for index = 1, count do
    points[index] = choose(self.input_axes, first % self.points + index - 1, {})
    for name, value in pairs(variant) do points[index][name] = value end
  end
  local ran
  if inst then ran, problem = common.attempt(self.run, self, inst, points) end
  local legal = inst ~= nil and inst.legal
  problem = inst and common.broken_rule(inst) or problem

  local rows, position = {}, 1
  for index, point in ipairs(points) do
    rows[index] = { values = point, inst = inst, legal = legal, problem = problem }
    if ran then
      rows[index].note, rows[index].warning = ran.notes[index], ran.warning
      rows[index].results, position = results.unpack(ran.writes, ran.packed, position)
    end
  end
  return rows
end

---For `for row in sweep:rows() do`.
---@param first? integer from 1
---@param last? integer
---@return fun(): wavesh.SweepRow?
function Sweep:rows(first, last)
  local done, stop = (first or 1) - 1, math.min(last or self.count, self.count)
  local batch, taken = {}, 0
  return function()
    if taken == #batch then
      if done >= stop then return nil end
      batch, taken = self:batch(done, math.min(BATCH, stop - done, self.points - done % self.points)), 0
      done = done + #batch
    end
    taken = taken + 1
    return batch[taken]
  end
end

---The rows of one of `count` equal shares, which in order make up the whole.
---@param index integer from 1
---@param count integer
---@return integer first, integer last
function Sweep:shard(index, count)
  local function before(shard) return self.count // count * shard + math.min(shard, self.count % count) end
  return before(index - 1) + 1, before(index)
end

---@param wave wavesh.Wave
---@param inst wavesh.Inst|string
---@param words string[] such as "op_sel", "omod=0,1", "v1=edges", "round32", "target" and "mnemonic=PATTERN"
---@param options? wavesh.SweepOptions
---@return wavesh.Sweep
return function(wave, inst, words, options)
  options = options or {}
  if type(words) ~= "table" or next(words) ~= nil and type(words[1]) ~= "string" then
    wavesh.fail("the axes of a sweep are a list of strings", 'such as { "neg", "v1=1,2" }')
  end
  inst = common.instruction(wave, inst)
  local lane = wave:check_lane(options.lane or 0)
  local sweep = { wave = wave:clone(), inst = inst, lane = lane, count = 1, points = 1, notes = {} }
  sweep.variant_axes, sweep.input_axes, sweep.warnings = {}, {}, options.warnings

  local context, seen = { wave = wave, inst = inst, all_bits = options.all_bits, seed = options.seed }, {}
  context.notes = sweep.notes
  for _, word in ipairs(words) do
    local axis = read_axis(context, word)
    if seen[axis.name] then wavesh.fail(("%s is named twice"):format(axis.name)) end
    if axis.values.count > MAX_ROWS // sweep.count then
      wavesh.fail { status = "limit", message = "a sweep may have at most 2^40 rows", note = "narrow " .. axis.name }
    end
    seen[axis.name], sweep.count = true, sweep.count * axis.values.count
    if axis.kind == "register" then sweep.points = sweep.points * axis.values.count end
    table.insert(axis.kind == "register" and sweep.input_axes or sweep.variant_axes, axis)
  end
  sweep.axes = wavesh.list.join(sweep.variant_axes, sweep.input_axes)
  return setmetatable(sweep, Sweep)
end
