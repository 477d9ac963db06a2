-- Running LLVM's last passes on given instructions, to see which waits and no-ops it puts between them.
local process = require "process"
local test = require "test"

local machine_ir = {}

local FUNCTION = [[
---
name: f%d
machineFunctionInfo: { isEntryFunction: true }
body: |
  bb.0:
  %s
  S_ENDPGM 0
...
]]

-- From registers spelled as in assembly to LLVM's names.
local function with_register_names(line)
  return (line
    :gsub("%f[%w$]([vsa])%[(%d+):(%d+)%]", function(file, first, last)
      local names = {}
      for index = tonumber(first), tonumber(last) do names[#names + 1] = file .. "gpr" .. index end
      return "$" .. table.concat(names, "_")
    end)
    :gsub("%f[%w$_]([vsa])(%d+)%.l%f[^%w_]", "$%1gpr%2_lo16")
    :gsub("%f[%w$_]([vsa])(%d+)%.h%f[^%w_]", "$%1gpr%2_hi16")
    :gsub("%f[%w$_(]([vsa])(%d+)%f[^%w_]", "$%1gpr%2")) -- but `(s32)` is a type
end

-- Each of `programs` is a list of lines of machine IR, and becomes a shader of its own. `options` are llc's, and say at
-- which pass to start. Returns a list of lines of assembly for each, up to its s_endpgm.
function machine_ir.compile(target, programs, options)
  test.needs "llc-22"
  local declarations, bodies = {}, {}
  for index, lines in ipairs(programs) do
    declarations[index] = ("  define amdgpu_cs void @f%d() { ret void }\n"):format(index)
    bodies[index] = FUNCTION:format(index, with_register_names(table.concat(lines, "\n  ")))
  end
  local assembly = process.output({ "llc-22", "-mtriple=amdgcn", "-mcpu=" .. target, "-x=mir", "-O1", "-asm-verbose=0",
    "-o", "-", table.unpack(options) }, "--- |\n" .. table.concat(declarations) .. "...\n" .. table.concat(bodies))
  local compiled = {}
  for body in assembly:gmatch "\nf%d+:(.-)\n%.Lfunc_end" do
    local lines = {}
    for line in body:gmatch "\n\t?([^\n]+)" do
      if line:find "^%l" or line:find "^%.LBB" then lines[#lines + 1] = line end
    end
    assert(table.remove(lines) == "s_endpgm", body)
    compiled[#compiled + 1] = lines
  end
  test.equal(#compiled, #programs, "programs")
  return compiled
end

return machine_ir
