-- wave:sweep(code, axes): code over every combination of some fields, inputs, modes, targets and mnemonics, each from
-- the same state. This reads the words and makes the versions of the code; the library runs the rows.
local common = require "wavesh.explore.common"
local condition = require "wavesh.explore.condition"
local fields = require "wavesh.explore.fields"
local passes = require "wavesh.explore.passes"
local picture = require "wavesh.explore.sweep_picture"
local read_axis = require "wavesh.explore.axes"
local summary = require "wavesh.explore.summary"
local wavesh = require "wavesh"

local ROWS_AT_ONCE = 4096
local FORMAT_BY_EXTENSION = { csv = "csv", jsonl = "jsonl", md = "markdown", npy = "npy" }
local SWEEP_OPTIONS = { "lane", "all_bits", "seed", "warnings", "results", "where" }
local PASS_OPTIONS = { "jobs", "first", "last", "progress", "format", "ignore_nan", "map" }

---@class wavesh.SweepOptions
---@field lane? integer whose result a row holds
---@field all_bits? boolean vary also the bits of a field that the opcode does not use
---@field seed? integer for random values
---@field warnings? boolean look for what misleads in each variant, which costs a trace of it
---@field results? string[] the registers that a row reads; otherwise those of the last instruction that writes one
---@field where? string a condition on swept registers as they start, and on the others as the code leaves them

---@class wavesh.SweepRow
---@field number integer from 1
---@field values table<string, integer|string> by axis
---@field inst? wavesh.Inst the last of the code; absent where the combination has no encoding
---@field legal boolean
---@field results? wavesh.Result[] absent where it does not run
---@field problem? string why it is illegal, or does not run
---@field warning? string the first thing that misleads; only with the option `warnings`
---@field note? string on a result that is approximate or assumed

---@class wavesh.SweepGroup
---@field result string
---@field value string
---@field note? string
---@field count integer
---@field rows string the settings of the first few

---@class wavesh.WriteOptions: wavesh.PassOptions
---@field format? "table"|"cells"|"csv"|"markdown"|"jsonl"|"npy" otherwise a file's name sets it

---@class wavesh.Sweep
---@field axes wavesh.Axis[] in the order of the rows, slowest first; registers come last
---@field count integer of rows, whether they meet the condition or not
---@field code wavesh.Inst[]
---@field inst wavesh.Inst the last of the code, which fields and mnemonics apply to
---@field lane integer
---@field where? string
---@field notes string[] on its axes and its condition
---@field warnings? boolean as the option
---@field package wave wavesh.Wave
---@field package results? string[]
---@field package plan wavesh.SweepPlan
local Sweep = {}
Sweep.__index = Sweep

---@param wave wavesh.Wave
---@param given wavesh.Code
---@return wavesh.Inst[]
local function instructions(wave, given)
  local insts = {}
  for index, inst in ipairs(type(given) == "table" and given or { given }) do
    insts[index] = common.instruction(wave, inst)
  end
  return #insts > 0 and insts or wavesh.fail "a sweep needs at least one instruction"
end

---@param code wavesh.Inst[]
---@param target? wavesh.Target
---@return wavesh.Inst[]
local function retargeted(code, target)
  local moved = {}
  for index, inst in ipairs(code) do moved[index] = target and assert(inst:retarget(target)) or inst end
  return moved
end

---Another opcode on the same operands or, if it takes others, on those of its own example.
---@param inst wavesh.Inst
---@param mnemonic string
---@return wavesh.Inst
local function with_mnemonic(inst, mnemonic)
  local target = inst.target
  return inst:with_mnemonic(mnemonic) or assert(target:encode(assert(target:opcode(mnemonic)).example))
end

---@param sweep wavesh.Sweep
---@param chosen { mnemonic?: string, target?: wavesh.Target }
---@param other? wavesh.Inst[]
---@return wavesh.CodeVersion
local function version_of(sweep, chosen, other)
  local code, names = retargeted(sweep.code), {}
  if chosen.mnemonic then code[#code] = with_mnemonic(sweep.inst, chosen.mnemonic) end
  code = retargeted(code, chosen.target)
  for _, axis in ipairs(sweep.axes) do
    if axis.kind == "field" then names[#names + 1] = axis.name end
  end
  table.sort(names)
  code[#code] = fields.having(code[#code], names)
  return { code = code, other = other and retargeted(other, chosen.target) }
end

---@package
---@param other? wavesh.Inst[]
---@return wavesh.SweepPlan
function Sweep:make_plan(other)
  local versions, chosen = {}, {}
  local function add_versions(from)
    local axis = self.axes[from]
    if not axis then
      local version, problem = common.attempt(version_of, self, chosen, other)
      versions[#versions + 1] = version or { problem = problem }
    elseif axis.kind == "target" or axis.kind == "mnemonic" then
      for _, choice in ipairs(assert(axis.targets or axis.labels)) do
        chosen[axis.kind] = choice
        add_versions(from + 1)
      end
    else
      add_versions(from + 1)
    end
  end
  add_versions(1)
  return self.wave:plan_sweep {
    axes = self.axes, versions = versions, results = self.results, lane = self.lane, where = self.where,
  }
end

---@param axis integer its place in `axes`
---@param index integer from 1
---@return integer|string
function Sweep:value(axis, index) return self.plan:value(axis, index) end

---@private
---@param rows wavesh.SweepRow[]
function Sweep:add_warnings(rows)
  local points, known, warning = 1, nil, nil
  for _, axis in ipairs(self.axes) do points = points * (axis.use and axis.values.count or 1) end
  for _, row in ipairs(rows) do
    if row.results and known ~= (row.number - 1) // points then
      local wave <close> = self.wave:carry(row.inst)
      for _, axis in ipairs(self.axes) do
        if axis.kind == "mode" then wave:set_mode(axis.name, row.values[axis.name]) end
      end
      known, warning = (row.number - 1) // points, wave:warnings(row.inst)[1]
    end
    row.warning = row.results and warning and warning.message
  end
end

---For `for row in sweep:rows() do`.
---@param first? integer from 1
---@param last? integer
---@return fun(): wavesh.SweepRow?
function Sweep:rows(first, last)
  local done, stop = (first or 1) - 1, math.min(last or self.count, self.count)
  local batch, taken = {}, 0
  return function()
    while taken == #batch do
      if done >= stop then return nil end
      local range = { first = done + 1, last = math.min(done + ROWS_AT_ONCE, stop) }
      local pass = passes.run(self.plan, self.plan.rows, range)
      if pass.done < pass.total then wavesh.fail { status = "interrupted", message = "interrupted" } end
      batch, taken, done = assert(pass.rows), 0, done + pass.done
      if self.warnings then self:add_warnings(batch) end
    end
    taken = taken + 1
    return batch[taken]
  end
end

---The header of a .npy file counts its records, so it is written again if they turn out fewer.
---@private
---@param output file*
---@param options wavesh.WriteOptions
---@param put fun(bytes: string)
---@return wavesh.Pass
function Sweep:write_npy(output, options, put)
  local start = output.seek and output:seek()
  if self.where and not start then wavesh.fail "with a condition, .npy must go to a file, and not to a pipe" end
  local expected = math.max(math.min(options.last or self.count, self.count) - (options.first or 1) + 1, 0)
  put(self.plan:npy_header(expected))
  local pass = passes.run(self.plan, self.plan.write, options, put)
  if start and pass.kept ~= expected then
    assert(output:seek("set", start))
    put(self.plan:npy_header(pass.kept))
    assert(output:seek "end")
  end
  return pass
end

---@param path? string
---@return "csv"|"jsonl"|"markdown"|"npy"? format what the name of a file asks for
function Sweep.format_for(path) return FORMAT_BY_EXTENSION[wavesh.file.extension(path)] end

---Writes the rows, on all cores. After Ctrl-C this and the next two raise a diagnostic whose `partial` is the result
---for the rows so far. If the file exists, it then stays as it was, and those rows are kept under another name.
---@param output string|file*|{ write: function } a path or a stream
---@param options? wavesh.WriteOptions
---@return wavesh.Pass
function Sweep:write(output, options)
  wavesh.diagnostic.check_options(options, PASS_OPTIONS)
  local given, pass = options or {}, nil
  local path = type(output) == "string" and output or nil
  local chosen = setmetatable({ format = given.format or Sweep.format_for(path) or "table" }, { __index = given })
  local function write_to(stream)
    local function put(bytes)
      local written, why = stream:write(bytes)
      if not written then wavesh.fail { status = "io", message = "cannot write the rows: " .. why } end
    end
    if chosen.format == "npy" then pass = self:write_npy(stream, chosen, put) end
    pass = passes.finish(pass or passes.run(self.plan, self.plan.write, chosen, put))
  end
  if path then wavesh.file.write(path, write_to) else write_to(output) end
  return assert(pass)
end

---@param options? wavesh.PassOptions
---@return wavesh.Pass pass its `groups` have the rows with each different result
function Sweep:groups(options)
  wavesh.diagnostic.check_options(options, PASS_OPTIONS)
  return passes.finish(passes.run(self.plan, self.plan.groups, options or {}))
end

---How the first result differs from a reference function, or from what other code leaves in its register.
---@param against? string|wavesh.Code "rcp", "div(v1, v2)" or code. Without it there is only a map of the result
---@param options? wavesh.SummaryOptions
---@return wavesh.Summary
function Sweep:summary(against, options)
  wavesh.diagnostic.check_options(options, PASS_OPTIONS)
  if type(against) == "function" then
    return wavesh.fail('a summary takes code, or a name such as "rcp"', "for a Lua function, loop over rows()")
  end
  local call = type(against) == "string" and summary.call(self, against) or nil
  local other = against and not call and instructions(self.wave, against) or nil
  local plan = other and self:make_plan(other) or self.plan
  local found = passes.run(plan, plan.summarize, options or {}, call or {})
  summary.describe(found, self, call, other)
  return passes.finish(found)
end

---@param found wavesh.Summary made with the option `map`
---@return string svg
function Sweep:picture(found) return picture(self, found) end

---The rows of one of `count` equal shares, which in order make up the whole.
---@param index integer from 1
---@param count integer
---@return integer first, integer last
function Sweep:shard(index, count)
  local function before(shard) return self.count // count * shard + math.min(shard, self.count % count) end
  return before(index - 1) + 1, before(index)
end

---@param context wavesh.AxisContext
---@param words string[]
---@return wavesh.Axis[]
local function read_axes(context, words)
  local axes, registers, seen = {}, {}, {}
  for _, word in ipairs(words) do
    local axis = read_axis(context, word)
    if seen[axis.name] then wavesh.fail(("%s is named twice"):format(axis.name)) end
    seen[axis.name] = true
    table.insert(axis.kind == "register" and registers or axes, axis)
  end
  return wavesh.list.extend(axes, registers)
end

---Where the code varies, a result that it does not write is the problem of a row, and otherwise of the whole sweep.
---@param sweep wavesh.Sweep
local function check_results(sweep)
  for _, axis in ipairs(sweep.axes) do
    if axis.kind ~= "register" and axis.kind ~= "mode" then return end
  end
  local writes = {}
  for _, inst in ipairs(sweep.code) do wavesh.list.extend(writes, sweep.wave:footprint(inst).writes) end
  for _, name in ipairs(sweep.results) do
    if not wavesh.registers.overlaps_any(assert(sweep.inst.target:register(name)), writes) then
      wavesh.fail("the code does not write " .. name)
    end
  end
end

---@param wave wavesh.Wave
---@param code wavesh.Code
---@param words string[] such as "op_sel", "omod=0,1", "v1=edges", "round32", "target" and "mnemonic=PATTERN"
---@param options? wavesh.SweepOptions
---@return wavesh.Sweep
return function(wave, code, words, options)
  options = options or {}
  if type(words) ~= "table" or next(words) ~= nil and type(words[1]) ~= "string" then
    wavesh.fail("the axes of a sweep are a list of strings", 'such as { "neg", "v1=1,2" }')
  end
  wavesh.diagnostic.check_options(options, SWEEP_OPTIONS)
  local insts = instructions(wave, code)
  local inst, notes = insts[#insts], condition.notes(wave, insts, options.where)
  local context = { wave = wave, code = insts, inst = inst, notes = notes }
  context.all_bits, context.seed = options.all_bits, options.seed
  local sweep = setmetatable({
    wave = wave:clone(),
    code = insts,
    inst = inst,
    axes = read_axes(context, words),
    notes = notes,
    lane = wave:check_lane(options.lane or 0),
    results = options.results,
    where = options.where,
    warnings = options.warnings,
  }, Sweep)
  sweep.plan = sweep:make_plan()
  sweep.count = sweep.plan.count
  if sweep.results then check_results(sweep) end
  return sweep
end
