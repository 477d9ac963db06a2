-- shorten: the single instructions that do what a sequence does.
local command = require "shell.command"
local lazy = require "shell.lazy"
local rewrite = require "shell.rewrite"
local wavesh = require "wavesh"

local view = lazy "features.shorten.view"

local USAGE = "shorten [OPTION...] A [then B...] [where CONDITION]"

---@param shell shell.Shell
---@param args table
---@return shell.Result
local function run(shell, args)
  local text, where = rewrite.split_condition(args.instructions)
  if #rewrite.split_at(text, "vs") > 1 then wavesh.fail("shorten takes one sequence", "equiv compares two") end
  local code = rewrite.sequence(shell, text)
  local bar <close> = wavesh.progress("shorten", 1)
  local options = rewrite.options(args, bar, where)
  local found = shell.wave:shorten(code, options) --[[@as shell.Result]]
  found.failed, found.warnings = #found.candidates == 0, rewrite.warnings_of(shell, code)
  local is_proved = wavesh.list.find(wavesh.list.pluck(found.candidates, "verdict"), "proved")
  found.undecided = not (found.failed or is_proved or args.samples) or nil
  if args.smt and not found.failed then
    options.outputs, options.samples = wavesh.list.pluck(found.outputs, "name"), 1
    rewrite.write_query(args.smt, shell.wave:equiv(code, found.candidates[1].inst, options).smt, found.warnings)
  end
  return found
end

command {
  name = "shorten",
  failure = "no single instruction was found",
  group = "Explore",
  summary = "Find one instruction that does what a sequence does",
  help = "Tries the target's ALU opcodes with their selects, modifiers and constants, proves those that look right, "
    .. "and lists them shortest first. It compares the results that the sequence does not read again, without SCC and "
    .. "carries; --compare chooses others. The search is bounded, so it can miss an instruction. The float mode is "
    .. "the present one. --smt writes the query for the first candidate.",
  usage = USAGE,
  args = { rewrite.SIDES },
  options = rewrite.OPTIONS,
  example = {
    "shorten v_lshrrev_b32 v2, 5, v1 then v_and_b32 v0, 0x7f, v2",
    "shorten s_not_b32 s3, s2 then s_and_b32 s0, s1, s3",
  },
  run = run,
  show = function(result) view.shortening(result) end,
}
