-- Compiles Lua files, and prints them as a C array for embedded.h. Bytecode loads several times faster than
-- text; it keeps its line numbers, for error messages.
-- usage: lua embed.lua ARRAY ROOT FILE...
-- A FILE is a path under ROOT, which gives it its name, or else NAME=PATH. Beside the shell's files it puts
-- shell.index, which says where the commands and hooks are, so that start-up does not grow with their number.
local array, root = arg[1], arg[2]

local escapes = {}
for byte = 0, 255 do escapes[string.char(byte)] = ("\\%03o"):format(byte) end

---@param path string
---@return string
local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

---@param source string
---@param shown string what messages call it
---@return string bytecode
local function compile(source, shown)
  local chunk, why = load(source, "@wavesh:" .. shown, "t")
  if not chunk then
    io.stderr:write(why, "\n")
    os.exit(1)
  end
  return string.dump(chunk)
end

---@param name string
---@param bytecode string
local function emit(name, bytecode)
  print(('{"%s", "%s", %d},'):format(name, bytecode:gsub("[^%w _]", escapes), #bytecode))
end

---The words that a file of commands seems to define, as the fields of a table. shell.command tries that file first.
---@param source string
---@param name string the file's
---@return string
local function index_of_commands(source, name)
  local words = {}
  for word in source:gmatch '\n  name = (%b"")' do words[#words + 1] = word end
  for aliases in source:gmatch "aliases = (%b{})" do
    for word in aliases:gmatch '%b""' do words[#words + 1] = word end
  end
  for index, word in ipairs(words) do words[index] = ("[%s] = %q,"):format(word, name) end
  return table.concat(words)
end

print '#include "lua/embedded.h"'
print(("const wsh_lua_file %s[] = {"):format(array))
local commands, hooks = {}, {}
for index = 3, #arg do
  local name, library = arg[index]:match "^([%w.]+)=(.*)"
  local source = read(library or root .. "/" .. arg[index])
  local bytecode = compile(source, name or arg[index])
  name = name or arg[index]:gsub("%.lua$", ""):gsub("(/.+)/init$", "%1"):gsub("/", ".")
  emit(name, bytecode)
  if name:find "^features%..*commands$" then commands[#commands + 1] = index_of_commands(source, name) end
  if name:find "^features%..*%.hooks$" then hooks[#hooks + 1] = ("%q,"):format(name) end
end
if commands[1] then
  local index = ("return { commands = {%s}, hooks = {%s} }"):format(table.concat(commands), table.concat(hooks))
  emit("shell.index", compile(index, "index"))
end
print "{0}};"
