-- The functions that an LLVM test expects of each of its RUN lines.
local assembly = require "wavesh.equiv.assembly"
local filecheck = require "wavesh.listing.filecheck"
local labels = require "wavesh.listing.labels"
local line = require "wavesh.listing.line"
local wavesh = require "wavesh"

local llvm_test = {}

---@class wavesh.equiv.Run
---@field prefixes string[]
---@field command? string llc's, without FileCheck's; nothing for a prefix that no RUN line at hand names
---@field has_code boolean what it checks is assembly for an AMD GPU
---@field processor? string
---@field wave? integer

local MAX_RUNS, MAX_COMMAND_BYTES = 256, 4096 -- each run is compared with each other one, to pair them
local NOT_ASSEMBLY = { "%-stop%-", "%-run%-pass", "%-filetype[= ]obj", "%-filetype[= ]null", "r600", "%-debug" }

---@param text string
---@return wavesh.equiv.Run?
local function read_run(text)
  local command, checker = text:match "^(.-)|%s*FileCheck(.*)"
  if not command then return nil end
  local run = { prefixes = {}, command = table.concat(wavesh.text.words(command), " ") }
  for list in checker:gmatch "%-check%-prefixe?s?[= ]+['\"]?([%w_,-]+)" do
    for prefix in list:gmatch "[^,]+" do run.prefixes[#run.prefixes + 1] = prefix end
  end
  run.prefixes[1] = run.prefixes[1] or "CHECK"
  run.has_code = command:find "%f[%w]llc%s[^|]*$" ~= nil and not command:find "^%s*not%s"
  for _, pattern in ipairs(NOT_ASSEMBLY) do run.has_code = run.has_code and not command:find(pattern) end
  run.processor = command:match ".*%-mcpu[= ]([%w-]+)"
  run.wave = line.integer(command:match ".*%+[Ww]avefront[Ss]ize(%d+)")
  return run
end

---@param runs wavesh.equiv.Run[]
---@param run? wavesh.equiv.Run
local function add_run(runs, run)
  runs[#runs + 1] = run
  if #runs <= MAX_RUNS then return end
  wavesh.fail { status = "limit", message = ("a test can have at most %d RUN lines or prefixes"):format(MAX_RUNS) }
end

---@param lines string[]
---@return wavesh.equiv.Run[]
local function run_lines(lines)
  local runs, pending = {}, ""
  for _, text in ipairs(lines) do
    local command = text:match "^%s*[;#/]+%s*RUN:(.*)"
    if command and #pending + #command > MAX_COMMAND_BYTES then
      wavesh.fail { status = "limit", message = ("a RUN line can have at most %d bytes"):format(MAX_COMMAND_BYTES) }
    end
    local continued = command and command:match "^(.*)\\%s*$"
    if continued then
      pending = pending .. continued
    elseif command then
      add_run(runs, read_run(pending .. command))
      pending = ""
    end
  end
  return runs
end

---The RUN lines; and without all of those, as in a diff, a run for each other prefix that expects instructions.
---@param lines string[]
---@param is_whole boolean
---@return wavesh.equiv.Run[]
function llvm_test.runs(lines, is_whole)
  local runs, seen = run_lines(lines), {}
  if is_whole and runs[1] then return runs end
  for _, run in ipairs(runs) do
    for _, prefix in ipairs(run.prefixes) do seen[prefix] = true end
  end
  for _, text in ipairs(lines) do
    local check = filecheck.is_check(line.plain(text)) and filecheck.parse(line.plain(text))
    if check and not seen[check.prefix] and line.is_instruction(check.pattern) then
      seen[check.prefix] = true
      add_run(runs, { prefixes = { check.prefix }, has_code = true })
    end
  end
  return runs
end

---Whether the lines are a test's, rather than assembly, whose checks are only comments.
---@param lines string[]
---@return boolean
function llvm_test.recognises(lines)
  local has_checks = false
  for _, text in ipairs(lines) do
    if text:find "^define%s" then return true end
    if line.is_instruction(line.plain(text)) then return false end
    has_checks = has_checks or filecheck.is_check(line.plain(text))
  end
  return has_checks
end

---Before a function's first block FileCheck skips only directives and comments.
---@param pattern string
---@return boolean
local function is_at_entry(pattern)
  local label = line.label(pattern)
  if label then return not labels.is_block(label) end
  return pattern:find "^; %%bb%.0:" ~= nil or line.is_directive(pattern)
end

---@param fn wavesh.equiv.Function
---@param check wavesh.listing.Check
---@param number integer
local function add_check(fn, check, number)
  local is_next = check.directive == "NEXT" or check.directive == "EMPTY"
  local problem
  if check.directive == "NOT" then return end
  if not fn.has_code and check.pattern:find "^; %%bb%.0:" then fn.starts_inside = nil end
  if filecheck.find_wildcard(check.pattern) then
    problem = "the check on line %d has a regular expression or a variable"
  elseif not is_next and (check.directive or fn.has_code or not is_at_entry(check.pattern)) then
    problem = "the check on line %d is not -NEXT, so the test may leave out instructions"
  end
  fn.problem = fn.problem or problem and problem:format(number)
  fn.has_code = fn.has_code or line.is_instruction(check.pattern)
  fn.rows[#fn.rows + 1] = { number = number, text = check.pattern }
end

---@param text wavesh.equiv.Text
---@return table<integer, wavesh.listing.Check> checks by index
function llvm_test.checks(text)
  local checks = {}
  for index, each in ipairs(text.lines) do checks[index] = filecheck.parse(line.plain(each)) end
  return checks
end

---@param text wavesh.equiv.Text
---@param checks table<integer, wavesh.listing.Check>
---@param run wavesh.equiv.Run
---@return wavesh.equiv.Function[]
function llvm_test.functions(text, checks, run)
  local functions, current, defined = {}, nil, (text.heading or ""):match '^define.-@"?([^"(]+)'
  local is_interrupted, last_check = false, 0
  for index, each in ipairs(text.lines) do
    local check, number = checks[index], text.first + index - 1
    defined = each:match '^define.-@"?([^"(]+)' or defined
    if check and not wavesh.list.find(run.prefixes, check.prefix) then
      is_interrupted = is_interrupted or not run.command and line.is_instruction(check.pattern)
    elseif check and check.directive == "LABEL" then
      current = { name = check.pattern:match '^[@"]?([^":%s]+)' or "", rows = {}, rest = "unchecked" }
      functions[#functions + 1], is_interrupted = current, false
    elseif check then
      if not current then
        current = { name = defined or "", rows = {}, rest = "unchecked", starts_inside = text.starts_inside }
        functions[1], is_interrupted = current, false
      end
      if is_interrupted then
        current.problem = current.problem
          or ("the checks before line %d mix prefixes, and no RUN line says which belong together"):format(number)
      end
      add_check(current, check, number)
      last_check = index
    end
  end
  if current and last_check == #text.lines then current.rest = text.ends_inside and "unchanged" or current.rest end
  for _, fn in ipairs(functions) do fn.rows = assembly.without_settings(fn.rows) end
  return functions
end

return llvm_test
