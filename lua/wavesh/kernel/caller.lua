-- A function that is run alone has no caller, so its return address is made the end of the code.
local wavesh = require "wavesh"

---@class wavesh.caller
local caller = {}

local ABI_RETURN_ADDRESS = "s[30:31]" -- in LLVM's calling convention
local WORD = 4

---@param registers wavesh.Register[]
---@param pair wavesh.Register
---@return boolean
local function touches(registers, pair)
  for _, each in ipairs(registers) do
    local overlaps = each.index < pair.index + pair.dwords and pair.index < each.index + each.dwords
    if each.file == pair.file and overlaps then return true end
  end
  return false
end

---@param wave wavesh.Wave
---@param code string
---@return wavesh.Register[] jumps the pairs that s_setpc_b64 takes
---@return wavesh.Register[] reads, wavesh.Register[] writes
local function survey(wave, code)
  local target, jumps, reads, writes, offset = wave.target, {}, {}, {}, 0
  local jump = assert(target:encode "s_setpc_b64 s[0:1]")
  if not code:find(jump.bytes:sub(2), 1, true) then return jumps, reads, writes end -- all but the register
  while offset < #code do
    local inst = target:decode(code, offset)
    local is_known, footprint = pcall(wave.footprint, wave, inst)
    if inst and is_known then
      wavesh.list.extend(reads, footprint.reads)
      wavesh.list.extend(writes, footprint.writes)
      if inst.mnemonic == jump.mnemonic then table.insert(jumps, footprint.reads[1]) end
    end
    offset = offset + (inst and #inst.bytes or WORD)
  end
  return jumps, reads, writes
end

---The register in which the code expects a return address, unless the wave has one there that leads into the code.
---@param wave wavesh.Wave
---@param code string
---@param address integer of the code
---@return string? name
function caller.return_register(wave, code, address)
  local jumps, reads, writes = survey(wave, code)
  local usual = assert(wave.target:register(ABI_RETURN_ADDRESS))
  for _, pair in ipairs(jumps) do
    local held = wave:get(pair.name)
    local leads_inside = held ~= 0 and held >= address and held <= address + #code
    if not leads_inside and not touches(writes, pair) then return pair.name end
  end
  -- A function that makes calls keeps it elsewhere meanwhile. There, any value but 0 may be an input.
  if jumps[1] and touches(reads, usual) and wave:get(usual.name) == 0 then return usual.name end
  return nil
end

---Runs code on a wave, as `wave:run` does, and leaves no trace of the return address that it needed.
---@param wave wavesh.Wave
---@param code string
---@param options? { steps?: integer }
function caller.run(wave, code, options)
  local name = caller.return_register(wave, code, 0)
  if not name then return wave:run(code, options) end
  local before = wave:get(name)
  wave:set(name, #code)
  local _ <close> = wavesh.on_close(function()
    if wave:get(name) == #code then wave:set(name, before) end
  end)
  wave:run(code, options)
end

---The same for a module without kernels.
---@param wave wavesh.Wave
---@param module wavesh.Module
---@return string? name, integer? address
function caller.return_of(wave, module)
  local first, last
  for _, section in ipairs(module:sections()) do
    if section.is_code and section.size > 0 then
      first = math.min(first or section.address, section.address)
      last = math.max(last or 0, section.address + section.size)
    end
  end
  if not first then return nil end
  return caller.return_register(wave, module:image():sub(first - module.base + 1, last - module.base), first), last
end

return caller
