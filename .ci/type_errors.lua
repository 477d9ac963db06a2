-- Prints what lua-language-server has found in the files that are not exempt, and fails if there is anything.
-- usage, from the top of the tree: lua type_errors.lua REPORT.json EXEMPT.txt
local dkjson = require "dkjson"

local failed = false

---@param place string
---@param message string
local function report(place, message)
  io.stderr:write(place, ": ", message, "\n")
  failed = true
end

---@type table<string, true>
local exempt = {}
for path in io.lines(arg[2]) do
  if not path:find "^#" then
    local file <close> = io.open(path)
    if not file then report(arg[2], path .. " is gone, so move or remove its line") end
    exempt[path] = true
  end
end

local top = assert(io.popen "pwd -P"):read "l" .. "/"
local findings = assert(dkjson.decode(assert(io.open(arg[1])):read "a"))
for uri, problems in pairs(findings) do
  local path = uri:gsub("^file://", ""):gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end)
  path = path:sub(#top + 1)
  for _, problem in ipairs(exempt[path] and {} or problems) do
    report(("%s:%d"):format(path, problem.range.start.line + 1), ("%s [%s]"):format(problem.message, problem.code))
  end
end
os.exit(not failed)
