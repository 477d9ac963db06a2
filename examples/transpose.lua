-- Transposes a matrix with the kernel in transpose.s, and checks every element.
local wavesh = require "wavesh"

local ROWS, COLUMNS, TILE = 48, 80, 16

local values = {}
for index = 1, ROWS * COLUMNS do values[index] = index / 4 end
local matrix = wavesh.array.from_values("f32", values, { ROWS, COLUMNS })

local module = wavesh.load((arg[0]:gsub("%.lua$", ".s")))
local from, to = module:buffer(matrix), module:buffer(#matrix.bytes)
local result = module:launch("transpose", {
  groups = { COLUMNS // TILE, ROWS // TILE },
  group_size = { TILE, TILE },
  args = { from, to, ROWS, COLUMNS },
  checks = true,
})

local transposed = wavesh.array.from_bytes("f32", to:bytes(), { COLUMNS, ROWS }):rows()
for row, elements in ipairs(matrix:rows()) do
  for column, element in ipairs(elements) do assert(transposed[column][row] == element) end
end
assert(#result.findings == 0)
print(("transposed %d x %d elements in %d instructions"):format(ROWS, COLUMNS, result.steps))
