-- Lines of code, with marks for the program counter and for breakpoints.
local wavesh = require "wavesh"
local style, text = wavesh.style, wavesh.text

---@param lines shell.ListedLine[]
return function(lines)
  local number_width, address_width = 0, 0
  for _, line in ipairs(lines) do
    number_width = math.max(number_width, line.line and #tostring(line.line) + 2 or 0)
    address_width = math.max(address_width, #("0x%x"):format(line.address))
  end
  local margin = 4 + number_width + address_width
  for _, line in ipairs(lines) do
    for _, label in ipairs(line.labels or {}) do
      print((" "):rep(margin + 2) .. style.accent(text.safe(label) .. ":"))
    end
    local marks = (line.breakpoint and style.error "*" or " ") .. (line.current and style.good "=>" or "  ") .. " "
    local place = text.pad(line.line and line.line .. "  " or "", number_width, "right")
      .. text.pad(("0x%x"):format(line.address), address_width, "right")
    for index, piece in ipairs(text.wrap(line.text, (style.columns() or math.huge) - margin - 4, "    ")) do
      local start = index == 1 and marks .. style.dim(place) or (" "):rep(margin)
      print(start .. "    " .. (line.current and style.strong(piece) or piece))
    end
  end
end
