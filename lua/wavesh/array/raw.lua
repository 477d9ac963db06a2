-- Arrays as bare little-endian bytes, which say nothing of their type or shape.
local wavesh = require "wavesh"

---@class wavesh.raw
local raw = {}

---Refuses what is plainly not raw, in a file that is only taken for raw because its name says nothing.
---@param content string
function raw.check_guess(content)
  local note = "end its name in %s, or in .bin if its bytes are meant"
  if content:find "^\x93NUMPY" then wavesh.fail("this is a NumPy file", note:format ".npy") end
  local is_text = content:sub(-1) == "\n" and not content:find "[^ -~\t\r\n]"
  if is_text and content:find "%d\r?\n" then wavesh.fail("this looks like numbers as text", note:format ".csv") end
end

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
