-- Where lines come from: a list, a script, a pipe or the terminal.
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local line = lazy "shell.line"
local new_reader = lazy "shell.reader"
local run_prompt = lazy "shell.terminal"
local script = lazy "shell.script"

local input = {}

local MAX_DEPTH = 32
local KIND_BY_EXTENSION = { lua = "lua", s = "assembly", asm = "assembly", isa = "assembly" }

---Stops early at `quit` and at Ctrl-C.
---@param shell shell.Shell
---@param next_line fun(): string?
---@param file? string what diagnostics call the source
local function run_from(shell, next_line, file)
  local reader, outer, number = new_reader(shell), shell.place, 0
  local _ <close> = wavesh.on_close(function() shell.place = outer end)
  for text in next_line do
    number = number + 1
    shell.place = file and { file = file, line = number } or outer
    reader:feed(text)
    if shell.finished or shell.interrupted then return end
  end
  reader:flush()
end

---@param shell shell.Shell
---@param lines string[]
---@param file? string
function input.run_lines(shell, lines, file)
  local number = 0
  run_from(shell, function()
    number = number + 1
    return lines[number]
  end, file)
end

---@param path string
---@return string[]
local function read_script(path)
  local content = wavesh.file.read(path, script.MAX_BYTES)
  wavesh.text.refuse_utf16(content, path)
  if content:find("\0", 1, true) then
    wavesh.fail(("%s is not a text file"):format(path),
      "wavesh dis lists binary code, and wavesh run runs a code object")
  end
  local lines = wavesh.text.lines(content)
  script.check_version(lines[1] or "", path)
  return lines
end

---@param shell shell.Shell
---@param path string
---@param script_arguments string[]
local function run_lua(shell, path, script_arguments)
  local chunk, why = loadfile(path, "t", shell.globals)
  if not chunk then wavesh.fail(why) end
  local folder = (wavesh.system.real_path(path) or path):match "^([^;?]*)/[^/]*$"
  if folder and not package.path:find(";" .. folder .. "/?.lua", 1, true) then
    package.path = package.path .. ";" .. folder .. "/?.lua"
  end
  chunk(table.unpack(script_arguments))
end

---@param path string
---@return "lua"|"assembly"|"lines"
function input.kind_of(path)
  return KIND_BY_EXTENSION[wavesh.file.extension(path)] or "lines"
end

---@param path string
---@param script_arguments string[]
function input.check_arguments(path, script_arguments)
  if input.kind_of(path) == "lua" or #script_arguments == 0 then return end
  wavesh.fail { status = "usage", message = "only a Lua script takes arguments", note = "put options before " .. path }
end

local depth = 0

---@param shell shell.Shell
---@param path string
---@param script_arguments string[] for Lua
function input.run_file(shell, path, script_arguments)
  if depth >= MAX_DEPTH then
    shell.interrupted = true -- or each level would go on to its next line, and might start over
    wavesh.fail { status = "limit", message = ("scripts are nested more than %d deep"):format(MAX_DEPTH) }
  end
  depth = depth + 1
  local _ <close> = wavesh.on_close(function() depth = depth - 1 end)
  local _ <close> = wavesh.file.protect(path)
  local kind = input.kind_of(path)
  if kind == "lua" then return run_lua(shell, path, script_arguments) end
  local lines = read_script(path)
  if kind == "lines" and script.is_declared(lines[1] or "", path) then return input.run_lines(shell, lines, path) end
  if kind == "lines" and not wavesh.listing.recognises(table.concat(lines, "\n")) then
    wavesh.fail(("the name %s does not tell what it holds"):format(path),
      "end it in .wsh for a script, .lua for Lua or .s for assembly")
  end
  for _, text in ipairs(lines) do
    if text:find "^%s*%.amdhsa_kernel%s" then
      wavesh.fail(("%s has kernels"):format(path), "wavesh run, or debug at the prompt, launches one")
    end
  end
  local outer = shell.place
  shell.place = { file = path, line = 1 }
  shell:execute(("program\n%s\nend"):format(table.concat(lines, "\n")))
  shell.place = outer
end

---@param shell shell.Shell
function input.interact(shell)
  if wavesh.system.is_terminal(io.stdin) then return run_prompt(shell) end
  local _ <close> = wavesh.file.protect "-"
  run_from(shell, function()
    io.stdout:flush()
    local text = wavesh.system.read_line(io.stdin, line.MAX_BYTES + 1)
    -- What follows so long a line is the rest of it, and may have no end.
    if text and #text > line.MAX_BYTES then shell.finished = true end
    return text and wavesh.text.without_bom(text)
  end)
end

return input
