-- Looking at a program: its code, its memory, its past, and what the counters have seen.
local arguments = require "shell.arguments"
local command = require "shell.command"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local show_listing = lazy "features.debug.listing_view"
local show_memory = lazy "features.debug.memory_view"
local show_statistics = lazy "features.debug.statistics_view"
local stop_view = lazy "features.debug.stop_view"
local trail = lazy "features.debug.trail"
local watch_target = lazy "features.debug.watch_target"

local LISTED_BEFORE, LISTED_LINES = 4, 12
local DEFAULT_ELEMENTS, MOST_ELEMENTS = 16, 1 << 16

---The session if there is one, or else the monitor of the shell's own wave.
---@param shell shell.Shell
---@return wavesh.Session|wavesh.Monitor, wavesh.Module?
local function observer(shell)
  if shell.debugger then return shell.debugger.session, shell.debugger.module end
  return shell.wave and shell.checks.monitor
end

command {
  name = "list",
  aliases = { "l" },
  group = "Debug",
  summary = "Show the code around the wave, or around a place",
  help = "A place is written as for break. Another list goes on from the last.",
  args = { { name = "place", type = "rest", optional = true } },
  takes_any_words = true,
  example = { "list", "list loop" },
  repeats = true,
  run = function(shell, args)
    local active = shell:need_debugger()
    local goes_on = not args.place and active.listed
    local address = args.place and active.session:locate(args.place)[1] or goes_on or active.session:place().pc
    local before = goes_on and 0 or LISTED_BEFORE
    local lines, following = active:lines(address, before, LISTED_LINES - 1 - before)
    active.listed = following
    if #lines == 0 then wavesh.fail(("there is no code at 0x%x"):format(address), "back returns to where there is") end
    return { code = lines }
  end,
  show = function(result) show_listing(result.code) end,
}

---@param module wavesh.Module
---@param address integer
---@return { address: integer, symbol: string, place?: string, line?: integer }
local function frame_at(module, address)
  local line = module:line(address)
  local place = line and wavesh.code.place(module, address)
  local symbol = wavesh.code.in_function(module, address)
  return { address = address - module.base, symbol = symbol, place = place, line = line and line.number }
end

command {
  name = "backtrace",
  aliases = { "bt", "where" },
  group = "Debug",
  summary = "List the calls that led the wave to where it stands",
  help = "The first line is the wave's place, and each of the others a call that has not returned. A function that "
    .. "was inlined, or reached by a tail call, has no line of its own.",
  run = function(shell)
    local active = shell:need_debugger()
    local frames = { frame_at(active.module, active.session:place().pc) }
    for index, address in ipairs(active.session:calls()) do frames[index + 1] = frame_at(active.module, address) end
    return { frames = frames }
  end,
  show = function(result)
    for index, frame in ipairs(result.frames) do
      local place = frame.place and " at " .. frame.place or ""
      print(("%s %s%s"):format(wavesh.style.dim(("#%-2d"):format(index - 1)), frame.symbol, place))
    end
  end,
}

---@param name string
---@param target wavesh.Target
---@return boolean whether it is a type of one element, in whole bytes
local function is_showable(name, target)
  local of = wavesh.value.type(name, target)
  return of ~= nil and of.count == 1 and of.width % 8 == 0
end

---Takes a count and a type, in either order.
---@param shell shell.Shell
---@param words string[]
---@return integer? count, string? type
local function count_and_type(shell, words)
  local count, type_name
  for _, word in ipairs(words) do
    if is_showable(word, shell.target) then
      type_name = word
    elseif word:find "^%d" then
      count = arguments.types.positive(word, shell)
    else
      wavesh.fail(("'%s' is no count or type"):format(word),
        "a type is such as f32, bf16, i16 or u8; b8 shows bytes in hex")
    end
  end
  if count and count > MOST_ELEMENTS then wavesh.fail(("x shows at most %d values"):format(MOST_ELEMENTS)) end
  return count, type_name
end

---Without a count, as many as there are up to a few lines' worth.
---@param wave wavesh.Wave
---@param where wavesh.Watched
---@param size integer of one value
---@param count? integer
---@return string
local function read_values(wave, where, size, count)
  local options = { space = where.space, lane = where.lane }
  for tried = count and 1 or DEFAULT_ELEMENTS, 2, -1 do
    local fits, bytes = pcall(wave.read, wave, where.address, tried * size, options)
    if fits then return bytes end
  end
  return wave:read(where.address, (count or 1) * size, options)
end

command {
  name = "x",
  group = "Debug",
  summary = "Show global memory, LDS or scratch",
  usage = "x [lds|scratch] ADDRESS [COUNT] [TYPE]",
  help = "An address is Lua without spaces, and can use registers and the names of buffers. Scratch is the current "
    .. "lane's. Without a type, a buffer is shown in its own, and other memory in hex.",
  args = { { name = "words", many = true } },
  takes_any_words = true,
  example = { "x s[4:5] 8 f32", "x lds 0x40 32 f16", "x out[1][5] 1" },
  run = function(shell, args)
    local held = shell.buffers[args.words[1]:match "^&?([%w_]*)"]
    local where = watch_target.take_memory(shell, args.words)
    local count, type_name = count_and_type(shell, args.words)
    type_name = type_name or held and is_showable(held.type, shell.target) and held.type or nil
    local of = wavesh.value.type(type_name or "b32", shell.target)
    local size, values = of.width // 8, {}
    local bytes = read_values(shell.wave, where, size, count)
    for index = 1, #bytes // size do
      local bits = string.unpack("<I" .. size, bytes, (index - 1) * size + 1)
      values[index] = of.kind == "bits" and wavesh.value.hex(bits, of.width)
        or wavesh.value.numbers_text(type_name, bits, shell.target)
    end
    return { space = where.space, address = where.address, type = type_name or "b32", size = size, values = values }
  end,
  show = function(result, shell) show_memory(result, shell.wave) end,
}

command {
  name = "lane",
  group = "Debug",
  summary = "Choose the lane that expressions, explain, trace and stops are about",
  usage = "lane [NUMBER | all]",
  help = "Once a lane is chosen, a stop shows vector registers in that lane alone. lane all shows them whole again.",
  args = { { name = "lane", optional = true } },
  example = { "lane 5", "lane all" },
  replayed = true,
  run = function(shell, args)
    local lane = args.lane ~= "all" and args.lane and arguments.types.lane(args.lane, shell) or nil
    if args.lane and shell.debugger then shell.debugger.lane = lane end
    shell.lane = lane or args.lane and 0 or shell.lane
    return { lane = shell.lane, active = shell.wave:get "exec" >> shell.lane & 1 == 1 }
  end,
  show = function(result, _, args)
    if args.lane ~= "all" then
      print(("Lane %d is %s in EXEC."):format(result.lane, result.active and "on" or "off"))
    end
  end,
}

command {
  name = "who",
  group = "Debug",
  summary = "Name what last wrote a register or memory, and follow its value back",
  usage = "who [--last] REGISTER | [lds|scratch] ADDRESS [BYTES]",
  help = "It searches the run's history, and tells the time of the write, which goto takes. If that only copied the "
    .. "value, who follows it through moves, other lanes, LDS and memory to the instruction that made it. Of a whole "
    .. "register it follows the current lane, and of several dwords the first.",
  options = { { name = "last", summary = "Name the last write alone" } },
  args = { { name = "what", type = "rest" } },
  takes_any_words = true,
  example = { "who v3[5]", "who lds 0x40" },
  run = function(shell, args)
    local active = shell:need_debugger()
    local session, result = active.session, { what = args.what, is_kernel = #active.module.kernels > 0 }
    local watched = watch_target.read(shell, args.what)
    result.write = session:who(watched)
    local value = not args.last and result.write and result.write.address and watch_target.first_value(shell, watched)
    result.trail = value and trail.follow(session, value) or nil
    active.named = result.trail and result.trail.writes
    result.now, result.history_start = session:place().time, session:history().start
    if result.write and result.write.address then
      result.place = wavesh.code.place(active.module, result.write.address)
      result.code = active:lines(result.write.address, 0, 0)
      for _, line in ipairs(result.code) do line.current, line.breakpoint, line.labels = nil, nil, nil end
    end
    return result
  end,
  show = function(result) stop_view.write(result) end,
}

command {
  name = "stats",
  group = "Debug",
  summary = "Count the instructions so far by class, with lane use and LDS bank conflicts",
  run = function(shell) return observer(shell):statistics() end,
  show = function(result, shell) show_statistics(result, select(2, observer(shell))) end,
}
