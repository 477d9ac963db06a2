-- The memory and graphics formats against recorded output of LLVM's.
local llvm = require "llvm"
local test = require "test"
local wavesh = require "wavesh"

for line in io.lines(test.source .. "/tests/source/encodings.txt") do
  local target, hex, text = line:match "^(gfx%S+) +(%x+) +(.*)"
  if target then
    local typed, printed = text:match "(.-)  =>  (.*)"
    test(target .. " " .. (typed or text), function()
      local isa = wavesh.target(target)
      test.equal(llvm.to_hex(assert(isa:encode(typed or text)).bytes), hex)
      test.equal(isa:decode(llvm.from_hex(hex)).text, printed or text)
    end)
  end
end
