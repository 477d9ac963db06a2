-- Test cases, in the protocol of tests/run.lua:
--   test("name", function() test.equal(got, want) end)
local process = require "process"

local test = { source = os.getenv "WAVESH_SOURCE", build = os.getenv "WAVESH_BUILD" }

test.sanitized = (os.getenv "CFLAGS" or ""):find("-fsanitize", 1, true) ~= nil

local Skip = {}

local function run_case(_, name, body)
  local passed, why = xpcall(body, function(error_value)
    return getmetatable(error_value) == Skip and error_value or debug.traceback(tostring(error_value), 2)
  end)
  if passed then
    print("ok " .. name)
  elseif getmetatable(why) == Skip then
    print(("skip %s: %s"):format(name, why.reason))
  else
    print(("FAIL %s: %s"):format(name, (why:gsub("\n%s*%[C%]: in function 'xpcall'.*", ""))))
  end
end

function test.skip(reason) error(setmetatable({ reason = reason }, Skip)) end

-- Skips the case unless these programs are installed.
function test.needs(...)
  for _, program in ipairs { ... } do
    if not process.installed(program) then test.skip(program .. " is not installed") end
  end
end

-- The path of a file of outside data, in the folder that WAVESH_SHARED names. Skips the case without it.
function test.shared(path)
  local folder = os.getenv "WAVESH_SHARED"
  if not folder or folder == "" then test.skip "WAVESH_SHARED is not set" end
  return folder .. "/" .. path
end

local function show(value)
  if math.type(value) == "integer" then return ("%d (0x%x)"):format(value, value) end
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  local items = {}
  for key, item in pairs(value) do items[#items + 1] = ("%s = %s"):format(key, show(item)) end
  return "{ " .. table.concat(items, ", ") .. " }"
end

local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  for key, value in pairs(a) do
    if not same(value, b[key]) then return false end
  end
  return true
end

-- Tables are compared by content. `what` names the value in the message.
function test.equal(got, want, what)
  if same(got, want) then return end
  error(("%sgot %s, want %s"):format(what and what .. ": " or "", show(got), show(want)), 2)
end

function test.contains(text, part)
  if not tostring(text):find(part, 1, true) then error(("no %q in:\n%s"):format(part, text), 2) end
end

-- The function must raise an error whose message contains `part`.
function test.fails(part, body, ...)
  local passed, why = pcall(body, ...)
  if passed then error(("no error, want one with %q"):format(part), 2) end
  test.contains(why, part)
end

-- Runs the shell with these arguments and this input. Returns { out, err, status }.
function test.wavesh(arguments, input) return process.run({ os.getenv "WAVESH", table.unpack(arguments) }, input) end

return setmetatable(test, { __call = run_case })
