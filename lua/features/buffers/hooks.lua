-- Keeps the prompt's buffers in step with the shell: `undo` takes stores back, `reset` drops the buffers, and an
-- instruction's result tells what it changed in them and in LDS.
local wavesh = require "wavesh"

local MOST_TRACKED_BYTES = 4 << 20 -- of one buffer
local MOST_SHOWN = 64 -- elements
local LDS_SHOWN_BYTES = 1 << 15 -- every target has this much

---The bytes of each buffer that is small enough to track. Those that have not changed share their string.
---@param shell shell.Shell
---@param earlier table<shell.Buffer, string>
---@return table<shell.Buffer, string>
local function contents(shell, earlier)
  local all = {}
  for _, held in pairs(shell.buffers or {}) do
    local bytes = #held.buffer <= MOST_TRACKED_BYTES and held.buffer:bytes() or nil
    all[held] = bytes == earlier[held] and earlier[held] or bytes
  end
  return all
end

---Reads the elements from the first to the last that differ.
---@param held { name: string, type: string, shape: integer[] }
---@param old string
---@param new string
---@param target wavesh.Target
---@return shell.BufferReading?
local function difference(held, old, new, target)
  if old == new then return nil end
  local first, last = 1, #new
  while old:byte(first) == new:byte(first) do first = first + 1 end
  while old:byte(last) == new:byte(last) do last = last - 1 end
  local width = wavesh.value.type(held.type, target).width
  first, last = (first - 1) * 8 // width, (last * 8 - 1) // width
  return require("features.buffers.buffers").read(held, new, target, first, math.min(last - first + 1, MOST_SHOWN))
end

---@param shell shell.Shell
---@return shell.BufferReading?
local function lds_difference(shell)
  local place = { space = "lds" }
  local readable, old = pcall(shell.last.before.read, shell.last.before, 0, LDS_SHOWN_BYTES, place)
  local lds = { name = "lds", type = "b32", shape = { LDS_SHOWN_BYTES // 4 } }
  return readable and difference(lds, old, shell.wave:read(0, LDS_SHOWN_BYTES, place), shell.target) or nil
end

---@param shell shell.Shell
---@param tracked table<shell.Buffer, string>
---@return boolean whether there are buffers, and all are small enough to copy
local function all_tracked(shell, tracked)
  for _, held in pairs(shell.buffers or {}) do
    if not tracked[held] then return false end
  end
  return next(tracked) ~= nil
end

---@param shell shell.Shell
---@param result shell.InstructionResult|shell.BlockResult
---@param before table<shell.Buffer, string>
local function report_changes(shell, result, before)
  local changes = {}
  -- `explain` starts from the copy of the wave, which should see memory as the instruction did.
  local has_own_memory = false
  local function detach_memory()
    if not has_own_memory then shell.last.before:copy_memory() end
    has_own_memory = true
  end
  if result.inst and result.text:find "_load" and all_tracked(shell, before) then detach_memory() end
  for _, name in ipairs(wavesh.list.sorted_keys(shell.buffers or {})) do
    local held = shell.buffers[name]
    local change = before[held] and difference(held, before[held], held.buffer:bytes(), shell.target)
    changes[#changes + 1] = change
    if change and shell.last then
      detach_memory()
      shell.last.before:write(held.buffer.address, before[held])
    end
  end
  local may_write_lds = result.inst and (result.text:find "^ds_" or result.text:find "%f[%w]lds%f[%W]")
  if may_write_lds then changes[#changes + 1] = lds_difference(shell) end
  result.memory = changes[1] and changes
  if shell.last then shell.last.stored = changes[1] ~= nil end
end

---@param shell shell.Shell
return function(shell)
  local before = {}

  ---@param kept table<string, shell.Buffer>
  local function keep_only(kept)
    if not shell.buffers then return end
    local buffers = require "features.buffers.buffers"
    for name in pairs(shell.buffers) do buffers.forget(shell, name) end
    for _, held in pairs(kept) do buffers.remember(shell, held) end
  end

  shell:on("wave", function() keep_only {} end)
  shell:on("executed", function(_, result) report_changes(shell, result, before) end)
  shell:on("snapshot", function()
    local kept, saved = {}, contents(shell, before)
    for name, held in pairs(shell.buffers or {}) do kept[name] = held end
    before = saved
    return function()
      keep_only(kept)
      for held, bytes in pairs(saved) do
        -- A write from outside a run clears a debug session's history.
        if held.buffer:bytes() ~= bytes then held.buffer:write(bytes) end
      end
    end
  end)

  ---@param address integer of a buffer
  ---@return integer[]
  function _G.descriptor(address)
    for _, extent in ipairs(shell.wave:buffers()) do
      if extent.address == address then return shell.target:descriptor(address, extent.size) end
    end
    wavesh.fail("descriptor takes the name of a buffer", "for any other memory: isa:descriptor(ADDRESS, SIZE)")
  end
end
