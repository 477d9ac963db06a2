-- Every script in examples/ runs. Each checks its own results.
local process = require "process"
local test = require "test"
local transcript = require "transcript"

local scripts = process.output("cd " .. process.quote(test.source) .. " && ls examples/*.wsh examples/*.lua")
for script in scripts:gmatch "[^\n]+" do
  test(script, function()
    local source = process.read(test.source .. "/" .. script)
    assert(source:find "expect " or source:find "assert%f[%W]", "the script checks nothing")
    if source:find "clang%-22" then test.needs "clang-22" end
    if test.sanitized and source:find "all 2%^32" then test.skip "it would take many minutes under the sanitizers" end
    local folder <close> = process.folder()
    process.output { "ln", "-s", test.source .. "/examples", folder / "examples" }
    local result = transcript.run("wavesh " .. script, folder.path)
    test.equal(result.status, 0, result.out)
  end)
end
