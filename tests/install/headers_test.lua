-- What the headers promise to the code that includes them.
local process = require "process"
local test = require "test"

local function files(pattern, ...)
  local command = { "find", ... }
  table.move({ "-name", pattern }, 1, 2, #command + 1, command)
  local paths = {}
  for path in process.output(command):gmatch "[^\n]+" do paths[#paths + 1] = path end
  table.sort(paths)
  return paths
end

test("all headers can be included together", function()
  local lines = {}
  for _, path in ipairs(files("*.h", test.source .. "/include", test.source .. "/src")) do
    local is_template = not process.read(path):find "#ifndef ([%u_]+_H)\n#define %1\n"
    if not is_template then lines[#lines + 1] = ('#include "%s"\n'):format(path) end
  end
  test.equal(#lines > 50, true)
  local flags = process.output { "make", "-s", "--no-print-directory", "-C", os.getenv "WAVESH_BUILD",
    "print-tidy-flags" }
  local compiler = ("%s -fsyntax-only -Werror %s -x c -"):format(os.getenv "CC", flags:match "[^\n]*")
  process.output(compiler, table.concat(lines))
end)

test("the Lua module uses the public headers alone", function()
  local paths = files("*.[ch]", test.source .. "/src/lua")
  test.equal(#paths > 10, true)
  for _, path in ipairs(paths) do
    for header in process.read(path):gmatch '#include "(.-)"' do
      assert(header:find "^lua/" or header == "config.h", ("%s includes %s"):format(path, header))
    end
  end
end)
