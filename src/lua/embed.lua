-- Compiles Lua files, and prints them as a C array for embedded.h. Bytecode loads several times faster than
-- text; it keeps its line numbers, for error messages.
-- usage: lua embed.lua ARRAY ROOT PATH...
local array, root = arg[1], arg[2]

local escapes = {}
for byte = 0, 255 do escapes[string.char(byte)] = ("\\%03o"):format(byte) end

---@param path string
---@return string bytecode
local function compile(path)
  local file <close> = assert(io.open(root .. "/" .. path, "rb"))
  local chunk, why = load(file:read "a", "@wavesh:" .. path, "t")
  if not chunk then
    io.stderr:write(why, "\n")
    os.exit(1)
  end
  return string.dump(chunk)
end

print '#include "lua/embedded.h"'
print(("const wsh_lua_file %s[] = {"):format(array))
for index = 3, #arg do
  local bytecode = compile(arg[index])
  local name = arg[index]:gsub("%.lua$", ""):gsub("(/.+)/init$", "%1"):gsub("/", ".")
  print(('{"%s", "%s", %d},'):format(name, bytecode:gsub("[^%w _]", escapes), #bytecode))
end
print "{0}};"
