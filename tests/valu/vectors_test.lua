-- Results that others measured on GPUs or worked out, replayed by the script that comes with them.
local process = require "process"
local test = require "test"

for _, name in ipairs { "alu-amd-dot2", "alu-amd-modes", "alu-amd-trans", "alu-tg-other", "alu-tg-valu", "reports" } do
  test(name .. ".vec", function()
    local vectors = process.read(test.shared("vectors/" .. name .. ".vec"))
    local result = test.wavesh({ test.shared "bin/check-vectors.lua" }, vectors)
    assert(result.status == 0, result.out .. result.err)
  end)
end
