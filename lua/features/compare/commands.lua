-- Comparing: one instruction across generations, two instructions, and two sequences over all inputs.
local command = require "shell.command"
local lazy = require "shell.lazy"
local rewrite = require "shell.rewrite"
local wavesh = require "wavesh"

local generations_text = lazy "shell.views.generations"
local last_instruction = lazy "shell.last_instruction"
local view = lazy "features.compare.view"

local GROUP = "Explore"

---@param text string
---@param usage string
---@return string a, string b
local function two_sides(text, usage)
  local sides = rewrite.split_at(text:match "^[^;]*", "vs")
  if #sides ~= 2 or sides[1] == "" or sides[2] == "" then
    wavesh.fail("give two sides with 'vs' between them", "usage: " .. usage)
  end
  return sides[1], sides[2]
end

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
  args = { { name = "instruction", type = "rest", optional = true, complete = rewrite.SIDES.complete } },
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
  args = { rewrite.SIDES },
  example = "diff v_pk_add_f16 v0, v1, v2 vs v_pk_add_f16 v0, v1, v2 op_sel:[1,0]",
  run = function(shell, args)
    local a, b = two_sides(args.instructions, DIFF_USAGE)
    local difference = shell.wave:diff(shell:read_instruction(a), shell:read_instruction(b))
    difference.warnings = rewrite.warnings_of(shell, { difference.a, difference.b })
    wavesh.list.extend(difference.notes, last_instruction.notes(shell, shell:need_last(difference.a)))
    return difference
  end,
  show = function(result) view.diff(result) end,
}

local EQUIV_USAGE = "equiv [OPTION...] A [then A2...] vs B [then B2...] [where CONDITION]"

---@param shell shell.Shell
---@param args table
---@return wavesh.Equivalence
local function equiv(shell, args)
  local sides, where = rewrite.split_condition(args.instructions)
  local a, b = two_sides(sides, EQUIV_USAGE)
  a, b = rewrite.sequence(shell, a), rewrite.sequence(shell, b)
  local bar <close> = wavesh.progress("equiv", 1)
  local verdict = shell.wave:equiv(a, b, rewrite.options(args, bar, where))
  verdict.failed, verdict.ignore_nan = not verdict.equal, args.ignore_nan
  verdict.warnings = rewrite.warnings_of(shell, wavesh.list.join(a, b))
  verdict.undecided = verdict.verdict == "unknown" and not args.samples or nil
  rewrite.write_query(args.smt, verdict.smt, verdict.warnings)
  verdict.smt = verdict.smt and args.smt
  if verdict.counterexample then verdict.counterexample.wave = nil end
  return verdict
end

command {
  name = "equiv",
  failure = "the two sides differ",
  group = GROUP,
  summary = "Prove or refute that two instructions or sequences give the same result",
  help = "The verdict is proved, for all inputs and every EXEC in the present float mode; refuted, with a "
    .. "counterexample as assignments, and the line then fails; or unknown, which makes the exit status 3. A "
    .. "condition has Lua's operators, over registers and integers. Hard cases need an SMT solver such as z3.",
  usage = EQUIV_USAGE,
  args = { rewrite.SIDES },
  options = rewrite.OPTIONS,
  example = {
    "equiv v_mul_legacy_f32 v0, v1, v2 vs v_mul_f32 v0, v1, v2",
    "equiv v_lshl_add_u32 v0, v1, 2, v2 vs v_lshlrev_b32 v3, 2, v1 then v_add_nc_u32 v0, v3, v2",
    "equiv v_mul_u32_u24 v0, v1, v2 vs v_mul_lo_u32 v0, v1, v2 where v1 < 2^24 and v2 < 2^24",
  },
  run = equiv,
  show = function(result, shell) view.equiv(result, shell.target) end,
}
