-- Writing C: arrays whose equal rows are stored once, a pool of strings, enumerations, and files.
local output = {}

---@class Array
---@field declaration string
---@field rows string[]
---@field known table<string, integer>
local Array = {}
Array.__index = Array

---@param declaration string  such as "wsh_item wsh_items"
---@return Array
function output.array(declaration) return setmetatable({ declaration = declaration, rows = {}, known = {} }, Array) end

---@param row string|integer
---@return integer  its index in C
function Array:append(row)
  self.rows[#self.rows + 1] = row
  return #self.rows - 1
end

---@param rows (string|integer)[]
---@return integer  the index in C where these rows are found together
function Array:share(rows)
  local key = table.concat(rows, ",")
  if not self.known[key] then
    self.known[key] = #self.rows
    table.move(rows, 1, #rows, #self.rows + 1, self.rows)
  end
  return self.known[key]
end

---@return string
function Array:text()
  return ("const %s[] = {\n%s\n};\n"):format(self.declaration, #self.rows > 0 and table.concat(self.rows, ",\n") or "0")
end

---@param ... string|integer
---@return string  an initialiser
function output.braces(...) return "{" .. table.concat({ ... }, ",") .. "}" end

---@param name string
---@return fun(text: string?): integer  gives the offset of a string in the pool
---@return fun(): string  gives the pool's definition
function output.string_pool(name)
  local offsets, literals, size = { [""] = 0 }, { '"\\0"' }, 1
  local function add(text)
    text = text or ""
    if not offsets[text] then
      offsets[text], size = size, size + #text:gsub("\\n", "\n") + 1
      literals[#literals + 1] = '"' .. text .. '\\0"'
    end
    return offsets[text]
  end
  return add, function() return ("const char %s[] =\n%s;\n"):format(name, table.concat(literals, "\n")) end
end

---@param type string
---@param prefix string
---@param names string[]
---@param count string  the name of the enumerator after the last
---@return string
function output.enumeration(type, prefix, names, count)
  local lines = { "typedef enum " .. type .. " {" }
  for _, name in ipairs(names) do lines[#lines + 1] = "    " .. prefix .. name .. "," end
  return table.concat(lines, "\n") .. ("\n    %s\n} %s;\n"):format(count, type)
end

---Leaves a file alone if it has this text already, so that make rebuilds only what has changed.
---@param path string
---@param parts string[]
function output.write(path, parts)
  local text = "// Generated from the tables in src/isa. Do not edit.\n" .. table.concat(parts, "\n")
  local old <close> = io.open(path)
  if old and old:read "a" == text then return end
  local new = assert(io.open(path .. ".new", "w"))
  assert(new:write(text))
  assert(new:close())
  assert(os.rename(path .. ".new", path))
end

return output
