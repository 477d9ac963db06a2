-- Adds up random integers with the kernel in reduction.s, and compares with Lua's own sum.
local wavesh = require "wavesh"

local COUNT, GROUP_SIZE = 10000, 256

math.randomseed(1)
local values, sum = {}, 0
for index = 1, COUNT do
  values[index] = math.random(-1000, 1000)
  sum = sum + values[index]
end

local module = wavesh.load((arg[0]:gsub("%.lua$", ".s")))
local total = module:buffer(4)
local result = module:launch("reduce", {
  groups = math.ceil(COUNT / GROUP_SIZE),
  args = { values = module:buffer(wavesh.array.from_values("i32", values)), total = total, count = COUNT },
  checks = true,
})

assert(string.unpack("<i4", total:bytes()) == sum)
assert(#result.findings == 0)
print(("the sum of %d integers is %d, after %d instructions"):format(COUNT, sum, result.steps))
