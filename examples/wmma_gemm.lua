-- Runs the tiled GEMM of wmma_gemm.s, and checks it against a product taken here.
local wavesh = require "wavesh"
local array = wavesh.array

local M, N, K, TILE = 64, 96, 80, 32

-- Eighths add up without rounding, so any order of summing gives the same bits.
local function random_matrix(rows, columns)
  local values = {}
  for index = 1, rows * columns do values[index] = math.random(-16, 16) / 8 end
  return array.from_values("f16", values, { rows, columns })
end

math.randomseed(1)
local a, b_transposed = random_matrix(M, K), random_matrix(N, K)

local module = wavesh.load((arg[0]:gsub("%.lua$", ".s")))
local d = module:buffer(4 * M * N)
module:launch("wmma_gemm", {
  groups = { N // TILE, M // TILE },
  group_size = { 128 },
  args = { module:buffer(a.bytes), module:buffer(b_transposed.bytes), d, N, K },
})

local got, columns = array.from_bytes("f32", d:bytes(), { M, N }):rows(), b_transposed:rows()
for i, row in ipairs(a:rows()) do
  for j, column in ipairs(columns) do
    local sum = 0
    for k = 1, K do sum = sum + row[k] * column[k] end
    assert(got[i][j] == sum, ("D[%d][%d] is %g, not %g"):format(i - 1, j - 1, got[i][j], sum))
  end
end
print(("The %d x %d x %d product is right."):format(M, N, K))
