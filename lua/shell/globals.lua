-- The globals of a shell's Lua lines and Lua files. Each shell has a table of its own, which starts with the standard
-- library, and whatever its code loads gets that table too.
local command = require "shell.command"
local wavesh = require "wavesh"

---@param globals table<string, any>
---@return table<string, function> loaders Lua's own, but for the globals that they give to a chunk
local function loaders_for(globals)
  local function given_or_own(...)
    if select("#", ...) == 0 then return globals end
    return ...
  end
  return {
    load = function(chunk, name, mode, ...) return load(chunk, name, mode, given_or_own(...)) end,
    loadfile = function(path, mode, ...) return loadfile(path, mode, given_or_own(...)) end,
    dofile = function(path) return assert(loadfile(path, "bt", globals))() end,
    require = function(name)
      local is_known = package.loaded[name] or package.preload[name]
      local path = not is_known and package.searchpath(name, package.path)
      if not path then return require(name) end
      local module = assert(loadfile(path, "bt", globals))(name, path)
      package.loaded[name] = module or package.loaded[name] or true
      return package.loaded[name], path
    end,
  }
end

---@param wave wavesh.Wave
---@param address integer of a buffer
---@return integer[]
local function descriptor(wave, address)
  for _, extent in ipairs(wave:buffers()) do
    if extent.address == address then return wave.target:descriptor(address, extent.size) end
  end
  return wavesh.fail("descriptor takes the name of a buffer", "for any other memory: isa:descriptor(ADDRESS, SIZE)")
end

---@param shell shell.Shell
---@return table<string, any>
return function(shell)
  local globals = {}
  ---@type table<string, any>
  local provided = loaders_for(globals)
  provided._G, provided.shell, provided.command = globals, shell, command
  function provided.descriptor(address) return descriptor(shell.wave, address) end
  for name, value in pairs(_G) do
    if not provided[name] then globals[name] = value end
  end
  return setmetatable(globals, {
    __index = function(_, name)
      local held = shell.buffers[name]
      if held then return held.address end
      return provided[name] or _G[name]
    end,
  })
end
