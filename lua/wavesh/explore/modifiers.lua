-- A modifier that has no field of its own name, as a field: byte_sel is some bits of op_sel, and row_shl some values of
-- dpp_ctrl. Its values are the numbers that assembly writes, or else its bits.
local common = require "wavesh.explore.common"
local wavesh = require "wavesh"

local MOST_ENUMERATED_BITS = 10

local modifiers = {}

---@param inst wavesh.Inst
---@param modifier wavesh.Modifier
---@param bits integer
---@return wavesh.Inst
function modifiers.with(inst, modifier, bits)
  if bits >> #modifier.places ~= 0 then
    wavesh.fail(("%d does not fit the %d-bit %s"):format(bits, #modifier.places, modifier.name))
  end
  local flipped = {}
  for index, place in ipairs(modifier.places) do
    if (bits ~ modifier.value) >> index - 1 & 1 == 1 then flipped[#flipped + 1] = place end
  end
  return inst:flip(flipped)
end

---@class wavesh.ModifierSetting
---@field bits integer
---@field word string what follows the colon; empty for a flag, and for the setting that is left out of the text
---@field number integer what stands for it in `field` and `sweep`

---@param inst wavesh.Inst
---@param modifier wavesh.Modifier
---@return wavesh.ModifierSetting[]
local function find_settings(inst, modifier)
  local settings = {}
  if #modifier.places > MOST_ENUMERATED_BITS then return settings end
  for bits = 0, (1 << #modifier.places) - 1 do
    local changed = common.attempt(modifiers.with, inst, modifier, bits)
    local setting = changed and changed:modifier(modifier.name)
    local keyword, word = (setting and setting.text or ""):match "^([%w_]*):?(.*)"
    if not modifier.is_shared then
      settings[#settings + 1] = { bits = bits, word = word, number = bits }
    elseif keyword == modifier.name then
      local number = word == "" and 1 or math.tointeger(tonumber(word))
      settings[#settings + 1] = { bits = bits, word = word, number = number or bits }
    end
  end
  return settings
end

---@type table<string, wavesh.ModifierSetting[]>
local shared_settings = {} -- each row of a sweep asks again, and they are the same for every opcode

---@param inst wavesh.Inst
---@param modifier wavesh.Modifier
---@return wavesh.ModifierSetting[] settings none if there are too many to try
function modifiers.settings(inst, modifier)
  if not modifier.is_shared then return find_settings(inst, modifier) end
  local key = inst.target.name .. " " .. modifier.name
  shared_settings[key] = shared_settings[key] or find_settings(inst, modifier)
  return shared_settings[key]
end

---Asks the assembler, which wants its modifiers in a fixed order.
---@param inst wavesh.Inst
---@param modifier wavesh.Modifier
---@param word string
---@return integer? bits
local function assembled(inst, modifier, word)
  local text = inst.text .. " "
  local first, last = text:find(" " .. modifier.text .. " ", 1, true)
  if first then text = text:sub(1, first) .. text:sub(last + 1) end
  for place in text:gmatch " ()" do
    local gap = place --[[@as integer]]
    local changed = inst.target:encode(("%s%s:%s %s"):format(text:sub(1, gap - 1), modifier.name, word, text:sub(gap)),
      { permissive = true })
    local found = changed and changed.format == inst.format and changed:modifier(modifier.name)
    if found then return found.value end
  end
end

---@param inst wavesh.Inst
---@param modifier wavesh.Modifier
---@param word string as assembly writes it after the colon: MATRIX_FMT_BF8, [3,2,1,0] or -8
---@return integer? number, string[]? known the words that would do
function modifiers.number_named(inst, modifier, word)
  local settings, names = modifiers.settings(inst, modifier), inst.target:values(inst.mnemonic, modifier.name .. ":")
  for _, setting in ipairs(settings) do
    if setting.word:lower() == word:lower() then return setting.number end
  end
  -- The first name of a choice is its default, which the text leaves out.
  if word:lower() == (names[1] or ""):lower() and settings[1] and settings[1].word == "" then return 0 end
  local bits = not modifier.is_shared and assembled(inst, modifier, word)
  return bits or nil, names
end

---@param inst wavesh.Inst
---@param modifier wavesh.Modifier
---@param number integer
---@return integer bits
function modifiers.bits_of(inst, modifier, number)
  if not modifier.is_shared then return number end
  local numbers = {}
  for index, setting in ipairs(modifiers.settings(inst, modifier)) do
    if setting.number == number then return setting.bits end
    numbers[index] = setting.number
  end
  return wavesh.fail(("%d is no setting of %s"):format(number, modifier.name), "use " .. wavesh.text.ranges(numbers))
end

return modifiers
