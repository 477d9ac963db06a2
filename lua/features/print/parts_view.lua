-- What `print --parts` adds: each float's fields, its exact value and its neighbours.
local wavesh = require "wavesh"
local style = wavesh.style

local COLUMNS = { { key = "name", paint = style.dim }, { key = "bits" }, { key = "meaning", paint = style.accent } }

---@param floats wavesh.FloatParts[]
return function(floats)
  for _, float in ipairs(floats) do
    print(("%s  %s(%s), %s"):format(float.hex, float.type, float.text, float.class))
    local rows = {}
    for index, field in ipairs(float.fields) do
      rows[index] = { name = field.name, bits = field.binary, meaning = field.meaning }
    end
    for _, side in ipairs { "below", "above" } do
      if float[side] then rows[#rows + 1] = { name = side, bits = float[side].hex, meaning = float[side].text } end
    end
    wavesh.tabular.write(COLUMNS, rows, { header = false, indent = "  " })
    if float.exact then print(("  %s   %s"):format(style.dim "exactly", float.exact)) end
  end
end
