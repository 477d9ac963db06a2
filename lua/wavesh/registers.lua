-- Registers as people read them: in hex and in a type, with equal lanes folded together.
local wavesh = require "wavesh"
local value = wavesh.value

---@class wavesh.registers
local registers = {}

---@class wavesh.RegisterReading
---@field name string
---@field type? string
---@field lanes? integer the wave's size, for a vector register
---@field values wavesh.LaneValue[] in the order of their first lanes
---@field floats? wavesh.FloatParts[] added by `print --parts`

---@class wavesh.LaneValue
---@field hex string
---@field text? string "f32(1.0)"
---@field lanes? integer[] those that hold it
---@field inactive? boolean they are off in the mask that was given

---@alias wavesh.View fun(bits: integer, width: integer, target: wavesh.Target): string

---The lanes whose bits are set.
---@param mask integer
---@return integer[]
function registers.lanes_of(mask)
  local lanes = {}
  for lane = 0, 63 do lanes[#lanes + 1] = mask >> lane & 1 == 1 and lane or nil end
  return lanes
end

---@param wave wavesh.Wave
---@return integer lane the first that is on in EXEC, or 0 if none is
function registers.first_active_lane(wave) return registers.lanes_of(wave:get "exec")[1] or 0 end

---"all 32 lanes", "odd lanes", "lanes 0-3, 8" and the like.
---@param lanes integer[] ascending
---@param total integer
---@return string
function registers.lanes_text(lanes, total)
  if #lanes == total then return ("all %d lanes"):format(total) end
  if #lanes < 2 then return lanes[1] and "lane " .. lanes[1] or "no lanes" end
  local stride = lanes[2] - lanes[1]
  for index = 2, #lanes do stride = lanes[index] - lanes[index - 1] == stride and stride end
  if stride == 2 and #lanes == total // 2 then return lanes[1] == 0 and "even lanes" or "odd lanes" end
  if stride and stride > 1 and #lanes > 4 then
    return ("lanes %d, %d, ... %d"):format(lanes[1], lanes[2], lanes[#lanes])
  end
  return "lanes " .. wavesh.text.ranges(lanes)
end

---The views that are not types. A script may add its own, which `print` then offers.
---@type table<string, wavesh.View|false>
registers.views = {
  hex = false,
  bits = function(bits, width) return "0b" .. value.binary(bits, width):gsub("........", "%0_"):gsub("_$", "") end,
  signed = function(bits, width) return value.text("i" .. width, bits) end,
  unsigned = function(bits, width) return value.text("u" .. width, bits) end,
  mask = function(bits, width) return registers.lanes_text(registers.lanes_of(bits), width) end,
}

---Bits with no type of their own are shown as small integers, or as everyday floats, when all of them are.
---@param all integer[]
---@param width integer
---@return string?
local function likely_type(all, width)
  local float, small, everyday, negative = "f" .. width, true, width >= 32, false
  for _, bits in ipairs(all) do
    local number = value.unpack("i" .. width, bits)[1]
    small, negative = small and number > -(1 << 23) and number < 1 << 23, negative or number < 0
    local size = everyday and math.abs(value.unpack(float, bits)[1])
    everyday = size and (bits == 0 or size > 1e-6 and size < 1e9)
  end
  return small and (negative and "i" or "u") .. width or everyday and float or nil
end

---A type that covers every set bit: f16 becomes f16x2 when the high half is in use, and f32x4 becomes f32 for
---one of its registers.
---@param name? string
---@param all integer[]
---@param width integer
---@param target wavesh.Target
---@return string?
local function fitted_type(name, all, width, target)
  if registers.views[name] ~= nil then return name end
  local of = name and value.type(name, target)
  if not of or of.kind == "bits" and of.count == 1 then return likely_type(all, width) end
  local count, used = of.count, 0
  for _, bits in ipairs(all) do used = used | bits end
  if of.width * count > width or used >> of.width * count ~= 0 then count = width // of.width end
  if count == 0 or count * of.width < width and used >> count * of.width ~= 0 then return nil end
  return count == 1 and of.element or of.element .. "x" .. count
end

---@param register wavesh.Register
---@param type_name? string
---@param target wavesh.Target
---@return wavesh.Register[] parts each of at most 64 bits
function registers.split(register, type_name, target)
  if register.dwords <= 2 then return { register } end
  local of, prefix, first = type_name and value.type(type_name, target), register.name:match "^(%a+)%[(%d+)"
  local step, parts = of and of.width == 64 and register.dwords % 2 == 0 and 2 or 1, {}
  for index = tonumber(first), first + register.dwords - 1, step do
    parts[#parts + 1] = assert(target:register(("%s[%d:%d]"):format(prefix, index, index + step - 1)))
  end
  return parts
end

---@param wave wavesh.Wave
---@param register wavesh.Register
---@param options wavesh.ReadOptions
---@return wavesh.RegisterReading
local function read_part(wave, register, options)
  local target, first = wave.target, options.lane or 0
  local all = register.vector and not options.lane and wave:get(register.name) or { wave:get(register.name, first) }
  local function is_inactive(lane) return register.vector and (options.active or -1) >> lane & 1 == 0 end
  local typed = register.file ~= "scc" and register.file ~= "mode"
  local type_name = options.type or register.kind == "vcc" and "mask" or nil
  if register.kind == "exec" and (type_name or "b32"):find "^b%d+$" then type_name = "mask" end
  local active = {}
  for index, bits in ipairs(all) do active[#active + 1] = not is_inactive(first + index - 1) and bits or nil end
  type_name = typed and fitted_type(type_name, active[1] and active or all, register.bits, target) or nil
  local view = registers.views[type_name]

  local values, found = {}, { [true] = {}, [false] = {} }
  for index, bits in ipairs(all) do
    local lane = first + index - 1
    local inactive = is_inactive(lane)
    if not found[inactive][bits] then
      values[#values + 1] = {
        hex = register.bits == 1 and tostring(bits) or value.hex(bits, register.bits),
        text = view and tostring(view(bits, register.bits, target))
          or type_name and view == nil and value.text(type_name, bits, target) or nil,
        lanes = register.vector and {} or nil,
        inactive = inactive or nil,
      }
      found[inactive][bits] = values[#values]
    end
    if register.vector then table.insert(found[inactive][bits].lanes, lane) end
  end
  return { name = register.name, type = type_name, lanes = register.vector and wave.lanes or nil, values = values }
end

---@class wavesh.ReadOptions
---@field type? string a type or a view
---@field lane? integer only this one
---@field active? integer a mask; lanes outside it are folded apart from the others

---Reads a register. A tuple of more than 64 bits gives a reading for each of its registers.
---@param wave wavesh.Wave
---@param name string
---@param options? wavesh.ReadOptions
---@param readings? wavesh.RegisterReading[] a list to add to
---@return wavesh.RegisterReading[]
function registers.read(wave, name, options, readings)
  options, readings = options or {}, readings or {}
  for _, part in ipairs(registers.split(assert(wave.target:register(name)), options.type, wave.target)) do
    readings[#readings + 1] = read_part(wave, part, options)
  end
  return readings
end

---@param register wavesh.Register
---@param uses wavesh.Use[]
---@return boolean
function registers.overlaps_any(register, uses)
  for _, use in ipairs(uses) do
    local apart = use.index >= register.index + register.dwords or register.index >= use.index + use.dwords
    if use.file == register.file and not apart then return true end
  end
  return false
end

---The line that gives a register its present value at the prompt.
---@param wave wavesh.Wave
---@param name string
---@return string line, boolean is_zero
function registers.assignment(wave, name)
  local register = assert(wave.target:register(name))
  local texts, uniform = {}, true
  for lane = 0, register.vector and wave.lanes - 1 or 0 do
    texts[lane + 1] = value.hex(wave:get(name, lane), register.bits)
    uniform = uniform and texts[lane + 1] == texts[1]
  end
  local line = ("%s = %s"):format(name, uniform and texts[1] or "{" .. table.concat(texts, ", ") .. "}")
  return line, uniform and tonumber(texts[1]) == 0
end

local BLOCK = 16 -- registers that are compared at once, since few of a wave's hundreds differ

---The names of the registers in which two waves of one target differ.
---@param a wavesh.Wave
---@param b wavesh.Wave
---@return string[]
function registers.differing(a, b)
  local names = {}
  local function compare(name)
    local exists = a.target:register(name)
    if exists and not a:same(b, name) then names[#names + 1] = name end
    return exists
  end
  local function skip_same_blocks(prefix, index)
    while index % BLOCK == 0 do
      local block = ("%s[%d:%d]"):format(prefix, index, index + BLOCK - 1)
      if not (a.target:register(block) and a:same(b, block)) then break end
      index = index + BLOCK
    end
    return index
  end
  for _, prefix in ipairs { "v", "a", "s", "ttmp" } do
    local index = skip_same_blocks(prefix, 0)
    while compare(prefix .. index) do index = skip_same_blocks(prefix, index + 1) end
  end
  if a.lanes == 32 then compare "vcc_hi" end
  for _, name in ipairs { "vcc", "exec", "m0", "flat_scratch", "scc", "mode" } do compare(name) end
  return names
end

---The registers that have changed since `before`. Each is named as the last of the `writes` to it names it: as part
---of a tuple, and with a type.
---@param wave wavesh.Wave
---@param before wavesh.Wave
---@param writes? wavesh.Register[] in the order in which they were made
---@return wavesh.Register[]
function registers.changes(wave, before, writes)
  local function key(register, offset) return register.file .. register.index + offset end
  local last_write, changes = {}, {}
  for _, use in ipairs(writes or {}) do
    for offset = 0, use.dwords - 1 do last_write[key(use, offset)] = use end
  end
  local function is_whole(use, register)
    for offset = 0, use.dwords - 1 do
      if last_write[key(use, offset)] ~= use then return false end
    end
    return use.bits >= register.bits
  end
  for _, name in ipairs(registers.differing(wave, before)) do
    local register = assert(wave.target:register(name))
    local use = last_write[key(register, 0)]
    register.type = use and use.type
    wavesh.list.add_once(changes, use and is_whole(use, register) and use or register)
  end
  return changes
end

---Reads several registers, each in its own type.
---@param wave wavesh.Wave
---@param uses wavesh.Register[]
---@param options? wavesh.ReadOptions
---@return wavesh.RegisterReading[]
function registers.read_each(wave, uses, options)
  local readings = {}
  for _, use in ipairs(uses) do
    registers.read(wave, use.name, setmetatable({ type = use.type }, { __index = options }), readings)
  end
  return readings
end

return registers
