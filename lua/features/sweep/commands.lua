-- Tables of results over fields, inputs, modes, targets and mnemonics.
local command = require "shell.command"
local last_instruction = require "shell.last_instruction"
local lazy = require "shell.lazy"
local report = require "shell.report"
local rewrite = require "shell.rewrite"
local say = require "shell.views.say"
local wavesh = require "wavesh"

local view = lazy "features.sweep.view"

local USAGE = "sweep [OPTION...] AXIS... [of A [then A2...]] [vs FUNCTION | vs B [then B2...]] [where CONDITION]"
local FORMATS = { "table", "csv", "markdown", "jsonl", "npy", "svg" }
-- A file of any other extension gets a table, but nobody who writes one of these expects that.
local FOREIGN_EXTENSIONS = { "json", "tsv", "xls", "xlsx", "parquet", "npz", "bin", "html", "png", "jpg", "pdf" }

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

---@class sweep.Clauses
---@field axes string[]
---@field of? string
---@field vs? string
---@field where? string

---Whether a word is more of the axis before it, as in `v1 = 1, 2`.
---@param axis string
---@param word string
---@return boolean
local function continues(axis, word)
  if word:find "^[=,]" or word:find "^%.%." then return true end
  return not word:find "=" and (axis:find "[=,]$" or axis:find "=[-%d].*%.%.$") ~= nil
end

---@param args table
---@return sweep.Clauses
local function clauses_of(args)
  local axes, clauses, open = {}, { of = args.of }, nil
  for _, word in ipairs(args.axis) do
    if word == "of" or word == "vs" or word == "where" then
      if clauses[word] then wavesh.fail(("give one '%s'"):format(word), "usage: " .. USAGE) end
      clauses[word], open = "", word
    elseif open then
      clauses[open] = wavesh.text.trim(clauses[open] .. " " .. word)
    elseif word == "then" then
      wavesh.fail("a sequence starts with 'of'", "usage: " .. USAGE)
    elseif axes[1] and continues(axes[#axes], word) then
      axes[#axes] = axes[#axes] .. word
    else
      table.insert(axes, word)
    end
  end
  for _, word in ipairs { "of", "vs", "where" } do
    if clauses[word] == "" then wavesh.fail(("nothing follows '%s'"):format(word), "usage: " .. USAGE) end
  end
  return { axes = axes, of = clauses.of, vs = clauses.vs, where = clauses.where }
end

---@param sweep wavesh.Sweep
---@param args table
---@param compares boolean
---@return string
local function format_of(sweep, args, compares)
  local extension = wavesh.file.extension(args.output)
  if not args.format and wavesh.list.find(FOREIGN_EXTENSIONS, extension) then
    wavesh.fail("a sweep is not written as ." .. extension, "use .csv, .jsonl, .md, .txt, .npy or .svg")
  end
  local format = args.format or extension == "svg" and "svg" or sweep.format_for(args.output)
  if compares and (args.group or format ~= "svg" and (format or args.output)) then
    wavesh.fail("with 'vs' a sweep gives a summary, and no rows", "-o FILE.svg draws it, and --json prints it as data")
  end
  if args.group and (format == "npy" or format == "svg") then wavesh.fail("groups are not written as ." .. format) end
  if args.ignore_nan and not compares then wavesh.fail "--ignore-nan is for a comparison with 'vs'" end
  if format == "npy" and (args.output or "-") == "-" and wavesh.system.is_terminal(io.stdout) then
    wavesh.fail(".npy is not text", "write it to a file with -o FILE.npy")
  end
  return format or args.json and "jsonl" or "table"
end

---@param shell shell.Shell
---@param text string
---@param target wavesh.Target
---@return wavesh.Inst[]
local function sequence(shell, text, target)
  local code = {}
  for index, line in ipairs(rewrite.split_at(text, "then")) do code[index] = shell:read_instruction(line, target) end
  return code
end

---Text that the present target cannot read is read for the first target of the sweep that can.
---@param shell shell.Shell
---@param clauses sweep.Clauses
---@return shell.Last last, wavesh.Inst[] code
local function subject(shell, clauses)
  if not clauses.of then return shell:need_last(), { shell:need_last().inst } end
  local targets = wavesh.list.find(clauses.axes, "target") and wavesh.generations() or {}
  for _, axis in ipairs(clauses.axes) do
    for name in (axis:match "^target=(.*)" or ""):gmatch "[^,]+" do targets[#targets + 1] = wavesh.target(name) end
  end
  local target = shell.target
  for _, line in ipairs(rewrite.split_at(clauses.of, "then")) do
    if target == shell.target then target = shell:need_last_on_any(line, targets).inst.target end
  end
  local code = sequence(shell, clauses.of, target)
  return { inst = code[#code], before = shell.wave:carry(table.unpack(code)) }, code
end

---@param sweep wavesh.Sweep
---@param wave wavesh.Wave
---@return boolean whether a register that is read, and not swept, has different values in its lanes
local function lanes_differ(sweep, wave)
  local swept = wavesh.list.pluck(sweep.axes, "name")
  for _, inst in ipairs(sweep.code) do
    for _, use in ipairs(wave:footprint(inst).reads) do
      local is_fixed = use.vector and not wavesh.list.find(swept, use.name)
      if is_fixed and #wavesh.registers.read(wave, use.name)[1].values > 1 then return true end
    end
  end
  return false
end

---@param sweep wavesh.Sweep
---@param against? string|wavesh.Inst[]
---@param output? file* for a picture
---@param options wavesh.SummaryOptions
---@return wavesh.Summary
local function summarize(sweep, against, output, options)
  local varied = 0
  for _, axis in ipairs(sweep.axes) do varied = varied + math.min(axis.values.count - 1, 1) end
  options.map = output ~= nil and (varied == 1 or varied == 2)
  if not (against or options.map) then
    wavesh.fail(("a picture of results needs one or two axes with several values, not %d"):format(varied))
  end
  local found, interruption = wavesh.diagnostic.allow_partial(sweep.summary, sweep, against, options)
  if output then assert(output:write(sweep:picture(found))) end
  found.map = nil
  return interruption and error(interruption) or found
end

---@param sweep wavesh.Sweep
---@param output file*
---@param options wavesh.WriteOptions
---@param bar wavesh.Progress
---@return wavesh.Pass
local function write_groups(sweep, output, options, bar)
  local pass, interruption = wavesh.diagnostic.allow_partial(sweep.groups, sweep, options)
  bar:clear()
  view.groups(sweep, pass.groups, output, options.format)
  return interruption and error(interruption) or pass
end

---@param sweep wavesh.Sweep
---@param against? string|wavesh.Inst[]
---@param args table
---@return wavesh.Pass
local function produce(sweep, against, args)
  local format = format_of(sweep, args, against ~= nil)
  local options = { format = format, jobs = args.jobs, ignore_nan = args.ignore_nan }
  options.first, options.last = sweep:shard(args.shard.index, args.shard.count)
  local bar <close> = wavesh.progress("sweep", options.last - options.first + 1)
  function options.progress(done) bar:update(done) end

  local pass
  wavesh.file.write(args.output or "-", function(output)
    if against or format == "svg" then
      pass = summarize(sweep, against, format == "svg" and output or nil, options)
      return
    end
    pass = (args.group and write_groups or view.rows)(sweep, output, options, bar)
  end)
  return pass
end

---@param shell shell.Shell
---@param args table
---@return shell.Result?
local function run(shell, args)
  local clauses = clauses_of(args)
  local last, code = subject(shell, clauses)
  local sweep = last.before:sweep(code, clauses.axes, {
    lane = shell:shown_lane(last.before, args.lane),
    all_bits = args.all_bits,
    seed = args.seed,
    results = args.result,
    where = clauses.where,
  })
  local is_code = clauses.vs and not wavesh.summary.call(sweep, clauses.vs)
  local against = is_code and sequence(shell, clauses.vs, last.inst.target) or clauses.vs
  local pass, interruption = wavesh.diagnostic.allow_partial(produce, sweep, against, args)

  local notes = wavesh.list.join(sweep.notes, pass.notes)
  if not args.lane and (sweep.lane ~= 0 or lanes_differ(sweep, last.before)) then
    table.insert(notes, ("these are lane %d's results; --lane picks another"):format(sweep.lane))
  end
  if sweep.where and pass.kept == 0 and not interruption then table.insert(notes, "no row meets the condition") end
  wavesh.list.extend(notes, last_instruction.notes(shell, last))
  if interruption then interruption.partial = nil end
  local file = not interruption and args.output ~= "-" and args.output or nil
  if against and (file or not args.format and args.output ~= "-") then
    pass.notes, pass.error, pass.file = notes, interruption, file
    return pass
  end
  for _, note in ipairs(notes) do report.diagnostic("note", note) end
  if interruption then error(interruption) end
  return file and { file = file, rows = pass.kept }
end

---@param result table
local function show(result)
  if result.against then view.summary(result) end
  if result.file then say.written(result.file, wavesh.text.count(result.rows or result.kept, "row")) end
end

command {
  name = "sweep",
  group = "Explore",
  summary = "Run instructions over fields, inputs, modes, targets or mnemonics",
  usage = USAGE,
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
  mnemonic=PATTERN  the mnemonics that a PCRE2 pattern matches
Fields and mnemonics apply to the last instruction of a sequence.

`where` keeps the rows that meet a condition, such as as_f32(v0) > 0.5 or, on
the bits, v1 & 3 == 0. A swept register stands for its input there, and any
other for its value after the code has run.

`vs` gives a summary in place of the rows: how many results differ, the largest
error, and a histogram. It takes other instructions, or a function of the swept
registers: identity, add, sub, mul, div, fma, rcp, sqrt, rsq, exp2, exp, log2,
log, sin2pi, cos2pi, sin, cos or tanh. -o FILE.svg draws the summary, with a
heat map if two axes vary, and -o FILE.npy writes the rows for NumPy.]],
  args = { { name = "axis", many = true, divides_after = "where" } },
  options = {
    { name = "of", type = "word", value = "'TEXT'", summary = "Another way to write of TEXT" },
    { name = "lane", type = "lane", value = "N", summary = "Show this lane's result" },
    { name = "result", type = "word", many = true, value = "REG", summary = "Read this register; may be repeated" },
    { name = "ignore-nan", summary = "With vs, take any NaN for equal to any other" },
    { name = "all-bits", summary = "Vary also the bits that the opcode does not use" },
    { name = "group", summary = "Give one row for each different result" },
    { name = "format", choices = FORMATS, summary = "The format of the rows" },
    { name = "output", short = "o", type = "file", value = "FILE", summary = "Write a file; its name sets the format" },
    { name = "seed", type = "integer", value = "N", summary = "For random values" },
    { name = "jobs", short = "j", type = "positive", value = "N", summary = "Use this many cores, not all" },
    { name = "shard", type = shard, value = "I/N", default = { index = 1, count = 1 }, summary = "Run one of N parts" },
  },
  example = {
    "sweep op_sel op_sel_hi",
    "sweep round32 v1=edges --group",
    "sweep v1=all -o cvt.csv of v_cvt_f32_f16 v0, v1",
    "sweep v1=all of v_cvt_f32_f16 v0, v1 where v0 == 0x3f800000",
    "sweep v1=all of v_sqrt_f16 v0, v1 vs sqrt",
  },
  complete = function(shell)
    local words = { "target", "mnemonic=", "of", "vs", "where" }
    wavesh.list.extend(words, last_instruction.setting_names(shell))
    for _, field in ipairs(shell.target:mode_fields()) do words[#words + 1] = field.name end
    return words
  end,
  run = run,
  show = show,
}
