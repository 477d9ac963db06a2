-- Comparing: one instruction across generations, two instructions, and two sequences over all inputs.
local command = require "shell.command"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local completion = lazy "shell.complete"
local generations_text = lazy "shell.views.generations"
local last_instruction = lazy "shell.last_instruction"
local view = lazy "features.compare.view"

local GROUP = "Explore"

---@param text string
---@param word string
---@return string[]
local function split_at(text, word)
  local pieces = {}
  for piece in (text .. " " .. word .. " "):gmatch("(.-)%f[%S]" .. word .. "%f[%s]") do
    pieces[#pieces + 1] = wavesh.text.trim(piece)
  end
  return pieces
end

---@param text string
---@param usage string
---@return string a, string b
local function two_sides(text, usage)
  local sides = split_at(text:match "^[^;]*", "vs")
  if #sides ~= 2 or sides[1] == "" or sides[2] == "" then
    wavesh.fail("give two sides with 'vs' between them", "usage: " .. usage)
  end
  return sides[1], sides[2]
end

---@param shell shell.Shell
---@param insts wavesh.Inst[]
---@return string[] messages on what is illegal or misleads in any of them
local function warnings_of(shell, insts)
  local messages = {}
  for _, inst in ipairs(insts) do
    for _, warning in ipairs(wavesh.list.join(inst.warnings, shell.wave:warnings(inst))) do
      wavesh.list.add_once(messages, warning.message)
    end
  end
  return messages
end

local SIDES = {
  name = "sides",
  type = "rest",
  complete = function(shell, word, before)
    local side = before:gsub("^.*%svs%s", ""):gsub("^.*%sthen%s", "")
    return completion.instruction(shell, word, side)
  end,
}

---@param rows wavesh.AcrossRow[]
---@return string[] notes each different one of the rows, with the targets that it is about
local function notes_of(rows)
  local notes, targets = {}, {}
  for _, row in ipairs(rows) do
    for _, name in ipairs(row.note and row.targets or {}) do
      wavesh.list.add_once(notes, row.note)
      targets[row.note] = targets[row.note] or {}
      wavesh.list.add_once(targets[row.note], name)
    end
  end
  for index, note in ipairs(notes) do
    notes[index] = ("on %s, %s"):format(generations_text(targets[note]), note)
  end
  return notes
end

command {
  name = "across",
  group = GROUP,
  summary = "Show the last instruction on every generation, and what each takes its bytes for",
  args = { { name = "instruction", type = "rest", optional = true, complete = SIDES.complete } },
  options = { { name = "lane", type = "lane", value = "N", summary = "Show this lane's result" } },
  example = { "across", "across v_cvt_f32_fp8 v0, v1" },
  run = function(shell, args)
    local last = shell:need_last_on_any(args.instruction, wavesh.generations())
    local across = last.before:across(last.inst, shell:shown_lane(last.before, args.lane))
    across.notes = notes_of(wavesh.list.join(across.same_operation, across.same_bytes))
    wavesh.list.extend(across.notes, last_instruction.notes(shell, last))
    return across
  end,
  show = function(result) view.across(result) end,
}

local DIFF_USAGE = "diff INSTRUCTION vs INSTRUCTION"

command {
  name = "diff",
  group = GROUP,
  summary = "Show which fields and results of two instructions differ",
  help = "Each side is assembly or machine code. Both run from the present state, which is not changed.",
  usage = DIFF_USAGE,
  args = { SIDES },
  example = "diff v_pk_add_f16 v0, v1, v2 vs v_pk_add_f16 v0, v1, v2 op_sel:[1,0]",
  run = function(shell, args)
    local a, b = two_sides(args.sides, DIFF_USAGE)
    local difference = shell.wave:diff(shell:read_instruction(a), shell:read_instruction(b))
    difference.warnings = warnings_of(shell, { difference.a, difference.b })
    wavesh.list.extend(difference.notes, last_instruction.notes(shell, shell:need_last(difference.a)))
    return difference
  end,
  show = function(result) view.diff(result) end,
}

local EQUIV_USAGE = "equiv [OPTION...] A [then A2...] vs B [then B2...]"

---@param shell shell.Shell
---@param side string
---@return wavesh.Inst[]
local function sequence(shell, side)
  local insts = {}
  for index, text in ipairs(split_at(side, "then")) do insts[index] = shell:read_instruction(text) end
  return insts
end

---@param shell shell.Shell
---@param args table
---@return wavesh.Equivalence
local function equiv(shell, args)
  local a, b = two_sides(args.sides, EQUIV_USAGE)
  a, b = sequence(shell, a), sequence(shell, b)
  local bar <close> = wavesh.progress("equiv", 1)
  local verdict = shell.wave:equiv(a, b, {
    outputs = args.compare,
    ignore_nan = args.ignore_nan,
    samples = args.samples,
    seed = args.seed,
    jobs = args.jobs,
    progress = function(done, total) bar:update(done / total) end,
  })
  verdict.failed, verdict.ignore_nan = not verdict.equal, args.ignore_nan
  verdict.warnings = warnings_of(shell, wavesh.list.join(a, b))
  if verdict.counterexample then verdict.counterexample.wave = nil end
  return verdict
end

command {
  name = "equiv",
  failure = "the two sides differ",
  group = GROUP,
  summary = "Test whether two instructions or sequences give the same result",
  help = "The inputs are the registers that either side reads. Up to 32 bits of them are tried exhaustively; more, on "
    .. "edge and random values. A counterexample is printed as assignments, and the line then fails. The float mode "
    .. "is the present one.",
  usage = EQUIV_USAGE,
  args = { SIDES },
  options = {
    { name = "ignore-nan", summary = "Take any NaN for equal to any other" },
    { name = "compare", type = "register", many = true, value = "REG", summary = "Compare only this; may be repeated" },
    { name = "samples", type = "positive", value = "N", summary = "How many random inputs to try" },
    { name = "seed", type = "integer", value = "N", summary = "For the random inputs" },
    { name = "jobs", short = "j", type = "positive", value = "N", summary = "Use this many cores, not all" },
  },
  example = {
    "equiv v_mul_legacy_f32 v0, v1, v2 vs v_mul_f32 v0, v1, v2",
    "equiv v_lshl_add_u32 v0, v1, 2, v2 vs v_lshlrev_b32 v3, 2, v1 then v_add_nc_u32 v0, v3, v2",
  },
  run = equiv,
  show = function(result) view.equiv(result) end,
}
