-- Checking all paths of files: what the command `check` and `wavesh check` have in common.
local lazy = require "shell.lazy"
local options = require "features.check.options"
local source_options = require "features.asm.options"
local wavesh = require "wavesh"

local drawing = lazy "features.check.drawing"
local paths_view = lazy "features.check.paths_view"
local report = lazy "shell.report"

local files = {}

files.HELP = "Runs nothing. It follows every path of each function, and through its calls, and reports missing waits "
  .. "and hazards with the path that leads to each. It says what it could not follow. For each kernel it also gives "
  .. "the registers, LDS and scratch, the occupancy and what limits it, and the waits that no path needs.\n\n"
  .. "FILE is assembly, a listing, a code object, an offload bundle or a program with GPU code in it."

---@type shell.Parameter[]
files.OPTIONS = {
  options.DISABLE,
  { name = "quiet", short = "q", summary = "Leave out the report on each function" },
  { name = "all", summary = "Show each repeat of a finding, and each needless wait" },
  { name = "graph", summary = "Draw each function's control-flow graph" },
  { name = "dot", type = "file", value = "FILE", summary = "Write the graphs, with their code, for Graphviz" },
  source_options.INCLUDE,
  source_options.DEFSYM,
}

files.FAILURE = "the check has found faults, which `findings` lists, or files that it cannot read, which `errors` lists"

---One module to check.
---@class check.Input
---@field name string the file's; with the target, if the file has code for several
---@field load fun(): wavesh.Module, wavesh.Diagnostic[]

---@param content string
---@param path string
---@param args table
---@return check.Input[]
local function code_objects_in(content, path, args)
  local objects, inputs = wavesh.code_objects(content), {}
  -- The loader picks the target's code, or says why there is none.
  if args.target or #objects == 0 then objects = { { bytes = content } } end
  local settings, seen = { target = args.target, defsym = args.defsym }, {}
  for index, object in ipairs(objects) do
    local name = #objects > 1 and ("%s(%s)"):format(path, object.target) or path
    seen[name] = (seen[name] or 0) + 1
    inputs[index] = {
      name = seen[name] > 1 and ("%s#%d"):format(name, seen[name]) or name,
      load = function() return wavesh.launch.load(object.bytes, settings, path) end,
    }
  end
  return inputs
end

---@param shell shell.Shell
---@param path string
---@param args table
---@return check.Input[]
local function inputs_in(shell, path, args)
  local content, name = wavesh.file.read(path), path == "-" and "<stdin>" or path
  if wavesh.is_code_object(content) then return code_objects_in(content, name, args) end
  local settings = {
    target = args.target, wave = args.wave, include = args.include, defsym = args.defsym, all_functions = true,
  }
  -- At the prompt, assembly that names no target is for the shell's.
  if not args.program and not content:find "%.amdgcn_target" then settings.target = shell.target end
  return { { name = name, load = function() return wavesh.launch.load(content, settings, name) end } }
end

---What has been checked so far. The lists are kept only for --json; otherwise each file is shown as it is done.
---@class check.Result: shell.Result
---@field findings table[]
---@field gaps table[]
---@field functions table[]
---@field errors wavesh.Diagnostic[]
---@field faults integer
---@field advice integer
---@field gap_count integer
---@field checked integer modules
---@field instructions integer
---@field by_rule table<string, integer>

---@class check.Job
---@field args table
---@field disable string[]
---@field result check.Result
---@field graphs string[] in DOT

---@param job check.Job
---@param module wavesh.Module
---@param name string
local function check_module(job, module, name)
  local args, result = job.args, job.result
  local check = module:check { disable = job.disable, blocks = args.graph or args.dot ~= nil }
  local is_only_input = name == args.files[1] and #args.files == 1
  if is_only_input and #check.functions == 0 then wavesh.fail "there is no code to check" end
  result.checked, result.gap_count = result.checked + 1, result.gap_count + #check.gaps
  result.faults, result.advice = result.faults + check.faults, result.advice + check.advice
  for _, each in ipairs(check.functions) do result.instructions = result.instructions + each.instructions end
  for _, finding in ipairs(check.findings) do
    result.by_rule[finding.rule] = (result.by_rule[finding.rule] or 0) + finding.count
  end
  if args.dot then table.insert(job.graphs, drawing.dot(module, check, #job.graphs + 1)) end
  if not args.json then return paths_view.show(check, module, name, args) end
  local findings = args.all and check.findings or wavesh.findings.fold(check.findings)
  for key, list in pairs { findings = findings, gaps = check.gaps, functions = check.functions } do
    for _, each in ipairs(list --[[@as table[] ]]) do each.input, each.target = name, module.target.name end
    wavesh.list.extend(result[key], list)
  end
end

---@param job check.Job
---@param input check.Input
local function check_input(job, input)
  local loaded, warnings = input.load()
  local module <close> = loaded
  for _, warning in ipairs(warnings) do report.diagnostic("warning", warning) end
  check_module(job, module, input.name)
end

---A file that cannot be read does not keep the others from being checked.
---@param job check.Job
---@param path string
---@param action fun()
local function try(job, path, action)
  local succeeded, why = pcall(action)
  if succeeded then return end
  if not wavesh.diagnostic.is(why) or why.status == "interrupted" then error(why, 0) end
  if why.status ~= "io" then why.file = why.file or path end
  table.insert(job.result.errors, why)
  report.diagnostic("error", why)
end

---@param shell shell.Shell
---@param args table
---@return check.Result
function files.run(shell, args)
  local _ <close> = wavesh.file.protect()
  local result = {
    findings = {}, gaps = {}, functions = {}, errors = {}, by_rule = {},
    faults = 0, advice = 0, gap_count = 0, checked = 0, instructions = 0,
  }
  local job = { args = args, disable = options.disabled(shell, args), result = result, graphs = {} }
  if args.dot then
    wavesh.file.note_reads(args.files)
    wavesh.file.check_writable(args.dot)
  end
  if #args.files == 0 then
    if not shell.debugger then wavesh.fail("check needs a file", "without one, it checks what `debug` has loaded") end
    check_module(job, shell.debugger.module, shell.label)
  end
  for _, path in ipairs(args.files) do
    try(job, path, function()
      for _, input in ipairs(inputs_in(shell, path, args)) do
        try(job, input.name, function() check_input(job, input) end)
      end
    end)
  end
  if job.graphs[1] then wavesh.file.write(args.dot, drawing.document(job.graphs)) end
  result.failed = result.faults > 0 or #result.errors > 0 or nil
  return result
end

---@param result check.Result
---@param args table
function files.show(result, _, args) paths_view.summary(result, args) end

return files
