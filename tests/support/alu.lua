-- The opcodes of the scalar and vector ALUs.
local alu = {}

local ALU_OF_UNIT = { salu = "scalar", control = "scalar", valu = "vector", trans = "vector", dot = "vector" }

---Each of a target's opcodes once, however many mnemonics it has.
---@param isa wavesh.Target
---@param only? "scalar"|"vector"
---@return wavesh.Opcode[]
function alu.opcodes(isa, only)
  local opcodes, seen = {}, {}
  for _, mnemonic in ipairs(isa:mnemonics()) do
    local opcode = isa:opcode(mnemonic)
    local kind = ALU_OF_UNIT[opcode.traits.unit]
    if kind and kind == (only or kind) and not seen[opcode.id] then
      seen[opcode.id], opcodes[#opcodes + 1] = true, opcode
    end
  end
  return opcodes
end

return alu
