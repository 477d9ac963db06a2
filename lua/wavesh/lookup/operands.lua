-- What each operand of an opcode may be. The assembler is asked, so this cannot disagree with it.
local wavesh = require "wavesh"

---@class wavesh.OperandChoice
---@field role string
---@field kinds string[] of "VGPR", "AGPR", "SGPR", "inline constant" and "literal"; or the one register, such as "vcc"

---@class wavesh.EncodingChoices
---@field format string
---@field operands wavesh.OperandChoice[] without those that are a number in a field of their own
---@field scalar_sources? integer how many sources can have an SGPR of their own at once, if not all that take one can

local operands = {}

-- Clear of an example's registers, and aligned for any tuple.
local SPARE_REGISTER = 64

---@param file string "s", "v" or "a"
---@param first integer
---@param dwords integer
---@return string
local function register_text(file, first, dwords)
  return dwords == 1 and file .. first or ("%s[%d:%d]"):format(file, first, first + dwords - 1)
end

---@param operand wavesh.Operand
---@return string
local function kind_of(operand)
  local registers = { vgpr = "VGPR", agpr = "AGPR", sgpr = "SGPR" }
  local constants = { inline = "inline constant", literal = "literal" }
  return registers[operand.register_kind] or constants[operand.kind] or operand.text
end

---The example of a dual-issue opcode has a partner, whose operands are not the opcode's.
---@param example wavesh.Inst
---@param mnemonic string
---@return wavesh.Operand[]
function operands.own(example, mnemonic)
  local all = example.operands
  local is_second, own = #all > 0 and all[#all].in_second_half == true and example.mnemonic ~= mnemonic, {}
  for _, operand in ipairs(all) do
    if (operand.in_second_half == true) == is_second then own[#own + 1] = operand end
  end
  return own
end

---@param example wavesh.Inst
---@param like wavesh.Operand one of those that change
---@param texts table<string, string> by role
---@return wavesh.Inst? changed if its format can hold them
local function with(example, like, texts)
  local changed
  if like.in_second_half then changed = example:with_operands({}, texts) else changed = example:with_operands(texts) end
  return changed and changed.format == example.format and changed or nil
end

---@param example wavesh.Inst
---@param mnemonic string
---@param place integer among the opcode's own operands
---@param text string
---@param kind string what `text` is
---@return boolean
local function takes(example, mnemonic, place, text, kind)
  local own = operands.own(example, mnemonic)
  local operand, attempts = own[place], { {} }
  -- It may have to change together with others: matrix operands share a register file, and scalars the constant bus.
  local agprs = {}
  for _, other in ipairs(own) do
    if other.register_kind == "sgpr" then attempts[#attempts + 1] = { [other.role] = "1" } end
    if kind == "AGPR" and other.kind == "vgpr" then
      agprs[other.role] = other.text:gsub("^v", "a")
      attempts[#attempts + 1] = { [other.role] = agprs[other.role] }
    end
  end
  agprs.addr, attempts[#attempts + 1] = nil, agprs
  for _, texts in ipairs(attempts) do
    texts[operand.role] = text
    local changed = with(example, operand, texts)
    local became = changed and changed.legal and operands.own(changed, mnemonic)[place]
    if became and kind_of(became) == kind then return true end
  end
  return false
end

---@param example wavesh.Inst
---@param mnemonic string
---@param place integer
---@return string[]
local function kinds_of(example, mnemonic, place)
  local operand, kinds = operands.own(example, mnemonic)[place], {}
  local candidates = {
    { "VGPR", register_text("v", SPARE_REGISTER, operand.dwords) },
    { "AGPR", register_text("a", SPARE_REGISTER, operand.dwords) },
    { "SGPR", register_text("s", SPARE_REGISTER, operand.dwords) },
    { "inline constant", "0" },
    { "literal", "0x1234" },
  }
  for _, candidate in ipairs(candidates) do
    local kind, text = table.unpack(candidate)
    if kind == kind_of(operand) or takes(example, mnemonic, place, text, kind) then kinds[#kinds + 1] = kind end
  end
  return kinds[1] and kinds or { kind_of(operand) }
end

---@param example wavesh.Inst
---@param own wavesh.Operand[]
---@param choices table<wavesh.Operand, string[]>
---@return integer?
local function scalar_limit(example, own, choices)
  local texts, count, flexible = {}, 0, {}
  for _, operand in ipairs(own) do
    local is_source = operand.role:find "^src" and wavesh.list.find(choices[operand] or {}, "SGPR")
    if is_source and operand.register_kind == "sgpr" then count = count + 1 end
    if is_source and operand.register_kind ~= "sgpr" then flexible[#flexible + 1] = operand end
  end
  for index, operand in ipairs(flexible) do
    texts[operand.role] = register_text("s", 16 * index, operand.dwords)
    local crowded = with(example, operand, texts)
    if not (crowded and crowded.legal) then return count end
    count = count + 1
  end
end

---@param target wavesh.Target
---@param mnemonic string
---@param format string
---@return wavesh.EncodingChoices
function operands.choices(target, mnemonic, format)
  local example = assert(target:example(mnemonic, format))
  local own, rows, kinds = operands.own(example, mnemonic), {}, {}
  for place, operand in ipairs(own) do
    if operand.kind ~= "immediate" then
      kinds[operand] = kinds_of(example, mnemonic, place)
      rows[#rows + 1] = { role = operand.role, kinds = kinds[operand] }
    end
  end
  return { format = format, operands = rows, scalar_sources = scalar_limit(example, own, kinds) }
end

return operands
