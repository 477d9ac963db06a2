-- The reverse question: which modifiers give this result.
local arguments = require "shell.arguments"
local assignment = require "shell.lines.assignment"
local command = require "shell.command"
local grammar = require "shell.grammar"
local lazy = require "shell.lazy"
local say = require "shell.views.say"
local wavesh = require "wavesh"

local last_instruction = lazy "shell.last_instruction"

local USAGE = "solve [OPTION...] [INSTRUCTION for] REGISTER = EXPRESSION"

---@param shell shell.Shell
---@param args table
---@return wavesh.Solutions
local function run(shell, args)
  local text, goal = args.goal:match "^(.-)%s+for%s+(.*)$"
  local last, name, code = shell:need_last(text), grammar.assignment(goal or args.goal)
  if not name then wavesh.fail("say which result you want", "usage: " .. USAGE) end
  local location = assert(arguments.location(shell, name))
  if location.lane then wavesh.fail("solve looks at every active lane", "for one lane, leave only that on in EXEC") end
  local model <close> = last.before:clone()
  local _, notes = assignment.apply(shell, model, location, code)

  local fields = args.fields and {}
  for field in (args.fields or ""):gmatch "[^,]+" do fields[#fields + 1] = field end

  local bar <close> = wavesh.progress("solve", 1)
  local options = { fields = fields, progress = function(done, total) bar:update(done / total) end }
  local found = last.before:solve(last.inst, { [location.name] = model:get(location.name) }, options)
  found.failed, found.notes = #found.solutions == 0, wavesh.list.join(notes, found.notes)
  wavesh.list.extend(found.notes, last_instruction.notes(shell, last))
  return found
end

---@param found wavesh.Solutions
---@param args table
local function show(found, _, args)
  local shown = math.min(#found.solutions, args.all and math.huge or 8)
  for _, solution in ipairs(wavesh.list.slice(found.solutions, 1, shown)) do
    print(solution.inst.text .. (solution.warning and wavesh.style.dim " ; draws a warning" or ""))
  end
  local varied = #found.fields > 0 and " of " .. wavesh.text.series(found.fields, "and") or ""
  local summary = ("%d of %s%s %s it"):format(#found.solutions, wavesh.text.count(found.tried, "setting"), varied,
    #found.solutions == 1 and "gives" or "give")
  if shown < #found.solutions then summary = summary .. "; these change the fewest bits, and --all shows the rest" end
  say.wrapped(wavesh.style.dim(summary))
end

command {
  name = "solve",
  group = "Explore",
  summary = "Find the modifier settings that give a wanted result",
  help = "Tries every legal setting of the last instruction's modifiers on the inputs that it had. If none will do, "
    .. "it goes on to the VOP3, SDWA and DPP encodings. The expression may use `lane`; inactive lanes are ignored.",
  usage = USAGE,
  args = { { name = "goal", type = "rest" } },
  options = {
    { name = "fields", type = "word", value = "A,B", summary = "Vary only these fields" },
    { name = "all", summary = "Show every solution" },
  },
  example = { "solve v0 = f16x2(5, -1)", "solve v_mov_b32 v0, v1 for v0 = lane ~ 1" },
  failure = "no setting gives that result",
  run = run,
  show = show,
}
