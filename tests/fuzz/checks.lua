-- What must hold for any input to the parsers that are written in Lua: it is understood or it gets a diagnostic,
-- and never a Lua error.
local core = require "shell.core"
local line = require "shell.line"
local questions = require "wavesh.equiv.questions"
local wavesh = require "wavesh"

local checks = {}

local function is_lua_error(message) return message:find "wavesh:[%w_/]+%.lua:%d+:" end

local function try(...)
  local outcome = table.pack(pcall(...))
  local why = not outcome[1] and outcome[2]
  if not why then return table.unpack(outcome, 2, outcome.n) end
  assert(wavesh.diagnostic.is(why) and not is_lua_error(why.message), why)
  wavesh.diagnostic.render(why, "error")
end

-- An array must also survive being written and read again.
for _, name in ipairs { "csv", "npy" } do
  local codec = wavesh[name]
  checks[name] = function(content)
    try(function()
      local written = codec.encode(codec.decode(content))
      local read, again = pcall(codec.decode, written)
      if not read and again.status == "interrupted" then return end
      assert(read and codec.encode(again) == written, "it changed on the way")
    end)
  end
end

function checks.listing(content)
  local options = { target = wavesh.target "gfx1030", to_run = true, pasted = true }
  try(wavesh.listing.recognises, content)
  try(#content % 4 == 0 and wavesh.listing.code_lines or wavesh.listing.read, content, options)
end

-- The files exist only in memory, and each function is taken as far as the question that the prover would get.
function checks.equiv(content)
  if content:lower():find "%.inc" then return end -- .include and .incbin read real files
  local files = { old = content:match "^[^\f]*", new = content:match "\f(.*)" }
  function wavesh.file.read(path) return files[path] end
  function wavesh.system.kind(path) return files[path] and "file", #content end
  function questions.ask() return { verdict = "unknown", reason = "it was not asked" } end
  local options = { jobs = 1, target = #content % 2 == 0 and wavesh.target "gfx900" or nil }
  function options.each(verdict) assert(not is_lua_error(verdict.reason or ""), verdict.reason) end
  if content:find "^[-+@d]" then
    try(wavesh.equiv.diff, "old", options)
  elseif files.new then
    try(wavesh.equiv.files, "old", "new", options)
  else
    options.prefixes = #content % 3 == 0 and { "A", "B" } or nil
    try(wavesh.equiv.test, "old", options)
  end
end

-- A line can be Lua, which can do anything. One that names any of these is parsed but not run, as is one that
-- starts a long search.
local POWERFUL = {
  "_G", "_ENV", "os", "io", "debug", "load", "loadfile", "dofile", "require", "package", "string", "table", "coroutine",
  "collectgarbage", "setmetatable", "getmetatable", "rawset", "rep", "wavesh", "shell", "command", "isa", "inst",
  "wave:", "lua", "function", "source", "equiv", "find",
}

local function is_harmless(text)
  for _, word in ipairs(POWERFUL) do
    if text:lower():find("%f[%w_]" .. word:lower() .. (word:find "%w$" and "%f[^%w_]" or "")) then return false end
  end
  return true
end

local function no_file() wavesh.fail "a fuzzed line has no files" end

local function render_unseen(severity, why) wavesh.diagnostic.render(wavesh.diagnostic.from(why), severity) end

local function check_line(shell, text)
  local record, args = try(line.parse, shell, text)
  try(line.kind, shell, wavesh.listing.clean(text))
  if not is_harmless(text) then return end
  if text:find "\t$" then try(require("shell.complete").press, shell, text:sub(1, -2)) end
  if not record then return end
  args.jobs = 1
  local result = try(shell.perform, shell, record, args, text)
  if result then try(wavesh.json.encode, result) end
  if result and record.show then try(record.show, result, shell, args) end
end

-- Lines as the prompt reads, runs and shows them. One that ends in a tab is completed too.
function checks.line(content)
  wavesh.file.read, wavesh.file.write = no_file, no_file
  require("shell.report").diagnostic = render_unseen
  local shell = core.new()
  for _, text in ipairs(wavesh.list.slice(wavesh.text.lines(content), 1, 4)) do check_line(shell, text) end
  shell:reset()
end

return checks
