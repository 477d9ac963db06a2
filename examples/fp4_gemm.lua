-- Runs the block-scaled fp4 GEMM of fp4_gemm.s, and checks it against a product taken here.
local wavesh = require "wavesh"
local array = wavesh.array

local M, N, K, BLOCK, TILE = 32, 48, 256, 32, 16
local FP4_MAGNITUDES = { 0, 0.5, 1, 1.5, 2, 3, 4, 6 }

-- The scales stay close enough for every sum to fit f32, so nothing is rounded.
local function random_operand(module, rows)
  local values, scales, scaled = {}, {}, {}
  for block = 1, rows * K // BLOCK do scales[block] = 2 ^ math.random(-1, 1) end
  for index = 1, rows * K do
    values[index] = FP4_MAGNITUDES[math.random(#FP4_MAGNITUDES)] * (2 * math.random(0, 1) - 1)
    scaled[index] = values[index] * scales[(index - 1) // BLOCK + 1]
  end
  return {
    values = module:buffer(array.from_values("fp4", values).bytes),
    scales = module:buffer(array.from_values("e8m0", scales).bytes),
    rows = array.nest(scaled, { rows, K }),
  }
end

math.randomseed(1)
local module = wavesh.load((arg[0]:gsub("%.lua$", ".s")))
local a, b_transposed, d = random_operand(module, M), random_operand(module, N), module:buffer(4 * M * N)
module:launch("fp4_gemm", {
  groups = { N // TILE, M // TILE },
  group_size = { 64 },
  args = { a.values, a.scales, b_transposed.values, b_transposed.scales, d, N, K },
})

local got = array.from_bytes("f32", d:bytes(), { M, N }):rows()
for i, row in ipairs(a.rows) do
  for j, column in ipairs(b_transposed.rows) do
    local sum = 0
    for k = 1, K do sum = sum + row[k] * column[k] end
    assert(got[i][j] == sum, ("D[%d][%d] is %g, not %g"):format(i - 1, j - 1, got[i][j], sum))
  end
end
print(("The %d x %d x %d product is right."):format(M, N, K))
