-- Seeded values for an input: plain ones that a person can add up, and those on which wrong code tends to show.
local domain = require "features.learn.domain"
local wavesh = require "wavesh"
local value = wavesh.value

local draw = {}

local LARGEST_PLAIN = 20
local INTEGER_EDGES = { 0, 1, -1, 2 }
local TRIES_IN_RANGE = 8

---@class learn.Dice
---@field random learn.Random
---@field style "plain"|"edges"|"precise"|"any"
---@field constants integer[] those of the solution and the answer
---@field target wavesh.Target

---@param random learn.Random
---@param width integer
---@return integer
function draw.any_bits(random, width)
  return value.extract(random(0, 0xffffffff) << 32 | random(0, 0xffffffff), 0, width)
end

---@param random learn.Random
---@param list integer[]
---@return integer
local function one_of(random, list) return list[random(1, #list)] end

---@type table<string, fun(of: wavesh.Type, dice: learn.Dice, edges: integer[]): integer>
local STYLES = {}

function STYLES.any(of, dice) return draw.any_bits(dice.random, of.width) end

function STYLES.plain(of, dice, edges)
  local random = dice.random
  if not of.format then return random(1, LARGEST_PLAIN) end
  if of.width >= 16 then return of.format:to_bits(random(-16, 16) / 4) end
  local bits = random(0, 7) == 0 and one_of(random, INTEGER_EDGES) or draw.any_bits(random, of.width)
  local number = of.format:to_number(value.extract(bits, 0, of.width))
  return number - number == 0 and bits or STYLES.plain(of, dice, edges)
end

---Floats use all their digits, and are close enough in size that each counts in a sum. Integers have any length.
function STYLES.precise(of, dice)
  if not of.format then return draw.any_bits(dice.random, dice.random(1, of.width) --[[@as integer]]) end
  if of.width < 16 then return STYLES.any(of, dice, {}) end
  return of.format:to_bits(dice.random(-1.0, 1.0) * 2 ^ dice.random(-1, 3))
end

function STYLES.edges(of, dice, edges)
  local random = dice.random
  local choice = random(1, 8)
  if choice == 1 then return STYLES.precise(of, dice, edges) end
  if choice <= 3 and dice.constants[1] then return one_of(random, dice.constants) + random(-1, 1) end
  return one_of(random, edges)
end

---@param input learn.Input of a type
---@param dice learn.Dice
---@return fun(): integer
function draw.typed(input, dice)
  local of = assert(value.type(domain.kind(input) --[[@as string]], dice.target))
  local intervals, edges = domain.intervals(input, dice.target), wavesh.edge_values(of.element)
  for _, interval in ipairs(intervals or {}) do wavesh.list.extend(edges, interval) end

  local function element()
    for _ = 1, TRIES_IN_RANGE do
      local bits = value.extract(STYLES[dice.style](of, dice, edges), 0, of.width)
      if domain.admits(intervals, bits) then return bits end
    end
    local least = of.format and input[2] + 0.0 or input[2]
    return domain.bits_of(of, dice.random(least, input[3]), dice.target)
  end
  return function()
    local bits = 0
    for index = 0, of.count - 1 do bits = bits | element() << index * of.width end
    return bits
  end
end

return draw
