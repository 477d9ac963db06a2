-- Tables of results over fields, inputs, modes, targets and mnemonics.
local command = require "shell.command"
local last_instruction = require "shell.last_instruction"
local lazy = require "shell.lazy"
local report = require "shell.report"
local say = require "shell.views.say"
local wavesh = require "wavesh"

local view = lazy "features.sweep.view"

local FORMAT_BY_EXTENSION = { csv = "csv", jsonl = "jsonl", md = "markdown" }

---@param word string "2/8"
---@return { index: integer, count: integer }
local function shard(word)
  local index, count = word:match "^(%d+)/(%d+)$"
  index, count = math.tointeger(tonumber(index or "")), math.tointeger(tonumber(count or ""))
  if not (index and count and index >= 1 and index <= count) then
    wavesh.fail(("'%s' is not a shard"):format(word), "write I/N with I from 1 to N, as in 2/8")
  end
  return { index = index, count = count }
end

---@param args table
---@return string
local function format_of(args)
  local extension = wavesh.file.extension(args.output)
  if not args.format and (extension == "npy" or extension == "json") then
    wavesh.fail(("a sweep is not written as .%s"):format(extension), "use .csv, .jsonl, .md or .txt")
  end
  return args.format or FORMAT_BY_EXTENSION[extension] or args.json and "jsonl" or "table"
end

---Takes "of INSTRUCTION" from the end of the axes. Text that the present target cannot read is read for the first
---target of the sweep that can.
---@param shell shell.Shell
---@param args table
---@return shell.Last
local function subject(shell, args)
  local at = wavesh.list.find(args.axis, "of")
  if at then
    args.of, args.axis = table.concat(args.axis, " ", at + 1), wavesh.list.slice(args.axis, 1, at - 1)
  end
  local targets = wavesh.list.find(args.axis, "target") and wavesh.generations() or {}
  for _, axis in ipairs(args.axis) do
    for name in (axis:match "^target=(.*)" or ""):gmatch "[^,]+" do targets[#targets + 1] = wavesh.target(name) end
  end
  return shell:need_last_on_any(args.of, targets)
end

---@param sweep wavesh.Sweep
---@param wave wavesh.Wave
---@return boolean whether a register that is read, and not swept, has different values in its lanes
local function lanes_differ(sweep, wave)
  local known, footprint = pcall(wave.footprint, wave, sweep.inst)
  local swept = wavesh.list.pluck(sweep.axes, "name")
  for _, use in ipairs(known and footprint.reads or {}) do
    local is_fixed = use.vector and not wavesh.list.find(swept, use.name)
    if is_fixed and #wavesh.registers.read(wave, use.name)[1].values > 1 then return true end
  end
  return false
end

---@param shell shell.Shell
---@param args table
---@return shell.Result?
local function run(shell, args)
  local last = subject(shell, args)
  local settings = { lane = shell:shown_lane(last.before, args.lane), all_bits = args.all_bits, seed = args.seed }
  local sweep = last.before:sweep(last.inst, args.axis, settings)
  local options = { format = format_of(args), jobs = args.jobs, group = args.group, notes = sweep.notes }
  options.first, options.last = sweep:shard(args.shard.index, args.shard.count)

  local done
  local function write(output)
    options.output = output
    done = view(sweep, options)
  end
  if args.output then wavesh.file.write(args.output, write) else write(io.stdout) end
  if not args.lane and (sweep.lane ~= 0 or lanes_differ(sweep, last.before)) then
    table.insert(options.notes, ("these are lane %d's results; --lane picks another"):format(sweep.lane))
  end
  wavesh.list.extend(options.notes, last_instruction.notes(shell, last))
  for _, note in ipairs(options.notes) do report.diagnostic("note", note) end

  local wanted = options.last - options.first + 1
  if done < wanted then
    local message = ("interrupted; the first %d of %d rows are kept"):format(done, wanted)
    wavesh.fail { status = "interrupted", message = message }
  end
  return args.output and { file = args.output, rows = done } or nil
end

command {
  name = "sweep",
  group = "Explore",
  summary = "Run the last instruction over fields, inputs, modes, targets or mnemonics",
  usage = "sweep [OPTION...] AXIS... [of INSTRUCTION]",
  help = [[
Each row is one combination, run from the state that the instruction started in. An axis is one of:
  op_sel            every setting of the bits of a field that this opcode uses
  row_shl           every setting of a modifier that info lists
  omod=0,2          some values of a field; also dst_sel=BYTE_0,WORD_1
  v1                the edge values of the register's type; also v1=edges
  v1=-1..1:0.25     a range; v1=1,2.5,0x7f a list; hex is raw bits
  v1=f16x2(1,2),0   a list may have typed values
  v1=random:100     seeded random bits; v1=all for every value
  round32           a field of MODE; round32=up,down for some settings
  target            every generation; target=gfx942,gfx950 for some
  mnemonic=PATTERN  the mnemonics that a PCRE2 pattern matches]],
  args = { { name = "axis", many = true } },
  options = {
    { name = "of", type = "word", value = "'TEXT'", summary = "Sweep this, from the present state; as of does" },
    { name = "lane", type = "lane", value = "N", summary = "Show this lane's result" },
    { name = "all-bits", summary = "Vary also the bits that the opcode does not use" },
    { name = "group", summary = "Give one row for each different result" },
    { name = "format", choices = wavesh.tabular.formats, summary = "The format of the rows" },
    { name = "output", short = "o", type = "file", value = "FILE", summary = "Write a file; its name sets the format" },
    { name = "seed", type = "integer", value = "N", summary = "For random values" },
    { name = "jobs", short = "j", type = "positive", value = "N", summary = "Use this many cores, not all" },
    { name = "shard", type = shard, value = "I/N", default = { index = 1, count = 1 }, summary = "Run one of N parts" },
  },
  example = {
    "sweep op_sel op_sel_hi",
    "sweep round32 v1=edges --group",
    "sweep v1=all -o cvt.csv of v_cvt_f32_f16 v0, v1",
  },
  complete = function(shell)
    local words = wavesh.list.join({ "target", "mnemonic=" }, last_instruction.setting_names(shell))
    for _, field in ipairs(shell.target:mode_fields()) do words[#words + 1] = field.name end
    return words
  end,
  run = run,
  show = function(result) say.written(result.file, wavesh.text.count(result.rows, "row")) end,
}
