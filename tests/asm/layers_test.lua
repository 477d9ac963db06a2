-- The assembler's files can be read in an order in which each uses only those before it.
local process = require "process"
local test = require "test"

-- For each C file, the set of the other files whose functions or tables it names.
local function read_uses()
  local code, home, uses = {}, {}, {}
  for path in process.output({ "find", test.source .. "/src/asm", "-name", "*.c" }):gmatch "[^\n]+" do
    local file <close> = assert(io.open(path))
    local name = path:match ".*/src/asm/(.*)"
    code[name] = file:read("a"):gsub("//[^\n]*", "")
    for head, defined in code[name]:gmatch "\n(%a[%w_ *]-)(wsh_[%w_]+)[([]" do
      if not head:find "^static" and not head:find "^typedef" then home[defined] = name end
    end
  end
  for name, text in pairs(code) do
    uses[name] = {}
    for word in text:gmatch "wsh_[%w_]+" do
      if home[word] and home[word] ~= name then uses[name][home[word]] = true end
    end
  end
  return uses
end

local uses = read_uses()

test("no two files call each other, directly or through others", function()
  assert(uses["encode.c"]["parse.c"], "a known call was not found")
  local pairs_of_files = {}
  for user, used in pairs(uses) do
    for name in pairs(used) do pairs_of_files[#pairs_of_files + 1] = user .. " " .. name end
  end
  test.equal(process.run({ "tsort" }, table.concat(pairs_of_files, "\n")).err, "")
end)

test("one instruction is assembled without the code for source files", function()
  for user, used in pairs(uses) do
    for name in pairs(used) do assert(user:find "^source/" or not name:find "^source/", user .. " uses " .. name) end
  end
end)
