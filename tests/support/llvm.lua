-- LLVM's tools as an oracle for the assembler.
local process = require "process"

local llvm = { TOOLS = { "llvm-mc-22", "llvm-objcopy-22", "ld.lld-22" } }

function llvm.to_hex(bytes) return (bytes:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end)) end

function llvm.from_hex(hex)
  return (hex:gsub("%s", ""):gsub("..", function(pair) return string.char(tonumber(pair, 16)) end))
end

-- The words of an llvm-mc command for a wavesh.Target.
function llvm.mc(isa, ...)
  local features = "-mattr=+wavefrontsize" .. isa.wave_size .. (isa:has "true16" and ",+real-true16" or "")
  return { "llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=" .. isa.name, features, ... }
end

-- The bytes of a section of an ELF file.
function llvm.section(path, name)
  return process.output { "llvm-objcopy-22", "-O", "binary", "--only-section=" .. name, path, "-" }
end

-- The text and bytes of each instruction in the output of -show-encoding.
function llvm.encodings(listing)
  local rows = {}
  for text, bytes in listing:gmatch "\t([^\n;]-)%s*; encoding: %[([^]]*)%]" do
    rows[#rows + 1] = { text = text, bytes = llvm.from_hex((bytes:gsub("0x", ""):gsub(",", ""))) }
  end
  return rows
end

return llvm
