-- Runs each test file in a process of its own and adds up what they print: one line a case, starting with
-- "ok", "FAIL" or "skip". A file is tests/AREA/NAME_test.lua, or the program built from NAME_test.c.
-- `make check` runs this with the tests' environment; words as arguments pick files by their paths.
local source, build = os.getenv "WAVESH_SOURCE", os.getenv "WAVESH_BUILD"
local words = { ... }
local quote = require("process").quote

local function wanted(path)
  for _, word in ipairs(words) do
    if path:find(word, 1, true) then return true end
  end
  return #words == 0
end

local function test_files()
  local paths = {}
  for path in io.popen("cd " .. quote(source) .. " && find tests -name '*_test.*' | sort"):lines() do
    if (path:match "%.lua$" or path:match "%.c$") and wanted(path) then paths[#paths + 1] = path end
  end
  return paths
end

local function command(path)
  if path:match "%.c$" then return quote(build .. "/" .. path:gsub("%.c$", "")) end
  return quote(build .. "/wavesh") .. " " .. quote(source .. "/" .. path)
end

local SECONDS_FOR_A_FILE = tonumber(os.getenv "TEST_TIMEOUT") or 900 -- only so that a hang ends

local totals = { ok = 0, FAIL = 0, skip = 0 }

local function run(path)
  local counts, remarks, started = { ok = 0, FAIL = 0, skip = 0 }, {}, os.time()
  local output = io.popen(("timeout %d %s 2>&1 </dev/null"):format(SECONDS_FOR_A_FILE, command(path)))
  for line in output:lines() do
    local verdict = line:match "^(%a+) "
    if counts[verdict] then counts[verdict] = counts[verdict] + 1 end
    if verdict ~= "ok" then remarks[#remarks + 1] = "    " .. line .. "\n" end
  end
  local clean, how, status = output:close()
  if counts.FAIL == 0 and (not clean or counts.ok + counts.skip == 0) then
    counts.FAIL = 1
    remarks[#remarks + 1] = ("    FAIL after %d cases: %s %d\n"):format(counts.ok, how, status)
  end
  for verdict, count in pairs(counts) do totals[verdict] = totals[verdict] + count end
  local line = "%-4s %-48s %5d cases %3d s\n"
  io.write(line:format(counts.FAIL > 0 and "FAIL" or "ok", path, counts.ok + counts.FAIL, os.time() - started))
  io.write(table.concat(remarks)):flush()
end

for _, path in ipairs(test_files()) do run(path) end
if totals.skip > 0 then print(("Skipped: %d"):format(totals.skip)) end
print(("%d passed, %d failed"):format(totals.ok, totals.FAIL))
os.exit(totals.FAIL == 0 and totals.ok > 0)
