-- Compiles Lua files, and prints them as a C array for embedded.h. Bytecode loads several times faster than
-- text; it keeps its line numbers, for error messages.
-- usage: lua embed.lua ARRAY ROOT FILE...
-- A FILE is a path under ROOT, which gives it its name, or else NAME=PATH.
local array, root = arg[1], arg[2]

local escapes = {}
for byte = 0, 255 do escapes[string.char(byte)] = ("\\%03o"):format(byte) end

---@param path string
---@param shown string what messages call it
---@return string bytecode
local function compile(path, shown)
  local file <close> = assert(io.open(path, "rb"))
  local chunk, why = load(file:read "a", "@wavesh:" .. shown, "t")
  if not chunk then
    io.stderr:write(why, "\n")
    os.exit(1)
  end
  return string.dump(chunk)
end

print '#include "lua/embedded.h"'
print(("const wsh_lua_file %s[] = {"):format(array))
for index = 3, #arg do
  local name, library = arg[index]:match "^([%w.]+)=(.*)"
  local bytecode = compile(library or root .. "/" .. arg[index], name or arg[index])
  name = name or arg[index]:gsub("%.lua$", ""):gsub("(/.+)/init$", "%1"):gsub("/", ".")
  print(('{"%s", "%s", %d},'):format(name, bytecode:gsub("[^%w _]", escapes), #bytecode))
end
print "{0}};"
