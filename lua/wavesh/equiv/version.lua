-- The versions of a program that a text holds: one for assembly, and one for each RUN line of an LLVM test.
local assembly = require "wavesh.equiv.assembly"
local common = require "wavesh.explore.common"
local llvm_test = require "wavesh.equiv.llvm_test"
local wavesh = require "wavesh"

local version = {}

---@class wavesh.equiv.Version
---@field prefixes string[] of a test
---@field command string llc's, in a test that has RUN lines
---@field target? wavesh.Target
---@field problem? string why there is no target
---@field functions fun(): wavesh.equiv.Function[]

---What all the known lines of a file say.
---@class wavesh.equiv.Context
---@field file string
---@field lines string[]
---@field signatures table<string, wavesh.equiv.Signature>
---@field options wavesh.EquivFileOptions
---@field is_test boolean
---@field runs? wavesh.equiv.Run[] of a test
---@field target? wavesh.Target of assembly
---@field other_lines? string[] of what it is compared with, which may name the target for both

---@param file string
---@return any never
local function fail_without_target(file)
  return wavesh.fail { status = "usage", message = file .. " names no target", note = "give one, as in -t gfx1100" }
end

---@param context wavesh.equiv.Context
---@param functions wavesh.equiv.Function[]
---@return wavesh.equiv.Function[] functions those that have code
local function described(context, functions)
  local kept = {}
  for _, fn in ipairs(functions) do
    fn.signature = context.signatures[fn.name]
    if fn.has_code or fn.problem or fn.starts_inside and fn.rows[1] then kept[#kept + 1] = fn end
  end
  return kept
end

---@param context wavesh.equiv.Context
---@return wavesh.Target
local function target_of_assembly(context)
  local given = context.options.target
  local processor, wave = assembly.stated_target(context.lines)
  if not processor and not wave then processor, wave = assembly.stated_target(context.other_lines or {}) end
  processor = processor or given and given.name
  local name = wavesh.target(processor or fail_without_target(context.file)).name
  if given and given.name ~= name then
    wavesh.fail { status = "usage", message = ("%s is for %s, not %s"):format(context.file, name, given.name) }
  end
  return wavesh.target(name, { wave = wave or context.options.wave or given and given.wave_size })
end

---Without its RUN line, a prefix such as GFX11-SDAG or VI stands for its generation.
---@param prefix string
---@param context wavesh.equiv.Context
---@return wavesh.Target
local function target_of_prefix(prefix, context)
  local given, wave = context.options.target, context.options.wave
  for word in prefix:lower():gmatch "%w+" do
    local named = common.attempt(wavesh.target, word)
    local is_given = given and named and (given.name:find("^" .. word) or given.family == named.family)
    if named and not is_given then return common.attempt(wavesh.target, word, { wave = wave }) or named end
  end
  return given or fail_without_target(("the prefix %s in %s"):format(prefix, context.file))
end

---@param run wavesh.equiv.Run
---@param context wavesh.equiv.Context
---@return wavesh.Target? target, string? problem
local function target_of_run(run, context)
  if not run.command then return target_of_prefix(run.prefixes[1], context) end
  local generic = run.command:find "amdhsa" and "gfx700" or "gfx600" -- what llc takes without -mcpu
  return common.attempt(wavesh.target, run.processor or generic, { wave = run.wave })
end

---@param text wavesh.equiv.Text
---@param context wavesh.equiv.Context
---@param runs wavesh.equiv.Run[]
---@return wavesh.equiv.Version[]
function version.of_test(text, context, runs)
  local versions, checks, given = {}, llvm_test.checks(text), context.options.target
  for _, run in ipairs(runs) do
    local target, problem
    if run.has_code then target, problem = target_of_run(run, context) end
    local is_wanted = not given or not run.command or target and target.name == given.name
    if run.has_code and is_wanted then
      versions[#versions + 1] = {
        prefixes = run.prefixes,
        command = run.command or "",
        target = target,
        problem = problem,
        functions = function() return described(context, llvm_test.functions(text, checks, run)) end,
      }
    end
  end
  return versions
end

---@param text wavesh.equiv.Text
---@param context wavesh.equiv.Context
---@return wavesh.equiv.Version
function version.of_assembly(text, context)
  local target = context.target or target_of_assembly(context)
  context.target = target
  local function functions() return described(context, assembly.functions(text, target, context.file)) end
  return { prefixes = {}, command = "", target = target, functions = functions }
end

return version
