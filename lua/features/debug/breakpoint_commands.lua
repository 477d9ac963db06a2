-- Where a debug session stops, and what it shows on the way.
local command = require "shell.command"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local new_trace = lazy "features.debug.trace"
local stop_view = lazy "features.debug.stop_view"
local watch_target = lazy "features.debug.watch_target"

local CONDITION_HELP = "A condition is Lua. It can use registers, and the numbers wave and group. One that reads a "
  .. "vector register or lane holds if it does in any active lane."

-- What a breakpoint can wait for in place of a place: its option, the session's method, and its name in the list.
local EVENTS = {
  { name = "finding", method = "break_on_finding", what = "any finding",
    summary = "Stop after each instruction that the checks report" },
  { name = "nan", method = "break_on_nan", what = "a new NaN", summary = "Stop after an instruction that makes a NaN" },
  { name = "inf", method = "break_on_infinity", what = "a new infinity",
    summary = "Stop after an instruction that makes an infinity" },
}

---@param text string
---@return string subject, string? condition
local function split_condition(text)
  local after_pattern = text:match "^/.-/%f[%s\0]()" or 1
  local first, last = (" " .. text):find("%sif%f[^%w_]", after_pattern)
  if not first then return text end
  local condition = wavesh.text.trim(text:sub(last))
  if condition == "" then wavesh.fail("'if' needs a condition after it", "such as: if s0 == 3 and wave == 1") end
  return wavesh.text.trim(text:sub(1, first - 1)), condition
end

---@param active shell.Debugger
---@param id integer of a point that has just been set
---@param what string
---@param condition? string
---@return table
local function added(active, id, what, condition)
  local point = active.session:point(id) --[[@as shell.Point]]
  point.what, point.condition = what, condition
  local place = point.addresses and wavesh.code.place(active.module, point.addresses[1])
  return { point = point, place = place }
end

---@param active shell.Debugger
---@return { points: shell.Point[], marked: { point: integer, address: integer, line?: integer }[] }
local function list_points(active)
  local points, marked = active.session:points(), {}
  for _, point in ipairs(points) do
    for _, address in ipairs(point.addresses or {}) do
      local line = active.module:line(address)
      marked[#marked + 1] = { point = point.id, address = address - active.module.base, line = line and line.number }
    end
  end
  return { points = points, marked = marked }
end

---@param result { points?: shell.Point[], point?: shell.Point, place?: string }
local function show_points(result)
  local point = result.point
  if point then
    local others = point.addresses and #point.addresses - 1 or 0
    local where = result.place and "at " .. result.place or "on " .. wavesh.text.safe(point.what)
    if others > 0 then where = where .. " and " .. wavesh.text.count(others, "other place") end
    return print(("%s %d %s"):format(point.kind:gsub("^%l", string.upper), point.id, where))
  end
  if #result.points == 0 then return print "There are no breakpoints or watchpoints." end
  local columns = { { key = "id", align = "right" }, "kind", { key = "hits", align = "right" }, "what", "condition" }
  wavesh.tabular.write(columns, result.points)
end

command {
  name = "break",
  aliases = { "b" },
  group = "Debug",
  summary = "Stop before a place in the code",
  usage = "break [PLACE] [if CONDITION]",
  help = "A place is a label (loop, loop+8), a function (blas::dot), a line (12, sum.s:12), an address as list shows "
    .. "it (0x1c), or /PATTERN/ for each instruction whose text matches. Alone, break lists the breakpoints and "
    .. "watchpoints. An instruction makes a NaN if an element of its result is one, and no source of that element is."
    .. "\n\n" .. CONDITION_HELP,
  args = { { name = "place", type = "rest", optional = true } },
  takes_any_words = true,
  options = EVENTS,
  example = { "break loop if s0 == 3", "break /^ds_.*b128/", "break 12 if wave == 1 and v3 > 100", "break --nan" },
  replayed = true,
  complete = function(shell)
    local names = {}
    for index, symbol in ipairs(shell.debugger and shell.debugger.module:symbols() or {}) do
      names[index] = wavesh.demangle(symbol.name)
    end
    return names
  end,
  run = function(shell, args)
    local active = shell:need_debugger()
    local events = {}
    for _, event in ipairs(EVENTS) do events[#events + 1] = args[event.name] and event or nil end
    if not args.place and not events[1] then return list_points(active) end
    local place, condition = split_condition(args.place or "")
    local test = active:condition(condition)
    if events[1] then
      if place ~= "" then wavesh.fail(("--%s takes no place"):format(events[1].name)) end
      local result
      for _, event in ipairs(events) do
        local id = active.session[event.method](active.session, test)
        result = added(active, id, event.what, condition)
      end
      return events[2] and { points = active.session:points() } or result
    end
    if place == "" then
      wavesh.fail("the condition needs a place before it", "break /./ if ... tries every instruction")
    end
    return added(active, active.session:break_at(place, test), place, condition)
  end,
  show = show_points,
}

command {
  name = "watch",
  group = "Debug",
  summary = "Stop after a register, a lane or memory changes",
  usage = "watch REGISTER | [lds|scratch] ADDRESS [BYTES] [if CONDITION]",
  help = "A register is watched in every wave. An address is Lua, and can use registers and the names of buffers. "
    .. "Scratch is the current lane's.\n\n" .. CONDITION_HELP,
  args = { { name = "what", type = "rest" } },
  takes_any_words = true,
  example = { "watch v3[5] if wave == 0", "watch lds 0x40 16", "watch s[4:5]+8" },
  replayed = true,
  run = function(shell, args)
    local active = shell:need_debugger()
    local what, condition = split_condition(args.what)
    local watched = watch_target.read(shell, what)
    return added(active, active.session:watch(watched, active:condition(condition)), what, condition)
  end,
  show = show_points,
}

command {
  name = "delete",
  aliases = { "d" },
  group = "Debug",
  summary = "Remove breakpoints and watchpoints: those numbered, or all",
  args = { { name = "numbers", type = "positive", many = true, optional = true } },
  example = "delete 2",
  replayed = true,
  run = function(shell, args)
    local session, deleted = shell:need_debugger().session, {}
    for _, id in ipairs(args.numbers) do
      if not session:point(id) then
        wavesh.fail(("there is no breakpoint or watchpoint %d"):format(id), "break lists them")
      end
    end
    for _, id in ipairs(wavesh.list.pluck(session:points(), "id")) do
      if #args.numbers == 0 or wavesh.list.find(args.numbers, id) then
        session:delete(id)
        deleted[#deleted + 1] = id
      end
    end
    return { deleted = deleted }
  end,
  show = function(result)
    print(result.deleted[1] and ("Deleted %s."):format(wavesh.text.series(result.deleted, "and")) or "There are none.")
  end,
}

command {
  name = "display",
  group = "Debug",
  summary = "Show registers or an expression at every stop",
  usage = "display [REGISTER [VIEW] | EXPRESSION | off]",
  help = "It takes what print takes, or else Lua. Alone, it shows all the displays now; display off removes them.",
  args = { { name = "what", type = "rest", optional = true } },
  takes_any_words = true,
  example = { "display v3[5] f32", "display s0 * 4" },
  replayed = true,
  run = function(shell, args)
    local active, displays = shell:need_debugger(), {}
    if args.what == "off" then
      active.displays = {}
      return
    end
    for index, text in ipairs(args.what and { args.what } or active.displays) do
      displays[index] = active:display(text)
    end
    table.insert(active.displays, args.what)
    return { displays = displays }
  end,
  show = function(result) stop_view.displays(result.displays) end,
}

command {
  name = "trace",
  group = "Debug",
  summary = "Print each instruction as it runs, with its result in the current lane",
  usage = "trace [on | off | /PATTERN/]",
  help = "With a pattern, only the instructions whose text matches are printed. A line starts with the group and the "
    .. "wave, as 0.1.",
  args = { { name = "which", type = "rest", default = "on" } },
  takes_any_words = true,
  example = { "trace", "trace /^global_store/", "trace off" },
  replayed = true,
  run = function(shell, args)
    local active, source = shell:need_debugger(), args.which:match "^/(.*)/$"
    if not source and args.which ~= "on" and args.which ~= "off" then
      wavesh.fail(("'%s' is not on, off or a pattern"):format(args.which),
        ("for a pattern, write /%s/"):format(args.which))
    end
    local pattern = source and wavesh.pattern(source, { ignore_case = true })
    active.trace = args.which ~= "off" and new_trace(active, pattern) or nil
  end,
}
