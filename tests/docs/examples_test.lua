-- Every script in examples/ runs. Each checks its own results.
local process = require "process"
local test = require "test"
local transcript = require "transcript"

local scripts = process.output("cd " .. process.quote(test.source) .. " && ls examples/*.wsh examples/*.lua")
local function add_case(script, source)
  test(script, function()
    assert(source:find "expect " or source:find "assert%f[%W]", "the script checks nothing")
    if source:find "clang%-22" then test.needs "clang-22" end
    local folder <close> = process.folder()
    process.output { "ln", "-s", test.source .. "/examples", folder / "examples" }
    local result = transcript.run("wavesh " .. script, folder.path)
    test.equal(result.status, 0, result.out)
  end)
end

for script in scripts:gmatch "[^\n]+" do
  local source = process.read(test.source .. "/" .. script)
  -- Trying every input would take many minutes under the sanitizers.
  if not (test.sanitized and source:find "all 2%^32") then add_case(script, source) end
end
