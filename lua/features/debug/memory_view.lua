-- Values in memory, a power of two of them to a row.
local watch_target = require "features.debug.watch_target"
local wavesh = require "wavesh"
local style, text = wavesh.style, wavesh.text

local MOST_IN_ROW = 16

---@param result { space: string, address: integer, size: integer, values: string[] }
---@param wave wavesh.Wave
return function(result, wave)
  local function label(index)
    return watch_target.name_address(wave, result.space, result.address + (index - 1) * result.size) .. ":"
  end
  local values, width, in_row = result.values, 0, MOST_IN_ROW
  for _, value in ipairs(values) do width = math.max(width, #value + 2) end
  local label_width = text.width(label(#values))
  while in_row > 1 and label_width + in_row * width > (style.columns() or 80) do in_row = in_row // 2 end
  for first = 1, #values, in_row do
    local cells = { style.dim(text.pad(label(first), label_width)) }
    for index = first, math.min(first + in_row - 1, #values) do
      cells[#cells + 1] = text.pad(values[index], width, "right")
    end
    print(table.concat(cells))
  end
end
