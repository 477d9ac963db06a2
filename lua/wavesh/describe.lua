-- A sentence on what an opcode does. Opcode ids are regular enough for most to be put together from parts.
local arithmetic = require "wavesh.descriptions.arithmetic"
local control = require "wavesh.descriptions.control"
local memory = require "wavesh.descriptions.memory"

-- Those that words say better than the formula does.
local RELATIONS = {
  o = "neither is a NaN",
  u = "either is a NaN",
  class = "a is in one of the classes of floats that the mask b lists",
}

local COMPARISONS = {
  s_cmp = "Compare, setting SCC to: %s",
  s_cmpk = "Compare with a 16-bit immediate, setting SCC to: %s",
  v_cmp = "Compare, setting each active lane's mask bit to: %s",
  v_cmpx = "Compare, leaving on in EXEC the lanes where: %s",
  v_cmps = "Compare, signalling on any NaN, and set each active lane's mask bit to: %s",
  v_cmpsx = "Compare, signalling on any NaN, and leave on in EXEC the lanes where: %s",
}

local CONVERSION_DETAILS = {
  pk = "packed", pk8 = "8 values packed", pk16 = "16 values packed", pk32 = "32 values packed",
  ["2xpk16"] = "16 values from each of two sources", pkaccum = "into one byte of the destination",
  rtz = "rounding toward zero", floor = "rounding down", nearest = "rounding halves up",
  sr = "with stochastic rounding", norm = "normalised so that 1.0 is the largest integer",
  scalef32 = "scaled by the exponent of an f32", scale = "scaled by a block scale",
  off = "in sixteenths", hi = "from the high half",
}

local MATRIX_KINDS = {
  mfma = { dense = "Matrix multiply-add (MFMA)", sparse = "Sparse matrix multiply-add (SMFMAC)" },
  wmma = { dense = "Matrix multiply-add (WMMA)", sparse = "Sparse matrix multiply-add (SWMMAC)" },
}

---@param word string
---@return boolean
local function is_type(word) return word:match "^[biuf][fpu]?[1-9]%d*$" or word:match "^ubyte%d$" end

-- Splits "v_dot2_f32_f16" into "v_dot2" and { "f32", "f16" }.
---@param id string
---@return string stem, string[] types
local function split(id)
  local words, types = {}, {}
  for word in id:gmatch "[^_]+" do table.insert(is_type(word) and types or words, word) end
  return table.concat(words, "_"), types
end

---What the opcode's formula gives a place: the first that it sets, unless one is named.
---@param opcode wavesh.Opcode
---@param place? string
---@return string?
local function expression(opcode, place) return (opcode.formula or ""):match((place or "") .. " = ([^;]+)") end

---@alias Describer fun(stem: string, types: string[], opcode: wavesh.Opcode): string?

---@type Describer
local function listed(stem) return control[stem] end

---@type Describer
local function comparison(stem, _, opcode)
  local kind, relation = stem:match "^(%a_cmp%a*)_(%a+)$"
  return kind and COMPARISONS[kind]:format(RELATIONS[relation] or expression(opcode))
end

---@type Describer
local function conversion(stem, types)
  if not stem:find "^[sv]_cvt" then return nil end
  local parts = { ("Convert %s to %s"):format(types[2], types[1]) }
  for word in stem:gmatch "[^_]+" do parts[#parts + 1] = CONVERSION_DETAILS[word] end
  return table.concat(parts, ", ")
end

---@type Describer
local function matrix(_, _, opcode)
  local traits = opcode.traits
  if not traits.m then return nil end
  local kinds = traits.mfma and MATRIX_KINDS.mfma or MATRIX_KINDS.wmma
  local kind = traits.sparse and kinds.sparse or kinds.dense
  local sizes = ("A is %dx%d and B is %dx%d"):format(traits.m, traits.k, traits.k, traits.n)
  return ("%s: D = A x B + C, where %s%s"):format(kind, sizes, traits.scale_block and ", with block scales" or "")
end

---@type Describer
local function exec_mask(_, _, opcode)
  local new_exec = expression(opcode, "exec")
  if not new_exec then return nil end
  local copied = opcode.formula:find "^exec" and "new" or "old"
  return ("Set EXEC to %s, and copy its %s value to the destination"):format(new_exec, copied)
end

local UNITS = {
  { prefix = "v_pk_", suffix = "; on both elements of a packed pair" },
  { prefix = "v_dual_", suffix = "; as one half of a dual-issue pair" },
  { prefix = "v_s_", suffix = "; of a scalar, into a scalar register" },
  { prefix = "v_", suffix = "" },
  { prefix = "s_", suffix = "" },
}

---@param phrase string
---@param opcode wavesh.Opcode
---@return string
local function completed(phrase, opcode)
  return phrase:sub(-1) == ":" and phrase .. " " .. expression(opcode) or phrase
end

---@type Describer
local function operation(stem, _, opcode)
  local phrase = arithmetic[opcode.id] or arithmetic[stem]
  if phrase then return completed(phrase, opcode) end
  for _, unit in ipairs(UNITS) do
    phrase = arithmetic[stem:match("^" .. unit.prefix .. "(.+)")]
    if phrase then return completed(phrase, opcode) .. unit.suffix end
  end
  return opcode.formula
end

---@type Describer[]
local DESCRIBERS = { listed, comparison, conversion, matrix, exec_mask, operation, memory }

---@param opcode wavesh.Opcode
---@return string?
return function(opcode)
  local stem, types = split(opcode.id)
  for _, describe in ipairs(DESCRIBERS) do
    local sentence = describe(stem, types, opcode)
    if sentence then return sentence end
  end
end
