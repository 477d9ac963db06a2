-- Each session's list of its breakpoints and watchpoints, kept by wrapping the methods that add, delete and hit them.
local wavesh = require "wavesh"

---@class wavesh.Session
local Session = wavesh.Session

---The session keeps this very table, so a caller may add what it knows.
---@class wavesh.Point
---@field id integer
---@field kind "breakpoint"|"watchpoint"
---@field hits integer how many moves it has stopped
---@field addresses? integer[] of a breakpoint, at a place
---@field watched? wavesh.Watched

---@type table<wavesh.Session, wavesh.Point[]>
local lists = setmetatable({}, { __mode = "k" })

---@return wavesh.Point[] points in the order in which they were set
function Session:points()
  lists[self] = lists[self] or {}
  return lists[self]
end

---@param id integer
---@return wavesh.Point? point, integer? index
function Session:point(id)
  for index, point in ipairs(self:points()) do
    if point.id == id then return point, index end
  end
end

---@param name string a method's
---@param note fun(session: wavesh.Session, result: any, argument: any) runs once that has succeeded
local function after(name, note)
  local method = Session[name]
  Session[name] = function(session, ...)
    local result = method(session, ...)
    note(session, result, ...)
    return result
  end
end

after("break_at_addresses", function(session, id, addresses)
  table.insert(session:points(), { id = id, kind = "breakpoint", hits = 0, addresses = addresses })
end)
for _, name in ipairs { "break_on_finding", "break_on_nan", "break_on_infinity" } do
  after(name, function(session, id) table.insert(session:points(), { id = id, kind = "breakpoint", hits = 0 }) end)
end
after("watch", function(session, id, watched)
  table.insert(session:points(), { id = id, kind = "watchpoint", hits = 0, watched = watched })
end)
after("delete", function(session, _, id)
  local _, index = session:point(id)
  if index then table.remove(session:points(), index) end
end)
for _, move in ipairs { "continue", "step", "next", "finish", "run_to_address", "reverse_continue" } do
  after(move, function(session, stop)
    local point = stop.point and session:point(stop.point)
    if point then point.hits = point.hits + 1 end
  end)
end
