-- One-line cases for memory instructions. A case runs on every engine, on a wave that has:
--   a buffer x of 1024 bytes, byte i holding i % 256, and the same at the start of LDS;
--   s[0:1] = x, s[4:7] = a descriptor of x, m0 = -1, v0 = 4 * lane and v[2:3] = x + 4 * lane.
-- `given` and `wanted` map registers to values: bits, or a function of the lane and x's address. The keys "x+8"
-- and "lds+8" stand for bytes there, and "v1[3]" for one lane.
local test = require "test"
local wavesh = require "wavesh"

local memory = {}

local counting = {}
for index = 0, 1023 do counting[index + 1] = string.char(index % 256) end
memory.BYTES = table.concat(counting)

-- The little-endian number at an offset of x, as it starts.
function memory.at(offset, size) return (string.unpack("<I" .. (size or 4), memory.BYTES, offset + 1)) end

local function place_of(key, address)
  local space, offset = key:match "^(%a+)%+(%d+)$"
  return space and tonumber(offset) + (space == "x" and address or 0), { space = space ~= "x" and space or nil }
end

local function values_of(wave, name, value, address)
  if type(value) ~= "function" then return value end
  if not wave.target:register(name).vector then return value(0, address) end
  local values = {}
  for lane = 0, wave.lanes - 1 do values[lane + 1] = value(lane, address) end
  return values
end

-- `target` may end in "/64".
function memory.wave(target, given, engine)
  local name, lanes = target:match "^([^/]+)/?(%d*)"
  local wave = wavesh.target(name, { wave = tonumber(lanes) }):wave()
  local x = wave:buffer(memory.BYTES, "x").address
  if engine then wave:set_engine(engine) end
  wave:write(0, memory.BYTES, { space = "lds" })
  local standard = {
    ["s[0:1]"] = x,
    ["s[4:7]"] = wave.target:descriptor(x, #memory.BYTES),
    m0 = -1,
    v0 = function(lane) return 4 * lane end,
    ["v[2:3]"] = function(lane) return x + 4 * lane end,
  }
  for _, settings in ipairs { standard, given or {} } do
    for key, value in pairs(settings) do
      local address, place = place_of(key, x)
      if address then wave:write(address, value, place) else wave:set(key, values_of(wave, key, value, x)) end
    end
  end
  return wave, x
end

local function run(wave, code)
  for line in code:gmatch "[^|]+" do wave:exec(wavesh.text.trim(line)) end
end

local function check(wave, x, key, value)
  local address, place = place_of(key, x)
  if address then return test.equal(wave:read(address, #value, place), value, key) end
  local name, lane = key:match "^(%w+)%[(%d+)%]$"
  if name then return test.equal(wave:get(name, tonumber(lane)), value, key) end
  local is_uniform = type(value) ~= "function" and wave.target:register(key).vector
  test.equal(wave:get(key), values_of(wave, key, is_uniform and function() return value end or value, x), key)
end

-- `targets` are parted by spaces, and the instructions of `code` by bars. `wanted` may be part of an error message.
function memory.case(targets, code, given, wanted)
  for target in targets:gmatch "%S+" do
    test(("%s: %s"):format(target, code), function()
      for _, engine in ipairs(wavesh.engines()) do
        local wave, x = memory.wave(target, given, engine)
        if type(wanted) == "string" then test.fails(wanted, run, wave, code) else run(wave, code) end
        for key, value in pairs(type(wanted) == "table" and wanted or {}) do check(wave, x, key, value) end
      end
    end)
  end
end

return memory
