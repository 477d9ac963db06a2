-- Loading files is most of the time to start, so a line loads only what it uses, however many features there are.
local process = require "process"
local test = require "test"

local LIST = [[
local names = {}
for name in pairs(package.loaded) do
  local is_feature = name:find "^features%." and not name:find "%.hooks$"
  local is_reader = name:find "^wavesh%.listing%." and name ~= "wavesh.listing.line" and name ~= "wavesh.listing.dump"
  if is_feature or is_reader or name:find "dkjson" then names[#names + 1] = name end
end
table.sort(names)
print("loaded: " .. table.concat(names, " "))
]]

local function loaded_by(line)
  local folder <close> = process.folder()
  local script = process.write(folder / "list.lua", LIST)
  return process.output({ os.getenv "WAVESH", "-t", "gfx1100", "-c", line, script }):match "loaded: ([^\n]*)"
end

test("an instruction or an assignment loads no feature, no reader of listings and no JSON", function()
  test.equal(loaded_by "v_add_f32 v0, 1.0, v1", "")
  test.equal(loaded_by "v1 = 3", "")
end)

test("a command loads its own file alone, by its name or by an alias", function()
  test.equal(loaded_by "expect v0 == 0", "features.lua.commands")
  test.equal(loaded_by "p v0", "features.print.commands")
end)
