-- Starting a session, and telling it of places in the code by name.
local wavesh = require "wavesh"

---@class wavesh.Module
local Module = wavesh.Module
---@class wavesh.Session
local Session = wavesh.Session

---Sets a launch up under the debugger, stopped before its first instruction.
---@param name? string a kernel; nothing for the only one, or for a snippet
---@param options? wavesh.LaunchOptions
---@return wavesh.Session
function Module:debug(name, options) return wavesh.session.start(self, name, options or {}) end

---@param location wavesh.Location
---@return integer[] addresses
function Session:locate(location)
  return wavesh.code.locate(self.dispatch.module, self:wave().target, location)
end

---@param location wavesh.Location
---@param condition? wavesh.Condition
---@return integer point
function Session:break_at(location, condition)
  return self:break_at_addresses(self:locate(location), condition)
end

---Runs until the focus reaches a location, which must be one place.
---@param location wavesh.Location
---@return wavesh.Stop
function Session:run_to(location)
  local addresses = self:locate(location)
  if #addresses > 1 then wavesh.fail(("%s is %d places"):format(location, #addresses), "set a breakpoint there") end
  return self:run_to_address(addresses[1])
end
