-- The program's command line.
local arguments = require "shell.arguments"
local command = require "shell.command"
local core = require "shell.core"
local lazy = require "shell.lazy"
local report = require "shell.report"
local wavesh = require "wavesh"

local command_line = lazy "shell.command_line"
local help_view = lazy "features.help.view"

local SUCCESS, FAILURE, USAGE, UNDECIDED = 0, 1, 2, 3

---Every subcommand has these too. They reach it as `args.target`, which is nil without -t, and `args.wave`.
local COMMON_OPTIONS = {
  { name = "target", short = "t", type = "word", value = "TARGET", summary = "The processor: gfx942, rdna3, mi300x" },
  { name = "wave", choices = { "32", "64" }, summary = "The wave size; by default 32 from gfx10 on, else 64" },
  { name = "help", short = "h", summary = "Print this help" },
}

---Nothing is loaded from the current folder unless LUA_PATH or LUA_CPATH asks for that.
local function leave_current_folder()
  package.path = package.path:gsub(";%./%?%.lua;%./%?/init%.lua", "")
  package.cpath = package.cpath:gsub(";%./%?%.so", "")
end

---@param words string[]
---@return shell.Command record, shell.Word[] words
local function choose(words)
  if words[1] == "help" then words = wavesh.list.join(wavesh.list.slice(words, 2, 2), { "--help" }) end
  local subcommand = command.subcommand(words[1] or "")
  local record = subcommand or command_line
  local own = {}
  for index = subcommand and 2 or 1, #words do own[#own + 1] = { text = words[index] } end
  record.options = wavesh.list.join(record.options or {}, COMMON_OPTIONS)
  return record, own
end

---@param record shell.Command
---@param words shell.Word[]
---@return table args, wavesh.Target target
local function parse(record, words)
  local parsed, args = pcall(arguments.parse, record, words)
  for _, word in ipairs(parsed and {} or words) do
    if word.text == "--help" or word.text == "-h" then parsed, args = true, { help = true } end
  end
  if not parsed then error(args) end
  args.wave = tonumber(args.wave)
  local found, target = pcall(core.target, args.target, args.wave)
  if not found then wavesh.fail { status = "usage", message = target.message, note = target.note } end
  args.target = args.target and target
  return args, target
end

---@param words string[]
---@param output { json: boolean } is corrected once the words are parsed: a script's own --json is not wavesh's
---@return integer status
local function run(words, output)
  local record, own = choose(words)
  local args, target = parse(record, own)
  output.json = args.json
  if args.help then
    help_view.program(record)
    return SUCCESS
  end
  local shell = core.new { target = target, json = args.json }
  args.program = words[0]
  if not report.result(record, record.run(shell, args), shell, args) or shell.failures > 0 then return FAILURE end
  return shell.undecided and UNDECIDED or SUCCESS
end

---@param words string[] as C's argv
---@return integer status
return function(words)
  leave_current_folder()
  local output = { json = wavesh.list.find(words, "--json") ~= nil }
  local ran, outcome = xpcall(run, report.catch, words, output)
  if ran then return outcome end
  report.failure(outcome, output.json)
  return outcome.status == "usage" and USAGE or FAILURE
end
