-- The host's instructions for one of a wave, as callgrind counts them: the difference between a long loop and a short
-- one, over the instructions that the long one adds.
local process = require "process"
local wavesh = require "wavesh"

local UNROLL, ROUNDS = 128, 1000

if not process.installed "valgrind" then return print "Host instructions: skipped, for it needs valgrind" end

local CASES = {
  { "v_fma_f32 v#, v#, v8, v9", 32 },
  { "v_fma_f32 v#, v#, v8, v9", 64 },
  { "v_fma_f32 v#, v#, s2, 1.0", 32 },
  { "v_add_nc_u32 v#, v#, v8", 32 },
  { "s_branch 0", 32 },
}

local SCRIPT = [[
local isa = require("wavesh").target("gfx1100", { wave = %d })
local wave = isa:wave()
wave:set("s0", %d)
wave:run(isa:assemble %q)
]]

local folder <close> = process.folder()

local function count(pattern, lanes, rounds)
  local lines = {}
  for index = 1, UNROLL do lines[index] = pattern:gsub("#", index % 8) end
  local source = ("again:\n%s\ns_sub_u32 s0, s0, 1\ns_cbranch_scc0 again"):format(table.concat(lines, "\n"))
  local script = process.write(folder / "loop.lua", SCRIPT:format(lanes, rounds, source))
  local result = process.run { "valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", os.getenv "WAVESH",
    script }
  assert(result.status == 0, result.err)
  return tonumber(result.err:match "Collected : (%d+)")
end

local rows = {}
for index, case in ipairs(CASES) do
  local pattern, lanes = table.unpack(case)
  local added = count(pattern, lanes, 2 * ROUNDS) - count(pattern, lanes, ROUNDS)
  rows[index] = {
    instruction = pattern:gsub("#", 0),
    lanes = tostring(lanes),
    host = ("%.0f"):format(added / (ROUNDS * (UNROLL + 2))),
  }
end
print "Host instructions for one instruction of gfx1100, with the run loop"
wavesh.tabular.write({ "instruction", { key = "lanes", align = "right" }, { key = "host", align = "right" } }, rows)
