-- The format of a saved script: a first line with a version and a checksum, and then the lines as they are typed.
local wavesh = require "wavesh"

local HEADER = "# wavesh script, version "
local VERSION = 1 -- it changes when old lines would come to mean something else

local script = { MAX_BYTES = 64 << 20 }

---@param body string
---@return string content
function script.with_header(body)
  return ("%s%d, checksum %016x\n%s"):format(HEADER, VERSION, wavesh.seed_for(body), body)
end

---@param path string an existing file
---@return string? reason why replacing it might lose someone's work
function script.why_precious(path)
  local file <close> = io.open(path, "rb")
  if not file or file:read(#HEADER) ~= HEADER then return "save did not write it" end
  local content = wavesh.file.read(path, script.MAX_BYTES)
  if not content:find "^[^\n]*checksum" then return "it may have been edited since it was saved" end
  if script.with_header(content:match "\n(.*)" or "") ~= content then return "it has been edited since it was saved" end
end

---Any line of a script can be Lua, so a file must say that it is one: by its name, or by the first line that `save`
---writes. A name without an extension will do for a pipe, and for a file that starts with #!.
---@param first_line string
---@param path string
---@return boolean
function script.is_declared(first_line, path)
  local extension = wavesh.file.extension(path)
  if extension == "wsh" or first_line:find("^" .. HEADER) then return true end
  return extension == "" and (first_line:find "^#!" ~= nil or path == "-" or path:find "^/dev/" ~= nil
    or wavesh.system.kind(path) == "other")
end

---@param first_line string
---@param path string
function script.check_version(first_line, path)
  local version = tonumber(first_line:match("^" .. HEADER .. "(%d+)"))
  if not version or version <= VERSION then return end
  wavesh.fail(("%s is a script of version %s, and this wavesh reads up to version %d"):format(path, version, VERSION),
    "it was saved by a newer wavesh")
end

return script
