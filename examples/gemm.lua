-- Runs the GEMMs of wmma_gemm.s and fp4_gemm.s, and checks each against a product taken here.
local wavesh = require "wavesh"
local array, random = wavesh.array, wavesh.random(1)

local function random_list(count, draw)
  local values = {}
  for index = 1, count do values[index] = draw() end
  return values
end

-- Both kernels take A, the transpose of B, and then D, N and K. `operand` makes one of the first two, and returns
-- its numbers and the arrays that hold them.
local function multiply(kernel, m, n, k, tile, group_size, operand)
  local module, args = wavesh.load(arg[0]:match "^(.-)[^/]*$" .. kernel .. ".s"), {}
  local function add_operand(rows)
    local values, arrays = operand(rows * k)
    for _, content in ipairs(arrays) do args[#args + 1] = module:buffer(content.bytes) end
    return array.nest(values, { rows, k })
  end
  local rows, columns, d = add_operand(m), add_operand(n), module:buffer(4 * m * n)
  wavesh.list.extend(args, { d, n, k })
  module:launch(kernel, { groups = { n // tile, m // tile }, group_size = { group_size }, args = args })

  local got = array.from_bytes("f32", d:bytes(), { m, n }):rows()
  for i, row in ipairs(rows) do
    for j, column in ipairs(columns) do
      local sum = 0
      for at = 1, k do sum = sum + row[at] * column[at] end
      assert(got[i][j] == sum, ("%s: D[%d][%d] is %g, not %g"):format(kernel, i - 1, j - 1, got[i][j], sum))
    end
  end
  print(("%s: the %d x %d x %d product is right."):format(kernel, m, n, k))
end

-- Eighths add up without rounding, so any order of summing gives the same bits.
multiply("wmma_gemm", 64, 96, 80, 32, 128, function(count)
  local values = random_list(count, function() return random(-16, 16) / 8 end)
  return values, { array.from_values("f16", values) }
end)

-- The scales stay close enough for every sum to fit f32, so nothing is rounded here either.
multiply("fp4_gemm", 32, 48, 256, 16, 64, function(count)
  local BLOCK, MAGNITUDES = 32, { 0, 0.5, 1, 1.5, 2, 3, 4, 6 }
  local values = random_list(count, function() return MAGNITUDES[random(#MAGNITUDES)] * (2 * random(0, 1) - 1) end)
  local scales, scaled = random_list(count // BLOCK, function() return 2 ^ random(-1, 1) end), {}
  for index, value in ipairs(values) do scaled[index] = value * scales[(index - 1) // BLOCK + 1] end
  return scaled, { array.from_values("fp4", values), array.from_values("e8m0", scales) }
end)
