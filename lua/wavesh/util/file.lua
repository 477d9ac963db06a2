-- Whole files. A file that is written appears complete or not at all, and never in place of a protected input.
local wavesh = require "wavesh"
local system = wavesh.system

---@class wavesh.file
local file = { MAX_BYTES = 1 << 30 }

local CHUNK_BYTES = 1 << 20

---@param verb string
---@param path string
---@param why string Lua's message, which may start with a path
local function fail(verb, path, why)
  wavesh.fail { status = "io", message = ("cannot %s %s: %s"):format(verb, path, why:match ".*: (.*)" or why) }
end

---@param path? string
---@return string extension in lower case and without its dot; empty where there is none
function file.extension(path) return (path or ""):lower():match "%.(%w+)$" or "" end

---Inputs that no output may replace.
---@class wavesh.file.Guard
---@field paths table<string, string> by identity
---@field takes_reads boolean

---@type wavesh.file.Guard[]
local guards = {}

---The same for all the names of a file, and of one that is yet to be made. A device or a pipe has none.
---@param path string
---@return string?
function file.identity(path)
  local kind, _, identity = system.kind(path)
  if kind then return kind == "file" and identity or nil end
  local folder, name = path:match "^(.*/)(.*)"
  local _, _, of_folder = system.kind(folder or ".")
  return ("%s/%s"):format(of_folder, name or path)
end

---@param guard wavesh.file.Guard
---@param path string
local function add_input(guard, path)
  local identity = file.identity(path == "-" and "/dev/stdin" or path)
  if identity then guard.paths[identity] = path == "-" and "standard input" or path end
end

---For `local _ <close> = file.protect(path)`: until the block ends, writing that file under any name is an error.
---@param path? string without one, every file that is read in the block is protected
---@return table
function file.protect(path)
  local guard = { paths = {}, takes_reads = not path }
  if path then add_input(guard, path) end
  guards[#guards + 1] = guard
  return wavesh.on_close(function() table.remove(guards, wavesh.list.find(guards, guard)) end)
end

---Tells `protect` of files that were read by other means.
---@param paths string[]
function file.note_reads(paths)
  for _, guard in ipairs(guards) do
    for _, path in ipairs(paths) do
      if guard.takes_reads then add_input(guard, path) end
    end
  end
end

---@param path string "-" is standard input
---@param limit? integer in bytes; file.MAX_BYTES unless given
---@return string
function file.read(path, limit)
  limit = limit or file.MAX_BYTES
  local function check(size)
    if size <= limit then return end
    wavesh.fail { status = "limit", message = ("%s is over the limit of %g MiB"):format(path, limit / (1 << 20)) }
  end
  local stream, why = io.stdin, nil
  if path ~= "-" then stream, why = io.open(path, "rb") end
  if not stream then fail("read", path, why) end
  local _ <close> = path ~= "-" and stream
  file.note_reads { path }
  local kind, size = system.kind(path)
  if kind == "file" then check(size) end

  -- A file that comes in one chunk is never copied.
  local chunks, total, wanted = {}, 0, kind == "file" and size + 1 or CHUNK_BYTES
  while true do
    local chunk, failure = stream:read(total == 0 and wanted or CHUNK_BYTES)
    if failure then fail("read", path, failure) end
    if not chunk then return #chunks == 1 and chunks[1] or table.concat(chunks) end
    chunks[#chunks + 1], total = chunk, total + #chunk
    check(total)
  end
end

---Opens what to write to. A device or a pipe cannot be replaced, so it is written directly.
---@param path string
---@return file* stream, string? temporary
local function open_for(path)
  local kind, identity = system.kind(path), file.identity(path)
  for _, guard in ipairs(guards) do
    local input = guard.paths[identity]
    if input then
      wavesh.fail(("the output %s would replace %s, which is being read"):format(path, input), "give it another name")
    end
  end
  local stream, detail
  if kind and kind ~= "file" then
    stream, detail = io.open(path, "wb")
  else
    stream, detail = system.create_beside(system.real_path(path) or path)
  end
  if not stream then fail("write", path, detail) end
  return stream, detail
end

---Raises now what `write` would raise for a path, before the work that makes the content.
---@param path string
function file.check_writable(path)
  if path == "-" or system.kind(path) == "other" then return end -- opening a pipe would end it for its reader
  local stream, temporary = open_for(path)
  stream:close()
  os.remove(temporary)
end

---@param path string "rows.csv"
---@return string path the same if it is free; otherwise "rows.partial.csv", or with a number if that is taken too
local function partial_name(path)
  if not system.kind(path) then return path end
  local stem, extension = path:match "^(.*[^/])(%.%w+)$"
  for number = 1, math.maxinteger do
    local name = ("%s.partial%s%s"):format(stem or path, number > 1 and number or "", extension or "")
    if not system.kind(name) then return name end
  end
  return path
end

---Writes a file beside `path` and renames it, so that a failure leaves what was there. If the function raises a
---diagnostic that has `partial` results, what it has written is kept, but never in place of another file.
---@param path string "-" is standard output
---@param content string|fun(output: file*) the bytes, or a function that writes them
function file.write(path, content)
  local function produce(stream)
    if type(content) == "function" then return content(stream) end
    local written, why = stream:write(content)
    if not written then fail("write", path, why) end
  end
  if path == "-" then return produce(io.stdout) end

  local stream, temporary = open_for(path)
  local _ <close> = wavesh.on_close(function(_, raised)
    local is_whole = io.type(stream) == "file" and stream:close()
    if not temporary then return end
    local aside = is_whole and wavesh.diagnostic.is(raised) and raised.partial and partial_name(path)
    if aside and os.rename(temporary, aside) then
      raised.note = "they are in " .. aside .. (aside == path and "" or ("; %s is unchanged"):format(path))
    else
      os.remove(temporary)
    end
  end)
  produce(stream)
  local done, why = stream:close()
  if done and temporary then done, why = os.rename(temporary, system.real_path(path) or path) end
  if not done then fail("write", path, why) end
  temporary = nil
end

---Where wavesh keeps something between runs, by the XDG Base Directory Specification. The folder is made if
---it is missing.
---@param name string
---@return string? path nothing when the user has no home to write in
function file.state_path(name)
  local base, home = os.getenv "XDG_STATE_HOME" or "", os.getenv "HOME" or ""
  if not base:find "^/" then base = home:find "^/" and home .. "/.local/state" end
  if not base then return nil end
  local folder = ""
  for part in (base .. "/wavesh"):gmatch "/[^/]+" do
    folder = folder .. part
    if not system.kind(folder) and not system.make_folder(folder) then return nil end
  end
  return folder .. "/" .. name
end

return file
