-- wavesh run: a kernel or a snippet from a file, to its end.
local buffers = require "features.buffers.buffers"
local launch = require "features.run.launch"
local lazy = require "shell.lazy"
local printed_view = require "features.run.printed"
local say = require "shell.views.say"
local wavesh = require "wavesh"

local elements_view = lazy "shell.views.elements"
local expected = lazy "features.run.expected"
local findings_view = lazy "features.check.findings_view"
local show_registers = lazy "shell.views.registers"
local show_statistics = lazy "features.debug.statistics_view"

local SHOWN = 64 -- elements of a buffer that has changed

local options = {
  { name = "output", alias = "out", short = "o", type = "word", many = true, value = "NAME=FILE",
    summary = "Save a buffer" },
  { name = "print", short = "p", type = "word", many = true, value = "NAME", summary = "Print all of a buffer" },
  { name = "expect", short = "e", type = "word", many = true, value = "NAME=FILE",
    summary = "Compare a buffer, and find what wrote its first wrong element" },
  { name = "atol", type = "number", value = "X", summary = "For --expect: allow this absolute error" },
  { name = "rtol", type = "number", value = "X", summary = "For --expect: allow this relative error" },
  { name = "ulps", type = "natural", value = "N", summary = "For --expect: allow this many units in the last place" },
  { name = "statistics", summary = "Count instructions, lanes and LDS bank conflicts" },
  { name = "jobs", alias = "threads", short = "j", type = "positive", value = "N",
    summary = "Use this many cores, not all" },
}

---@param prepared shell.Launch
---@param name string a buffer's, or its position among the arguments
---@return shell.Buffer
local function find_buffer(prepared, name)
  local names = {}
  for index, held in ipairs(prepared.buffers) do
    if held.name == name or held.position and held.position == tonumber(name) then return held end
    names[index] = held.name
  end
  local note = #names > 0 and wavesh.text.suggest(name, names) or nil
  wavesh.fail { status = "usage", message = ("no argument is a buffer named '%s'"):format(name), note = note }
end

---@param prepared shell.Launch
---@param option string
---@param word string "NAME=FILE"
---@return shell.Buffer held, string path
local function buffer_and_file(prepared, option, word)
  local name, path = word:match "^([^=]+)=(.+)"
  if not name then wavesh.fail { status = "usage", message = ("%s takes NAME=FILE, not '%s'"):format(option, word) } end
  return find_buffer(prepared, name), path
end

---@param prepared shell.Launch
---@param args table
---@return shell.Expectation[]
local function read_expectations(prepared, args)
  for _, name in ipairs { "atol", "rtol", "ulps" } do
    local problem = args[name] and not args.expect[1] and "needs --expect"
    if args[name] and args[name] ~= math.abs(args[name]) then problem = "takes a number from 0 up" end
    if problem then wavesh.fail { status = "usage", message = ("--%s %s"):format(name, problem) } end
  end
  local expectations = {}
  for index, word in ipairs(args.expect) do
    local held, source = buffer_and_file(prepared, "--expect", word)
    expectations[index] = expected.read(held, source, prepared.module.target)
  end
  return expectations
end

---This comes last, since finding a cause runs the launch again.
---@param expectations shell.Expectation[]
---@param prepared shell.Launch
---@param rewind fun()
---@param args table
---@param result table
local function compare(expectations, prepared, rewind, args, result)
  local tolerance, differs = { absolute = args.atol, relative = args.rtol, ulps = args.ulps }, false
  result.comparisons = {}
  for index, expectation in ipairs(expectations) do
    result.comparisons[index] = expected.compare(expectation, prepared.module.target, tolerance)
    differs = differs or result.comparisons[index].wrong > 0
  end
  if not differs then return end
  result.failed = true
  if not next(tolerance) and expected.has_floats(expectations, prepared.module.target) then
    table.insert(result.notes, "the comparison was exact; --rtol, --atol and --ulps allow for rounding")
  end
  local searched, note = pcall(expected.find_causes, result.comparisons, expectations, prepared, rewind, args)
  if note then table.insert(searched and result.notes or result.warnings, note) end
end

---Where to save buffers afterwards. What could stop that is raised now, before the run.
---@param prepared shell.Launch
---@param words string[]
---@return { held: shell.Buffer, path: string }[]
local function read_outputs(prepared, words)
  local outputs, taken = {}, {}
  for index, word in ipairs(words) do
    local held, path = buffer_and_file(prepared, "--output", word)
    outputs[index] = { held = held, path = path }
    wavesh.array.check_writable(path)
    local identity = path ~= "-" and wavesh.file.identity(path) or index
    if taken[identity] then
      wavesh.fail { status = "usage", message = ("%s and %s would write the same file"):format(taken[identity], word) }
    end
    taken[identity] = word
  end
  return outputs
end

---One that fails does not cost the others.
---@param outputs { held: shell.Buffer, path: string }[]
---@param target wavesh.Target
---@param result table
local function write_outputs(outputs, target, result)
  if result.error then return table.insert(result.notes, outputs[1] and "the run stopped, so no file was written") end
  for _, output in ipairs(outputs) do
    local written, why = pcall(wavesh.array.write, output.path, buffers.content(output.held, target))
    if written then
      table.insert(result.files, output.path)
    elseif result.error then
      table.insert(result.warnings, why)
    else
      result.error = wavesh.diagnostic.from(why)
    end
  end
end

---@param shell shell.Shell
---@param args table
---@return table
local function run(shell, args)
  local _ <close> = wavesh.file.protect()
  local prepared = launch.prepare(shell, args)
  local module, settings = prepared.module, prepared.options
  local outputs, saved, printed = read_outputs(prepared, args.output), {}, {}
  for _, output in ipairs(outputs) do saved[output.held] = true end
  local expectations = read_expectations(prepared, args)
  for _, expectation in ipairs(expectations) do saved[expectation.held] = true end
  local rewind = expectations[1] and expected.mark(prepared)
  for _, name in ipairs(args.print) do printed[find_buffer(prepared, name)] = true end
  local before, first_wave = {}, settings.wave and settings.wave:clone()
  for _, held in ipairs(prepared.buffers) do before[held] = not saved[held] and held.buffer:bytes() end

  settings.statistics, settings.threads, settings.progress = args.statistics, args.jobs, true
  local dispatch = module:dispatch(prepared.name, settings)
  local result = wavesh.launch.finish(dispatch, settings)
  printed_view.add(result, result.printed)
  result.printed = nil
  result.kernel, result.target = prepared.name, module.target.name
  result.buffers, result.files = {}, {}
  if prepared.name then
    local shape = wavesh.launch.shape(module:kernel(prepared.name), settings)
    result.groups, result.group_size = shape.groups or dispatch.groups, shape.group_size
    result.grid_size, result.cluster_size = shape.grid_size, shape.cluster_size
  end
  wavesh.list.extend(result.warnings, prepared.warnings)
  for _, held in ipairs(prepared.buffers) do table.insert(result.notes, held.note) end
  if result.findings and result.findings[1] then
    wavesh.list.extend(result.warnings, findings_view.warnings(result.findings, module))
    result.failed = wavesh.findings.count(result.findings) > 0 or nil
    result.findings = wavesh.findings.fold(result.findings)
  end
  if first_wave then
    result.registers = wavesh.registers.read_each(settings.wave, wavesh.registers.changes(settings.wave, first_wave))
  end
  for _, held in ipairs(result.error and {} or prepared.buffers) do
    local bytes = (printed[held] or not saved[held]) and held.buffer:bytes()
    if printed[held] or bytes ~= before[held] then
      local count = (printed[held] or args.json) and math.maxinteger or SHOWN
      table.insert(result.buffers, buffers.read(held, module.target, 0, count))
    end
  end
  args.stopped = result.error ~= nil
  write_outputs(outputs, module.target, result)
  if rewind and not args.stopped then compare(expectations, prepared, rewind, args, result) end
  args.module, args.title, args.has_buffers = module, prepared.title, #prepared.buffers > 0
  return result
end

---@type shell.Command
return {
  name = "run",
  summary = "Run a kernel, or a snippet of assembly",
  usage = "run [OPTION...] FILE [KERNEL] [ARGUMENT...]",
  help = launch.HELP .. "\n\nAfterwards it prints the start of each buffer that changed, or a snippet's registers. The "
    .. "exit status is 1 if the run stopped early, a check found a fault, or a buffer is not as expected.",
  example = "wavesh run saxpy.hsaco 'f32[256]:i' 'y=f32[256]' 2.5 256 -g 2 -s 128 -o y=y.npy",
  args = launch.ARGS,
  options = wavesh.list.join(launch.OPTIONS, options),
  failure = "the run has faults or wrong elements, which `findings` and `comparisons` list",
  run = run,
  show = function(result, _, args)
    local extent = (args.stopped and "stopped after " or "") .. wavesh.text.count(result.steps, "instruction")
    local function sizes(list) return (table.concat(list, "x"):gsub("x1x1$", ""):gsub("x1$", "")) end
    local groups = result.groups and sizes(result.groups)
    local grid = groups and (", %s of %s"):format(groups == "1" and "1 group" or groups .. " groups",
      sizes(result.group_size))
    if result.grid_size then grid = ("%s for %s work-items"):format(grid, sizes(result.grid_size)) end
    if result.cluster_size then grid = ("%s in clusters of %s"):format(grid, sizes(result.cluster_size)) end
    printed_view.show(result)
    local name = wavesh.text.safe(args.title or "the snippet")
    print(("%s on %s%s: %s"):format(name, result.target, grid or "", extent))
    if result.registers then show_registers(result.registers) end
    for _, reading in ipairs(result.buffers) do elements_view.show(reading) end
    if args.has_buffers and not result.error and #result.buffers == 0 and #args.output + #args.expect == 0 then
      print "No buffer changed."
    end
    for _, path in ipairs(result.files) do
      if path ~= "-" then say.written(path) end
    end
    for _, comparison in ipairs(result.comparisons or {}) do expected.show(comparison) end
    if result.statistics then show_statistics(result.statistics, args.module) end
  end,
}
