-- What a typed line says but its author hardly meant. LLVM takes these without a word, and so does `wavesh asm`.
local wavesh = require "wavesh"

---@param operand wavesh.Operand
---@return boolean
local function is_float_constant(operand)
  return (operand.kind == "inline" or operand.kind == "literal") and (operand.type or ""):find "^b?f%d+$" ~= nil
end

---@param text string
---@param operand wavesh.Operand a constant for a float
---@return { message: string, note: string }?
local function integer_for_float(text, operand)
  local dividend, divisor = text:match "[%s,]%-?(%d+)%s*/%s*(%d+)%f[^%w.]"
  if dividend and operand.text:find "^%-?%d+$" then
    return {
      message = ("%s/%s is divided as integers, so %s is the integer %s")
        :format(dividend, divisor, operand.role, operand.text),
      note = ("write the float itself: %s"):format(dividend / divisor),
    }
  end
  local integer = math.tointeger(tonumber(operand.text))
  -- A literal is printed in hex, so what was typed tells whether it was meant as bits.
  local is_decimal = integer and not operand.text:find "%."
    and (operand.kind == "inline" or integer < 1 << 16 and text:find("[%s,]" .. integer .. "%f[^%w.]"))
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
  local typed, whole = text:match "op_sel_hi:(%b[])", inst.text:match "op_sel_hi:(%b[])"
  if not (typed and whole) or #typed:gsub("[^,]", "") >= #whole:gsub("[^,]", "") then return nil end
  local by_default = inst.target:encode((inst.text:gsub("op_sel_hi:%b[]", "")), { permissive = true })
  if not by_default or by_default.fields.op_sel_hi == 0 then return nil end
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
  local function warn(slip) warnings[#warnings + 1] = slip and wavesh.diagnostic.new(slip) end
  for _, operand in ipairs(inst.operands) do
    if is_float_constant(operand) then warn(integer_for_float(text, operand)) end
  end
  warn(short_list(text, inst))
  if text:find "bound_ctrl:0" and inst.text:find "bound_ctrl:1" then
    warn { message = "before gfx11, bound_ctrl:0 sets the bit too", note = "leave it out to keep the bit clear" }
  end
  return warnings
end
