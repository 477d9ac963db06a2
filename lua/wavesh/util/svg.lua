-- SVG pictures. Whatever goes into text or an attribute stays text.
local wavesh = require "wavesh"

---@class wavesh.svg
local svg = {}

---The advance of a character of the pictures' monospace font, as a share of its size.
svg.CHARACTER_WIDTH = 0.61

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&apos;" }

---@param value any
---@return string
function svg.escape(value)
  if math.type(value) == "float" then return (("%.2f"):format(value):gsub("%.?0+$", "")) end
  -- XML has no place for U+FFFE and U+FFFF.
  return (wavesh.text.safe(value):gsub("[&<>\"']", ENTITIES):gsub("\xef\xbf[\xbe\xbf]", "\u{fffd}"))
end

---@param name string
---@param attributes table<string, any> an underscore in a key stands for a hyphen: font_size
---@param content? string|number|string[] text, or a list of elements
---@return string
function svg.element(name, attributes, content)
  local parts = { name }
  for _, key in ipairs(wavesh.list.sorted_keys(attributes)) do
    parts[#parts + 1] = ('%s="%s"'):format(key:gsub("_", "-"), svg.escape(attributes[key]))
  end
  local tag = table.concat(parts, " ")
  if content == nil then return ("<%s/>"):format(tag) end
  local inside = type(content) == "table" and "\n" .. table.concat(content, "\n") .. "\n" or svg.escape(content)
  return ("<%s>%s</%s>"):format(tag, inside, name)
end

---A whole file, on white so that it reads on any page.
---@param width number
---@param height number
---@param elements string[]
---@return string
function svg.document(width, height, elements)
  width, height = math.ceil(width), math.ceil(height)
  local background = svg.element("rect", { width = width, height = height, fill = "white" })
  return svg.element("svg", {
    xmlns = "http://www.w3.org/2000/svg",
    width = width,
    height = height,
    viewBox = ("0 0 %d %d"):format(width, height),
    font_family = "DejaVu Sans Mono, Menlo, Consolas, monospace",
  }, wavesh.list.extend({ background }, elements)) .. "\n"
end

return svg
