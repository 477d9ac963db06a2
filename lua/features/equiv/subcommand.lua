-- wavesh equiv: proves or refutes a change to whole files, a function at a time.
local rewrite = require "shell.rewrite"
local view = require "features.equiv.view"
local wavesh = require "wavesh"

---@param message string
local function fail_usage(message)
  wavesh.fail { status = "usage", message = message, note = "give OLD and NEW, --diff FILE, or one LLVM test" }
end

---@param word string
---@return [string, string]
local function two_prefixes(word)
  local old, new = word:match "^([^,]+),([^,]+)$"
  if not old or old == new then wavesh.fail(("'%s' is not two prefixes with a comma between them"):format(word)) end
  return { old, new }
end

---@param args table
---@param options wavesh.EquivFileOptions
---@return wavesh.FileVerdicts
local function compare(args, options)
  local files = args.files
  if args.prefixes and #files ~= 1 then fail_usage "--prefixes compares within one LLVM test" end
  if args.diff and #files > 0 then fail_usage "--diff takes no other file" end
  if args.diff then return wavesh.equiv.diff(args.diff, options) end
  if #files == 1 then return wavesh.equiv.test(files[1], options) end
  if #files ~= 2 then fail_usage("equiv cannot compare " .. wavesh.text.count(#files, "file")) end
  return wavesh.equiv.files(files[1], files[2], options)
end

---@type shell.Command
return {
  name = "equiv",
  summary = "Prove that two versions of a file's functions agree",
  usage = "equiv [OPTION...] OLD.s NEW.s | --diff FILE | TEST.ll",
  help = "Pairs functions by name, and compares their stores and the registers that they return: those of the IR "
    .. "signature where that is known, and otherwise v0. Each is proved, refuted or unknown. The exit status is 1 if "
    .. "any is refuted, and otherwise 3 if any is unknown.\n"
    .. "Given one LLVM test, it compares the checks of two prefixes, or without --prefixes those of SelectionDAG with "
    .. "those of GlobalISel. Targets come from RUN lines and .amdgcn_target; -t chooses among RUN lines.",
  example = { "wavesh equiv -t gfx1100 old.s new.s", "git diff | wavesh equiv --diff -" },
  args = { { name = "files", type = "file", many = true, optional = true } },
  options = wavesh.list.join({
    { name = "diff", type = "file", value = "FILE", summary = "Compare the two sides of a unified diff" },
    { name = "prefixes", type = two_prefixes, value = "OLD,NEW", summary = "Compare these check prefixes of a test" },
    { name = "ir", type = "file", value = "FILE", summary = "Take the functions' signatures from this LLVM IR" },
    { name = "function", short = "f", type = "word", many = true, value = "NAME",
      summary = "Compare only this function" },
    { name = "compare", type = "word", many = true, value = "REG", summary = "Treat this register as the result" },
    { name = "where", type = "word", value = "CONDITION", summary = "Assume that the inputs meet this condition" },
    { name = "aligned-loads", summary = "Assume that the address of each scalar load is aligned" },
    { name = "time-limit", type = "number", value = "SECONDS", summary = "Give up on a function after this long" },
    { name = "jobs", short = "j", type = "positive", value = "N", summary = "Use this many cores, not all" },
  }, rewrite.FLOAT_OPTIONS),
  run = function(shell, args)
    local bar <close> = wavesh.progress("equiv", 1)
    local verdicts = compare(args, {
      target = args.target,
      wave = args.wave,
      ir = args.ir,
      functions = args["function"],
      prefixes = args.prefixes,
      outputs = args.compare,
      where = args.where,
      aligned_loads = args.aligned_loads,
      ignore_nan = args.ignore_nan,
      ignore_zero_sign = args.ignore_zero_sign,
      every_mode = args.every_mode,
      ulps = args.ulps,
      time_limit = args.time_limit,
      jobs = args.jobs,
      each = function(verdict, done, total)
        bar:clear()
        if args.json then print(wavesh.json.encode(verdict)) else view.verdict(verdict) end
        io.stdout:flush()
        bar:update(done / total)
      end,
    })
    bar:clear()
    if not args.json then view.counts(verdicts) end
    shell.failures, shell.undecided = verdicts.refuted, verdicts.unknown > 0
  end,
}
