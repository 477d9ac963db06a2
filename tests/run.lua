-- Runs each test file in a process of its own and adds up what they print: one line a case, starting with
-- "ok", "FAIL" or "skip". A file is tests/AREA/NAME_test.lua, or the program built from NAME_test.c.
-- `make check` runs this with the tests' environment; words as arguments pick files by their paths.
local source, build = os.getenv "WAVESH_SOURCE", os.getenv "WAVESH_BUILD"
local words = { ... }
local process = require "process"
local quote = process.quote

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

local SECONDS_FOR_A_FILE = tonumber(os.getenv "TEST_TIMEOUT") or 1800 -- only so that a hang ends

-- Runs the files on all cores, each into a log of its own. Gives the path, log and exit status of each as it ends.
local function finished(paths, folder)
  local jobs = {}
  for index, path in ipairs(paths) do
    local job = "start=$(date +%%s); timeout %d %s >%s 2>&1 </dev/null; echo %d $? $(($(date +%%s) - start))\0"
    jobs[index] = job:format(SECONDS_FOR_A_FILE, command(path), quote(folder / index), index)
  end
  local list = quote(process.write(folder / "jobs", table.concat(jobs)))
  local ends = io.popen('xargs -0 -r -n 1 -P "$(getconf _NPROCESSORS_ONLN)" sh -c <' .. list)
  return function()
    local index, status, seconds = ends:read("n", "n", "n")
    if index then return paths[index], process.read(folder / index), status, seconds end
  end
end

local totals = { ok = 0, FAIL = 0, skip = 0 }

-- CI installs every tool, so there a skip is a failure. Only the captures from GPUs cannot be installed.
local function may_skip(line)
  return not os.getenv "WAVESH_NO_SKIPS" or line:find ": WAVESH_SHARED is not set$"
end

local function report(path, log, status, seconds)
  local counts, remarks = { ok = 0, FAIL = 0, skip = 0 }, {}
  for line in log:gmatch "[^\n]+" do
    local verdict = line:match "^(%a+) "
    if verdict == "skip" and not may_skip(line) then verdict = "FAIL" end
    if counts[verdict] then counts[verdict] = counts[verdict] + 1 end
    if verdict ~= "ok" then remarks[#remarks + 1] = "    " .. line .. "\n" end
  end
  if counts.FAIL == 0 and (status ~= 0 or counts.ok + counts.skip == 0) then
    counts.FAIL = 1
    remarks[#remarks + 1] = ("    FAIL after %d cases, with exit status %d\n"):format(counts.ok, status)
  end
  for verdict, count in pairs(counts) do totals[verdict] = totals[verdict] + count end
  local verdict = counts.FAIL > 0 and "FAIL" or "ok"
  io.write(("%-4s %-48s %5d cases %3d s\n"):format(verdict, path, counts.ok + counts.FAIL, seconds))
  io.write(table.concat(remarks)):flush()
end

do
  local folder <close> = process.folder()
  local paths, reported = test_files(), 0
  for path, log, status, seconds in finished(paths, folder) do
    report(path, log, status, seconds)
    reported = reported + 1
  end
  assert(reported == #paths, "some test files did not report")
end
if totals.skip > 0 then print(("Skipped: %d"):format(totals.skip)) end
print(("%d passed, %d failed"):format(totals.ok, totals.FAIL))
os.exit(totals.FAIL == 0 and totals.ok > 0)
