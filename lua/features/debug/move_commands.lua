-- Starting a debug session, and moving through it in both directions.
local command = require "shell.command"
local launch = require "features.run.launch"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local debugger = lazy "features.debug.debugger"
local stop_view = lazy "features.debug.stop_view"

---@param result shell.StopResult
---@param shell shell.Shell
local function show_stop(result, shell) stop_view.show(result, shell) end

local HISTORY = { name = "history", type = "positive", value = "MIB", summary = "Room for checkpoints; 256 by default" }

command {
  name = "debug",
  group = "Debug",
  summary = "Start a kernel or a snippet, stopped before its first instruction",
  usage = "debug [OPTION...] FILE [KERNEL] [ARGUMENT...]",
  help = launch.HELP .. " It starts from a copy of the shell's wave. In a lesson, debug alone starts the exercise's "
    .. "listing.",
  args = { { name = "file", type = "file", optional = true }, table.unpack(launch.ARGS, 2) },
  takes_any_words = true,
  options = { HISTORY, table.unpack(launch.OPTIONS) },
  example = { "debug sum.s", "debug saxpy.hsaco x=f32[256]:i y=f32[256] 2.5 256 -g 2 -s 128" },
  changes = true,
  run = function(shell, args)
    if not args.file then
      args.file, args.content = "listing", shell.snippet or wavesh.fail("debug needs a FILE", "such as: debug sum.s")
    end
    return debugger.start(shell, args)
  end,
  show = show_stop,
}

command {
  name = "detach",
  group = "Debug",
  summary = "Leave the debug session, and return to the shell's own wave",
  changes = true,
  run = function(shell) shell:need_debugger():leave() end,
}

---A move that faults or is interrupted stays where it has come to.
local function always() return true end

local NOT_REACHED = "the wave did not come to that place again before it ended; back returns"
local COUNT = { { name = "count", type = "positive", default = 1 } }

---@param method string the session's
---@param record table the command, less what all moves share
local function move(method, record)
  record.group, record.changes, record.repeats = "Debug", true, method ~= "go_to_instruction"
  record.stopped_half_way, record.show = always, record.show or show_stop
  record.run = record.run or function(shell, args)
    local result = shell:need_debugger():move(method, args.count, args.json)
    result.backward = method == "reverse_continue" or nil
    return result
  end
  command(record)
end

move("step", {
  name = "step",
  aliases = { "s", "si", "stepi" },
  summary = "Execute the wave's next instructions",
  help = "The other waves of the work-group run when this one waits for them, past their breakpoints. A step from a "
    .. "wave that has ended goes to the one that runs next.",
  args = COUNT,
  example = "step 4",
})

move("next", {
  name = "next",
  aliases = { "n", "ni", "nexti" },
  summary = "As step, but a call counts as one instruction",
  args = COUNT,
})

move("finish", { name = "finish", summary = "Run until the wave returns from its function" })

move("continue", { name = "continue", aliases = { "c" }, summary = "Run to a breakpoint, a watchpoint or the end" })

move("run_to", {
  name = "until",
  aliases = { "u" },
  summary = "Run until the wave reaches a place, or leaves a loop",
  help = "A place is written as for break. Without one it is the instruction after this, so at the branch that closes "
    .. "a loop, until runs the rest of the loop.",
  args = { { name = "place", type = "rest", optional = true } },
  takes_any_words = true,
  example = { "until done", "until 42" },
  run = function(shell, args)
    local active = shell:need_debugger()
    local _, following = active:lines(active.session:place().pc, 0, 0)
    local place = args.place or following or wavesh.fail "no instruction comes after this one"
    local result = active:move("run_to", place, args.json)
    if result.state == "ended" then result.notes = wavesh.list.join(result.notes or {}, { NOT_REACHED }) end
    return result
  end,
})

move("back", {
  name = "back",
  aliases = { "reverse-step", "rs" },
  summary = "Take back the wave's last instructions",
  help = "Registers, LDS, memory and the other waves all go back to how they were.",
  args = COUNT,
  example = "back 4",
})

move("reverse_continue", {
  name = "reverse-continue",
  aliases = { "rc" },
  summary = "Run backwards to a breakpoint, a watchpoint or the start",
  help = "A watchpoint stops just before the instruction that made the change.",
})

move("go_to_instruction", {
  name = "goto",
  summary = "Go to a moment of the run, forwards or backwards",
  help = "Time counts the instructions of all waves, and who tells it. goto turns to the wave whose instruction "
    .. "runs at that time, and to the lane that who named there. goto 0 starts the run again.",
  args = { { name = "time", type = "natural" } },
  example = "goto 0",
  run = function(shell, args)
    local active = shell:need_debugger()
    local result = active:move("go_to_instruction", args.time)
    for _, write in ipairs(active.named or {}) do
      if write.time == result.time and write.place.lane and not active.lane then
        shell.lane, result.lane = write.place.lane, write.place.lane
      end
    end
    return result
  end,
  show = function(result, shell)
    print(wavesh.style.dim("At time " .. result.time))
    show_stop(result, shell)
  end,
})

---@param active shell.Debugger
---@return table
local function list_waves(active)
  local session, rows = active.session, {}
  for number = 0, session.wave_count - 1 do
    local row = session:place(number)
    row.current, row.place = number == session:place().wave, wavesh.code.place(active.module, row.pc)
    row.exec = wavesh.value.hex(session:wave(number):get "exec", active.shell.wave.lanes)
    rows[number + 1] = row
  end
  return { waves = rows, group = rows[1].group, id = session.dispatch.group, time = rows[1].time }
end

command {
  name = "wave",
  group = "Debug",
  summary = "List the work-group's waves, or turn to one",
  help = "One work-group is resident at a time. Naming another runs forwards or backwards to its start. Groups are "
    .. "numbered from 0, x fastest.",
  args = { { name = "number", type = "natural", optional = true } },
  options = { { name = "group", short = "g", type = "natural", value = "N", summary = "Go to this work-group" } },
  example = { "wave", "wave 2", "wave 1 --group 7" },
  changes = function(args) return args.number ~= nil or args.group ~= nil end,
  stopped_half_way = always,
  run = function(shell, args)
    local active = shell:need_debugger()
    local session = active.session
    if not args.number and not args.group then return list_waves(active) end
    if args.group and args.group ~= session:place().group then
      local stop = session:go_to_group(args.group)
      if stop.reason == "end" then
        wavesh.fail(("there is no group %d: the last is %d"):format(args.group, stop.group))
      end
      if stop.reason ~= "arrived" then return active:report(stop) end
    end
    session:focus(args.number or 0)
    return active:report()
  end,
  show = function(result, shell)
    if not result.waves then return show_stop(result, shell) end
    print(("Group %d (%s) at time %d"):format(result.group, table.concat(result.id, ", "), result.time))
    for _, row in ipairs(result.waves) do row.mark = row.current and "=>" or nil end
    local mark = { key = "mark", title = "", paint = wavesh.style.good }
    wavesh.tabular.write({ mark, { key = "wave", align = "right" }, "state", { key = "steps", align = "right" },
      "exec", "place" }, result.waves)
  end,
}
