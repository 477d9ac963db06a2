-- Lists where the ISA tables and an installed llvm-mc disagree: the to-do list for a new release of LLVM.
-- usage: wavesh compare_llvm.lua LLVM-MC [PROCESSOR...]
--
-- For each processor, LLVM assembles an example of each of our opcodes, and disassembles every value of the op field
-- of each of our formats. Without processors named, their list is compared too.
package.path = arg[0]:gsub("[^/]*$", "../support/?.lua;") .. package.path
local process = require "process"
local wavesh = require "wavesh"

local llvm_mc = assert(arg[1], "usage: wavesh compare_llvm.lua LLVM-MC [PROCESSOR...]")
local differences = 0

local function differ(format, ...)
  differences = differences + 1
  print(format:format(...))
end

local function listed(bytes)
  return "[" .. bytes:gsub(".", function(byte) return ("0x%02x,"):format(byte:byte()) end):sub(1, -2) .. "]"
end

-- Gives { text, bytes } for each line that LLVM takes, and its complaints by line number.
local function run(isa, lines, action)
  local features = "+wavefrontsize" .. isa.wave_size .. (isa:has "true16" and ",+real-true16" or "")
  local command = { llvm_mc, action, "-triple=amdgcn", "-mcpu=" .. isa.name, "-mattr=" .. features, "-show-encoding" }
  local result = process.run(command, table.concat(lines, "\n") .. "\n")
  if result.status > 1 then differ("%s: LLVM stopped early in %s", isa.name, action) end
  local taken, complaints = {}, {}
  for line in result.out:gmatch "[^\n]+" do
    local text, bytes = line:match "^%s*(%S.-)%s*; encoding: (%[.*%])"
    if text then taken[#taken + 1] = { text = text, bytes = wavesh.hex(bytes).bytes } end
  end
  for number, why in result.err:gmatch ":(%d+):%d+: error: ([^\n]*)" do complaints[tonumber(number)] = why end
  return taken, complaints
end

-- Returns the examples.
local function compare_examples(isa)
  local examples, lines = {}, {}
  for index, mnemonic in ipairs(isa:mnemonics()) do
    examples[index] = assert(isa:encode(isa:opcode(mnemonic).example))
    lines[index] = examples[index].text
  end
  local taken, complaints = run(isa, lines, "-assemble")
  local next_taken = 1
  for index, inst in ipairs(examples) do
    local theirs = not complaints[index] and taken[next_taken]
    if not theirs then
      differ("%s: LLVM refuses %s: %s", isa.name, inst.text, complaints[index])
    elseif theirs.bytes ~= inst.bytes then
      differ("%s: %s %s is %s %s in LLVM", isa.name, inst.text, listed(inst.bytes), theirs.text, listed(theirs.bytes))
    end
    next_taken = next_taken + (theirs and 1 or 0)
  end
  return examples
end

local function with_field(bytes, field, value)
  local list = { bytes:byte(1, -1) }
  for _, piece in ipairs(field.pieces) do
    for bit = piece.low, piece.low + piece.width - 1 do
      local index = bit // 8 + 1
      list[index], value = list[index] & ~(1 << bit % 8) | (value & 1) << bit % 8, value >> 1
    end
  end
  return string.char(table.unpack(list))
end

-- LLVM decodes an opcode only if the fields that it does not use are clear, so each format is tried with each
-- number of operands.
local function opcode_sweep(examples)
  local patterns, lines = {}, {}
  for _, inst in ipairs(examples) do patterns[inst.format .. " " .. #inst.operands .. " " .. #inst.bytes] = inst end
  for _, inst in pairs(patterns) do
    for _, field in ipairs(inst.layout) do
      for value = 0, field.name:find "^op[xy]?$" and (1 << field.width) - 1 or -1 do
        lines[#lines + 1] = listed(with_field(inst.bytes, field, value))
      end
    end
  end
  table.sort(lines)
  return lines
end

local function compare_opcodes(isa, examples)
  local seen = {}
  for _, theirs in ipairs((run(isa, opcode_sweep(examples), "-disassemble"))) do
    local ours, mnemonic = isa:decode(theirs.bytes), theirs.text:match "%S+"
    -- LLVM marks an operand that it does not take with a comment.
    local comparable = ours and #ours.warnings == 0 and not theirs.text:find "/%*"
    local same = ours and ours.text:match "%S+" == mnemonic and (not comparable or ours.text == theirs.text)
    if not same and not seen[mnemonic] then
      seen[mnemonic] = true
      differ("%s: %s is %s in LLVM, and %s here", isa.name, listed(theirs.bytes), theirs.text, ours or "nothing")
    end
  end
end

local function compare_processors()
  local help = process.run { llvm_mc, "-triple=amdgcn", "-mcpu=help" }
  for name in (help.out .. help.err):gmatch "Select the (%S+) processor" do
    if not name:find "^generic" and not pcall(wavesh.target, name) then differ("only LLVM has %s", name) end
  end
end

local names = { table.unpack(arg, 2) }
if #names == 0 then
  compare_processors()
  for index, isa in ipairs(wavesh.targets()) do names[index] = isa.name end
end
for _, name in ipairs(names) do
  local isa = wavesh.target(name)
  local examples = compare_examples(isa)
  -- LLVM has no disassembler for gfx6 and gfx7.
  if not isa.name:find "^gfx[67]" then compare_opcodes(isa, examples) end
end
print(("%d differences on %d processors"):format(differences, #names))
os.exit(differences == 0)
