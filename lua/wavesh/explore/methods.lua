-- The methods for exploring an instruction. All but the smallest are in files of their own, with their
-- annotations, and are loaded on first use.
local wavesh = require "wavesh"

---@class wavesh.Inst
local Inst = wavesh.Inst
---@class wavesh.Wave
local Wave = wavesh.Wave

---@param methods table<string, function>
---@param folder string
---@param names string[]
local function add(methods, folder, names)
  for _, name in ipairs(names) do
    methods[name] = function(...) return require(("wavesh.%s.%s"):format(folder, name))(...) end
  end
end

add(Wave, "explore", { "across", "caveat", "diff", "equiv", "explain", "shorten", "solve", "sweep", "warnings" })
add(Inst, "explore", { "edit", "settings" })
add(wavesh.Target, "lookup", { "find", "info" })

---What an instruction would write, without changing the wave.
---@param inst wavesh.Inst|string
---@param lane? integer 0 unless given
---@return wavesh.Result[]
function Wave:outcome(inst, lane) return wavesh.results.of(self, inst, self:footprint(inst).writes, lane) end

---The instruction that these bits, inverted, make.
---@param bits integer[] counted from bit 0 of the first word
---@return wavesh.Inst
function Inst:flip(bits)
  local bytes = { self.bytes:byte(1, -1) }
  for _, bit in ipairs(bits) do
    if bit < 0 or bit >= 8 * #bytes then
      wavesh.fail(("there is no bit %d"):format(bit), ("this instruction has bits 0 to %d"):format(8 * #bytes - 1))
    end
    bytes[bit // 8 + 1] = bytes[bit // 8 + 1] ~ 1 << bit % 8
  end
  local room_for_a_literal = ("\0"):rep(12)
  local flipped, why = self.target:decode(string.char(table.unpack(bytes)) .. room_for_a_literal)
  return flipped or wavesh.fail("that leaves no instruction: " .. why.message)
end
