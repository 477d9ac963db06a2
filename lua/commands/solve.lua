local command = require "shell.command"
local wavesh = require "wavesh"

local USAGE = "solve [OPTION...] [INSTRUCTION for] REGISTER = EXPRESSION"

---@param shell shell.Shell
---@param args table
---@return wavesh.Solutions
local function run(shell, args)
  local text, goal = args.goal:match "^(.-)%s+for%s+(.*)$"
  local last = text and { inst = shell:read_instruction(text), before = shell.wave } or shell:need_last()
  local name, code = (goal or args.goal):match "^(%S-)%s*=%s*(.+)$"
  if not name then wavesh.fail("say which result you want", "usage: " .. USAGE) end

  local register, evaluate, wanted = assert(shell.target:register(name)), shell:compile(code), {}
  for lane = 0, register.vector and last.before.lanes - 1 or 0 do
    wanted[lane + 1] = evaluate { wave = last.before, lane = lane }
  end
  local fields = args.fields and {}
  for field in (args.fields or ""):gmatch "[^,]+" do fields[#fields + 1] = field end

  local bar <close> = wavesh.progress("solve", 1)
  local options = { fields = fields, progress = function(done, total) bar:update(done / total) end }
  local found = last.before:solve(last.inst, { [name] = register.vector and wanted or wanted[1] }, options)
  found.failed = #found.solutions == 0
  return found
end

---@param found wavesh.Solutions
---@param args table
local function show(found, _, args)
  local shown = math.min(#found.solutions, args.all and math.huge or 8)
  for index = 1, shown do print(found.solutions[index].inst.text) end
  local varied = #found.fields > 0 and " of " .. wavesh.text.series(found.fields, "and") or ""
  local summary = ("%d of %s%s %s it"):format(#found.solutions, wavesh.text.count(found.tried, "setting"), varied,
    #found.solutions == 1 and "gives" or "give")
  if shown < #found.solutions then summary = summary .. "; these change the fewest bits, and --all shows the rest" end
  require "views.wrapped"(wavesh.style.dim(summary))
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
  run = run,
  show = show,
}
