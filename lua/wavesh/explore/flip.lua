-- inst:flip(bits): the instruction that these bits, inverted, make.
local wavesh = require "wavesh"

local ROOM_FOR_A_LITERAL = ("\0"):rep(12)

---@param inst wavesh.Inst
---@param bits integer[] counted from bit 0 of the first word
---@return wavesh.Inst
return function(inst, bits)
  local bytes = { inst.bytes:byte(1, -1) }
  for _, bit in ipairs(bits) do
    if bit < 0 or bit >= 8 * #bytes then
      wavesh.fail(("there is no bit %d"):format(bit), ("this instruction has bits 0 to %d"):format(8 * #bytes - 1))
    end
    bytes[bit // 8 + 1] = bytes[bit // 8 + 1] ~ 1 << bit % 8
  end
  local flipped, why = inst.target:decode(string.char(table.unpack(bytes)) .. ROOM_FOR_A_LITERAL)
  return flipped or wavesh.fail("that leaves no instruction: " .. why.message)
end
