-- inst:retarget(target): the same operation on the same operands, as another target spells and encodes it.
local wavesh = require "wavesh"

---Lane masks are one register in wave32 and two in wave64.
---@param text string
---@param inst wavesh.Inst
---@param lanes integer
---@return string
local function resize_masks(text, inst, lanes)
  for _, operand in ipairs(inst.target.wave_size ~= lanes and inst.operands or {}) do
    local first = operand.type == "mask" and tonumber(operand.text:match "^s%[?(%d+)")
    local resized = first and (lanes == 64 and ("s[%d:%d]"):format(first, first + 1) or "s" .. first)
      or operand.type == "mask" and operand.text:gsub("^(%a+)_?l?o?$", lanes == 64 and "%1" or "%1_lo")
    if resized then text = text:gsub("%f[%w]" .. operand.text:gsub("%p", "%%%0") .. "%f[,%s\0]", resized) end
  end
  return text
end

---Before gfx11 a register's high half is picked by op_sel alone, which the text of VOP3 already has.
---@param text string
---@param inst wavesh.Inst
---@param target wavesh.Target
---@return string
local function without_halves(text, inst, target)
  if target:has "true16" then return text end
  if text:find "%d%.h" and not text:find "op_sel" then
    local longer = inst.target:encode(inst.mnemonic .. "_e64" .. text:match "^%S+(.*)")
    text = longer and longer.text:find "op_sel" and longer.text or text
  end
  return text:find "%d%.h" and not text:find "op_sel" and text or (text:gsub("(v%d+)%.[lh]", "%1"))
end

---@param inst wavesh.Inst
---@param target wavesh.Target
---@return wavesh.Inst? inst may be illegal there: see its warnings
---@return wavesh.Diagnostic? why not
return function(inst, target)
  if target == inst.target then return inst end
  local id = inst.target:opcode(inst.mnemonic).id
  local opcode = target:opcode(id)
  if not opcode or opcode.id ~= id then return nil, wavesh.diagnostic.new "no such instruction" end

  local text = resize_masks(without_halves(inst.text, inst, target), inst, target.wave_size)
  local suffix, operands = text:match("^" .. inst.mnemonic .. "(%S*)(.*)")
  -- A target that has only one encoding may take no suffix, and one that has several picks its own.
  local spellings = { opcode.mnemonic .. suffix .. operands, opcode.mnemonic .. operands }
  if operands:find "lit64" then spellings[3] = opcode.mnemonic .. operands:gsub("lit64%((.-)%)", "%1") end
  local moved, why
  for _, permissive in ipairs { false, true } do
    for _, spelling in ipairs(spellings) do
      if not moved then moved, why = target:encode(spelling, { permissive = permissive }) end
    end
  end
  -- Bits that are legal there although the text is not have lost a modifier, so they are another operation.
  for _, warning in ipairs(moved and moved.legal and moved.warnings or {}) do
    if warning.status == "illegal" then return nil, warning end
  end
  return moved, why
end
