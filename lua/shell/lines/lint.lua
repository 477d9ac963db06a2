-- What a typed line says but its author hardly meant. LLVM takes these without a word, and so does `wavesh asm`.
local wavesh = require "wavesh"

---@param operand wavesh.Operand
---@return boolean
local function is_integer_for_float(operand)
  return operand.integer ~= nil and (operand.type or ""):find "^b?f%d+$" ~= nil
end

---@param text string
---@param operand wavesh.Operand an integer for a float
---@return { message: string, note: string }?
local function integer_for_float(text, operand)
  local dividend, divisor = text:match "[%s,]%-?(%d+)%s*/%s*(%d+)%f[^%w.]"
  if dividend and operand.kind == "inline" then
    return {
      message = ("%s/%s is divided as integers, so %s is the integer %s")
        :format(dividend, divisor, operand.role, operand.text),
      note = ("write the float itself: %s"):format(dividend / divisor),
    }
  end
  local integer = operand.integer
  -- Only what was typed tells whether a literal was meant as bits.
  local is_decimal = operand.kind == "inline" or integer < 1 << 16 and text:find("[%s,]" .. integer .. "%f[^%w.]")
  if not is_decimal or integer == 0 then return nil end
  return {
    message = ("%s is the integer %d, whose bits are read as %s"):format(operand.role, integer, operand.type),
    note = ("for the number, write %d.0"):format(integer),
  }
end

---@param text string
---@param inst wavesh.Inst
---@return { message: string, note: string }?
local function short_list(text, inst)
  local typed = text:match "op_sel_hi:(%b[])"
  if not typed then return nil end
  local by_default = inst.target:encode((text:gsub("op_sel_hi:%b[]", "")), { permissive = true })
  local entries = {}
  local typed_count = select(2, typed:gsub(",", "")) + 1
  for _, operand in ipairs(inst.operands) do
    if operand.role ~= "dst" then entries[#entries + 1] = inst.fields.op_sel_hi >> #entries & 1 end
  end
  if typed_count >= #entries or not by_default or by_default.fields.op_sel_hi == 0 then return nil end
  local whole = ("[%s]"):format(table.concat(entries, ","))
  return {
    message = ("op_sel_hi:%s means %s: an entry that is left out is 0"):format(typed, whole),
    note = "give one for each source; without op_sel_hi they are all 1",
  }
end

---@param text string as it was typed
---@param inst wavesh.Inst what it encodes to
---@return wavesh.Diagnostic[] warnings
return function(text, inst)
  local warnings = {}
  local function warn(doubt) warnings[#warnings + 1] = doubt and wavesh.diagnostic.new(doubt) end
  for _, operand in ipairs(inst.operands) do
    if is_integer_for_float(operand) then warn(integer_for_float(text, operand)) end
  end
  warn(short_list(text, inst))
  if text:find "bound_ctrl:0" and not inst.target:has "exact_bound_ctrl" then
    warn { message = "before gfx11, bound_ctrl:0 sets the bit too", note = "leave it out to keep the bit clear" }
  end
  return warnings
end
