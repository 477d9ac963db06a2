-- What became of every opcode between two targets.
-- usage: wavesh compare_encodings.lua [OLD NEW]
local wavesh = require "wavesh"
local old, new = wavesh.target(arg[1] or "gfx1030"), wavesh.target(arg[2] or "gfx1100")

-- An id names an instruction on every target, whatever each calls it.
local function opcodes_by_id(isa)
  local opcodes = {}
  for _, mnemonic in ipairs(isa:mnemonics()) do
    local opcode = isa:opcode(mnemonic)
    opcodes[opcode.id] = opcode
  end
  return opcodes
end

local function encoding(isa, opcode)
  return opcode and ("%s 0x%x  %s"):format(opcode.format, opcode.number, assert(isa:encode(opcode.example)).hex)
end

local before, after = opcodes_by_id(old), opcodes_by_id(new)
local changes, counts = {}, {}
for _, opcodes in ipairs { before, after } do
  for id in pairs(opcodes) do
    local a, b = encoding(old, before[id]), encoding(new, after[id])
    changes[id] = { id = id, old = a, new = b, change = not a and "added" or not b and "removed" or a ~= b and "moved" }
  end
end

local columns = { "id", "change", { key = "old", title = old.name }, { key = "new", title = new.name } }
local report = wavesh.tabular.writer(columns)
for _, id in ipairs(wavesh.list.sorted_keys(changes)) do
  local change = changes[id].change or "same"
  counts[change] = (counts[change] or 0) + 1
  if change ~= "same" then report:row(changes[id]) end
end
report:close()
for _, change in ipairs(wavesh.list.sorted_keys(counts)) do print(counts[change], change) end

if not arg[1] then
  -- From the opcode tables of the RDNA2 and RDNA3 manuals.
  assert(not changes.v_add_f32.change)
  assert(before.v_fma_f32.number == 331 and after.v_fma_f32.number == 531)
  assert(changes.v_dot2_f16_f16.change == "added" and changes.s_memtime.change == "removed")
end
