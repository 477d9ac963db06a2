-- The state from which one trial of an answer starts.
local domain = require "features.learn.domain"
local draw = require "features.learn.draw"
local wavesh = require "wavesh"
local value = wavesh.value

local state = { PLAIN_COUNT = 3, BUFFER_DWORDS = 64 }

local STYLES = { [0] = "any", "edges", "precise" }
local JUNK_REGISTERS = 64 -- of each kind
local JUNK_PERIOD = 8 -- junk in every trial would bury the inputs at the prompt

---@class learn.Setting
---@field name string of a register of at most 64 bits
---@field bits integer|integer[] a list has each lane's
---@field kind? string its type
---@field is_input? boolean the exercise names it as one
---@field is_free? boolean the exercise leaves its value to chance

---@class learn.State
---@field seed integer
---@field settings learn.Setting[] of two for one register, the later holds
---@field buffers table<string, integer[]> dwords, by the register that points at them
---@field has_junk? boolean registers that the exercise does not name are set too

---@param input learn.Input
---@param register wavesh.Register
---@param dice learn.Dice
---@return fun(lane: integer): integer
local function source_of(input, register, dice)
  local random = dice.random
  if type(input) == "function" then return function(lane) return input(random, lane) end end
  if input == "mask" then return function() return draw.any_bits(random, register.bits) | 1 << random(0, 31) end end
  return draw.typed(input, dice)
end

---@param register wavesh.Register
---@param target wavesh.Target
---@param source fun(lane: integer): integer
---@return integer|integer[]
local function in_each_lane(register, target, source)
  if not register.vector then return source(0) end
  local lanes = {}
  for lane = 0, target.wave_size - 1 do lanes[lane + 1] = source(lane) end
  return lanes
end

---@param dice learn.Dice
---@return integer[]
local function draw_buffer(dice)
  local words, source = {}, draw.typed("u32", dice)
  for index = 1, state.BUFFER_DWORDS do words[index] = dice.style == "plain" and dice.random(0, 999) or source() end
  return words
end

---@param settings learn.Setting[]
---@param dice learn.Dice
local function add_junk(settings, dice)
  local function add(name, width) table.insert(settings, { name = name, bits = draw.any_bits(dice.random, width) }) end
  for index = 0, JUNK_REGISTERS - 1 do
    add("v" .. index, 32)
    add("s" .. index, 32)
  end
  add("vcc", dice.target.wave_size)
end

---The outputs start with values too, so that an answer cannot rely on zeros there.
---@param exercise learn.Exercise
---@param number integer the first few are plain
---@param constants? integer[]
---@return learn.State
function state.draw(exercise, number, constants)
  local target, inputs = exercise.target, {}
  local style = number <= state.PLAIN_COUNT and "plain" or STYLES[number % 3]
  local dice = { random = wavesh.random(number), style = style, constants = constants or {}, target = target }
  local self = { seed = number, settings = {}, buffers = {}, has_junk = number % JUNK_PERIOD == 0 }
  if self.has_junk then add_junk(self.settings, dice) end
  for name, kind in pairs(exercise.outputs or {}) do inputs[name] = kind ~= "mask" and kind or nil end
  for name, input in pairs(exercise.inputs) do inputs[name] = input end
  for _, name in ipairs(wavesh.list.sorted_keys(inputs)) do
    local input = inputs[name]
    if input == "buffer" then self.buffers[name] = draw_buffer(dice) end
    for _, register in ipairs(input ~= "buffer" and domain.registers(target, name) or {}) do
      table.insert(self.settings, {
        name = register.name, kind = domain.kind(input), is_input = exercise.inputs[name] ~= nil,
        is_free = type(input) ~= "function", bits = in_each_lane(register, target, source_of(input, register, dice)),
      })
    end
  end
  return self
end

---@alias learn.Given number|number[]|fun(lane: integer): number|number[] a list has a packed type's elements

---The bits of a value in a fixed case.
---@param given learn.Given
---@param kind? string
---@param lane integer
---@param target wavesh.Target
---@return integer
function state.given_bits(given, kind, lane, target)
  if type(given) == "function" then given = given(lane) end
  local name = kind and value.type(kind, target) and kind or "b64"
  return value.pack(name, type(given) == "table" and given or { given }, target) --[[@as integer]]
end

---What the case leaves out is as in the first trial.
---@param exercise learn.Exercise
---@param case learn.Case
---@return learn.State
function state.of_case(exercise, case)
  local self, target = state.draw(exercise, 1), exercise.target
  for name, given in pairs(case.inputs) do
    local kind = domain.kind(exercise.inputs[name] or exercise.outputs[name])
    if kind == "buffer" then table.move(given --[[@as integer[] ]], 1, #given, 1, self.buffers[name]) end
    for _, register in ipairs(kind ~= "buffer" and domain.registers(target, name) or {}) do
      local bits = in_each_lane(register, target, function(lane) return state.given_bits(given, kind, lane, target) end)
      table.insert(self.settings, { name = register.name, kind = kind, is_input = true, is_free = true, bits = bits })
    end
  end
  return self
end

---@param self learn.State
---@param wave wavesh.Wave
---@return table<string, wavesh.Buffer> buffers by the registers that point at them
function state.load(self, wave)
  local buffers = {}
  for _, setting in ipairs(self.settings) do wave:set(setting.name, setting.bits) end
  for _, name in ipairs(wavesh.list.sorted_keys(self.buffers)) do
    local words = self.buffers[name]
    buffers[name] = wave:buffer(("<I4"):rep(#words):pack(table.unpack(words)), "x")
    wave:set(name, buffers[name].address)
  end
  return buffers
end

return state
