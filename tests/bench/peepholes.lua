-- How many real peepholes the prover settles, by what means, and how quickly.
local peepholes = require "peepholes"
local wavesh = require "wavesh"

local QUICK = 1 -- second

local rows, by_method, slow = {}, {}, {}
for _, peephole in ipairs(peepholes) do
  local started = wavesh.system.now()
  local result = peephole.run()
  local seconds = wavesh.system.now() - started
  assert(result.verdict == peephole.verdict or result.verdict == "unknown", peephole.name)
  local key = result.verdict == "unknown" and "unknown" or ("%s by %s"):format(result.verdict, result.method)
  if not by_method[key] then
    by_method[key] = { verdict = key, count = 0, quick = 0, longest = 0 }
    rows[#rows + 1] = by_method[key]
  end
  local row = by_method[key]
  row.count, row.quick = row.count + 1, row.quick + (seconds < QUICK and 1 or 0)
  row.longest = math.max(row.longest, math.floor(seconds * 1000))
  if seconds >= QUICK then slow[#slow + 1] = ("%.1f s, %s: %s"):format(seconds, key, peephole.name) end
end

print(("peepholes: %d rewrites of ACO and LLVM"):format(#peepholes))
table.sort(rows, function(a, b) return a.verdict < b.verdict end)
wavesh.tabular.write({
  "verdict",
  { key = "count", align = "right" },
  { key = "quick", title = "in under 1 s", align = "right" },
  { key = "longest", title = "longest, ms", align = "right" },
}, rows)
for _, line in ipairs(slow) do print(line) end
