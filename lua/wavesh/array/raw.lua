-- Arrays as bare little-endian bytes, which say nothing of their type or shape.
local wavesh = require "wavesh"

---@class wavesh.raw
local raw = {}

---@param content string
---@param options wavesh.ArrayOptions
---@return wavesh.Array
function raw.decode(content, options)
  local expected = wavesh.array.expected(options)
  if not expected.type then wavesh.fail("raw bytes need a type", "give one, or use a .npy or .csv file") end
  return wavesh.array.from_bytes(expected.type, content, expected.shape, options.target)
end

---@param content wavesh.Array
---@return string
function raw.encode(content) return content.bytes end

return raw
