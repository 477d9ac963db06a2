-- What a sweep can vary, read from words such as "op_sel", "v1=edges" or "target=gfx900,gfx1100".
local common = require "wavesh.explore.common"
local fields = require "wavesh.explore.fields"
local modifiers = require "wavesh.explore.modifiers"
local values = require "wavesh.explore.values"
local wavesh = require "wavesh"

---@class wavesh.AxisContext
---@field wave wavesh.Wave
---@field code wavesh.Inst[]
---@field inst wavesh.Inst the last of them
---@field all_bits? boolean
---@field seed? integer
---@field notes string[] receives remarks on the axes

---@alias wavesh.AxisReader fun(context: wavesh.AxisContext, name: string, text: string?): wavesh.Axis?

---@type wavesh.AxisReader
local function target_axis(_, name, text)
  if name ~= "target" then return nil end
  local targets = text and {} or wavesh.generations()
  for word in (text or ""):gmatch "[^,]+" do targets[#targets + 1] = wavesh.target(word) end
  local labels = wavesh.list.pluck(targets, "name")
  return { name = name, kind = "target", values = values.below(#targets), labels = labels, targets = targets }
end

---@type wavesh.AxisReader
local function mnemonic_axis(context, name, text)
  if name ~= "mnemonic" then return nil end
  if not text then wavesh.fail("which mnemonics?", "give a pattern, as in mnemonic=^v_m(in|ax)_f32$") end
  local target, matching = context.inst.target, {}
  local pattern = wavesh.pattern(text, { ignore_case = true })
  for _, mnemonic in ipairs(target:mnemonics()) do
    local wanted = pattern:find(mnemonic) and target:opcode(mnemonic).mnemonic == mnemonic -- and not an alias
    if wanted then matching[#matching + 1] = mnemonic end
  end
  if #matching == 0 then wavesh.fail(("no mnemonic of %s matches %s"):format(target.name, text)) end
  table.sort(matching)
  return { name = name, kind = "mnemonic", values = values.below(#matching), labels = matching }
end

---@type wavesh.AxisReader
local function mode_axis(context, name, text)
  if not context.wave:mode()[name] then return nil end
  local known = context.wave.target:mode_field(name).values
  local labels, numbers = text and {} or known, {}
  local trial <close> = context.wave:clone()
  for word in (text or ""):gmatch "[^,]+" do
    trial:set_mode(name, word)
    labels[#labels + 1] = trial:mode()[name]
  end
  for index, label in ipairs(labels) do numbers[index] = wavesh.list.find(known, label) - 1 end
  return { name = name, kind = "mode", values = values.of(numbers), labels = labels }
end

---The parts of a register that the instruction picks out, such as "lo" and "b2", with their types.
---@param wave wavesh.Wave
---@param inst wavesh.Inst
---@param name string
---@return table<string, string>
local function parts_read(wave, inst, name)
  local parts = {}
  for _, step in ipairs(common.attempt(wave.trace, wave, inst) or {}) do
    local register, part = step.subject:match "^([^.]*)%.?(.*)$"
    if step.stage == "read" and register == name then parts[part] = step.type end
  end
  return parts
end

---A number belongs in the halves or bytes that are read: a high half is set alone, and otherwise all are filled.
---@param wave wavesh.Wave
---@param inst wavesh.Inst
---@param use wavesh.Use a register of 32 bits
---@return wavesh.Use
local function fitted_to_parts(wave, inst, use)
  local target, parts = inst.target, parts_read(wave, inst, use.name)
  local part, type_name = next(parts)
  local small = use.type == "b32" and type_name and wavesh.value.type(type_name, target)
  if small and small.format and small.width <= 8 and 32 % small.width == 0 then
    local is_lowest = part == "" or part == "b0" or part == "lo"
    use.type = is_lowest and type_name or small.element .. "x" .. 32 // small.width
  elseif use.type:find "16$" and parts.hi then
    local upper = not parts.lo and target:register(use.name .. ".h")
    if upper then upper.type, use = use.type, upper else use.type = use.type .. "x2" end
  end
  return use
end

---@param register wavesh.Register
---@param reads wavesh.Use[]
---@param target wavesh.Target
---@return string
local function type_read(register, reads, target)
  local found = "b" .. register.bits
  for _, read in ipairs(reads) do
    local of = wavesh.value.type(read.type, target)
    if of and read.file == register.file and read.index == register.index and read.dwords == register.dwords then
      found = of.width == 16 and register.bits == 16 and of.element or read.type
    end
  end
  return found
end

---The first instruction that reads the register, or else the last that writes it.
---@param context wavesh.AxisContext
---@param register wavesh.Register
---@return wavesh.Inst?
local function user_of(context, register)
  local writer
  for _, inst in ipairs(context.code) do
    local footprint = context.wave:footprint(inst)
    if wavesh.registers.overlaps_any(register, footprint.reads) then return inst end
    if wavesh.registers.overlaps_any(register, footprint.writes) then writer = inst end
  end
  return writer
end

---@type wavesh.AxisReader
local function register_axis(context, name, text)
  local target = context.inst.target
  local use = target:register(name)
  if not use or context.inst:modifier(name) then return nil end -- a16 is both
  if use.file == "mode" then wavesh.fail("sweep MODE by its fields", "as in: sweep round32 denorm32") end
  if use.dwords > 2 then wavesh.fail(("%s is wider than 64 bits"):format(name), "sweep its registers one by one") end
  local user = user_of(context, use)
  use.type = type_read(use, user and context.wave:footprint(user).reads or {}, target)
  -- Raw bits and typed values are meant for the whole register.
  if user and use.bits == 32 and not (text or ""):find "[x(]" then use = fitted_to_parts(context.wave, user, use) end
  if not user then
    local subject = #context.code == 1 and context.inst.mnemonic or "the code"
    context.notes[#context.notes + 1] = ("%s does not read %s"):format(subject, name)
  end
  local slot = { name = use.name, width = use.bits, type = use.type, target = target, seed = context.seed }
  local settings = values.parse(slot, text or "edges")
  return { name = use.name, kind = "register", use = use, type = use.type, values = settings }
end

---@param context wavesh.AxisContext
---@param form wavesh.Inst
---@param modifier wavesh.Modifier
---@param text? string
---@return wavesh.Axis
local function modifier_axis(context, form, modifier, text)
  local slot = { name = modifier.name, width = #modifier.places, seed = context.seed }
  function slot.named(word) return fields.value_named(form, modifier.name, word) end
  local axis = { name = modifier.name, kind = "field" }
  if not modifier.is_shared then
    axis.values = values.parse(slot, text or "all")
    return axis
  end
  slot.width = slot.width + 1 -- mul:4 has two bits
  local every = wavesh.list.pluck(modifiers.settings(form, modifier), "number")
  axis.values = (text or "all") == "all" and values.of(every) or values.parse(slot, text)
  if axis.values.count > 1 << slot.width then wavesh.fail(("%s has only %d settings"):format(axis.name, #every)) end
  local plan, settings = context.wave:plan_sweep { axes = { axis }, versions = { { code = { form } } } }, {}
  for index = 1, axis.values.count do
    settings[index] = modifiers.bits_of(form, modifier, plan:value(1, index) --[[@as integer]])
  end
  axis.settings = settings
  return axis
end

---@type wavesh.AxisReader
local function field_axis(context, name, text)
  local form = fields.having(context.inst, { name })
  local field = fields.find(form, name)
  if not field then return modifier_axis(context, form, assert(form:modifier(name)), text) end
  local mask = context.all_bits and (1 << field.width) - 1 or field.used
  if mask == 0 and not text then
    wavesh.fail(("%s uses no bit of %s"):format(context.inst.mnemonic, name), "--all-bits sweeps it all the same")
  end
  local slot = { name = name, width = field.width, seed = context.seed }
  function slot.named(word) return fields.value_named(form, name, word) end
  local settings = text and values.parse(slot, text) or values.within(field.value, mask)
  return { name = field.name, kind = "field", values = settings }
end

local READERS = { target_axis, mnemonic_axis, mode_axis, register_axis, field_axis }

---@param context wavesh.AxisContext
---@param word string
---@return wavesh.Axis
return function(context, word)
  local name, text = word:match "^([^=]*)=(.*)$"
  if text == "" then wavesh.fail(("%s has no values after the equals sign"):format(name)) end
  for _, read in ipairs(READERS) do
    local axis = read(context, name or word, text)
    if axis then return axis end
  end
end
