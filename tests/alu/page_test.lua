local process = require "process"
local test = require "test"

test("docs/coverage.md is current", function()
  local page = process.read(test.source .. "/docs/coverage.md")
  assert(page == require "coverage", "write it again with the command at its end")
end)
