-- From a file to a module, and from Lua's values to the bytes of a kernel's arguments.
local wavesh = require "wavesh"

---@class wavesh.LoadOptions
---@field target? string|wavesh.Target picks from a bundle; needed for assembly without .amdgcn_target
---@field wave? integer the wave size of assembly, in place of what its kernel descriptors say
---@field memory? wavesh.Module|wavesh.Wave load into the same memory, so that buffers can be shared
---@field permissive? boolean assemble what is encodable but illegal
---@field include? string[] more folders for .include
---@field defsym? wavesh.Defsym
---@field all_functions? boolean do not warn that a run of a listing starts with its first function
---@field machine_code? boolean the content is bare machine code

---A number takes its parameter's size and type. A string or an array is the argument's own bytes.
---@alias wavesh.Argument wavesh.Buffer|number|boolean|string|wavesh.Array

---@class wavesh.LaunchOptions
---@field groups? integer|integer[] how many work-groups, along up to three axes; one, or one cluster, unless given
---@field grid_size? integer|integer[] in work-items, in place of `groups`; the last group along an axis may be partial
---@field cluster_size? integer|integer[] in work-groups; what the kernel requires, or else there are no clusters
---@field group_size? integer|integer[] in work-items; what the kernel requires, or else one wave
---@field args? table<integer|string, wavesh.Argument> by position or by name
---@field kernarg? string the arguments as one block of bytes, in place of `args`, whatever the metadata lists
---@field lds_size? integer dynamic LDS, in bytes
---@field stack_size? integer more scratch for each lane, in bytes
---@field order? "lockstep"|"serial"|"random" how a group's waves take turns; lockstep unless there is a seed
---@field seed? integer of the random order
---@field wave? wavesh.Wave for a snippet: the wave to run it on
---@field steps? integer the step limit of each wave
---@field progress? boolean on a terminal, show how far a long run has come
---@field threads? integer all cores unless given
---@field checks? boolean
---@field statistics? boolean this and the next two run the launch in a debug session, on one thread
---@field history? boolean|integer
---@field hook? function
---@field disable? string[] rules that the checks leave out
---@field setup? wavesh.Monitor for the checks: it saw `wave` being set up

---@class wavesh.LaunchResult
---@field steps integer instructions executed, by all waves
---@field warnings wavesh.Diagnostic[]
---@field notes string[] one for each opcode that ran whose result is approximate or assumed
---@field printed wavesh.Output
---@field findings? table[] with `checks`
---@field statistics? table with `statistics`
---@field error? wavesh.Diagnostic only from `launch.finish`

---@class wavesh.launch
local launch = {}

local LOAD_OPTIONS = { "target", "wave", "memory", "permissive", "include", "defsym", "machine_code", "all_functions" }
local LAUNCH_OPTIONS = {
  "groups", "group_size", "args", "lds_size", "stack_size", "order", "seed", "wave", "steps", "threads",
  "checks", "disable", "statistics", "history", "hook", "setup", "grid_size", "cluster_size", "kernarg",
  "progress",
}

local CLANG = "clang -target amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib"
local HIP_CLANG = "clang -x hip --offload-arch=gfx1100 --offload-device-only"
local COMPILERS = { c = CLANG, cl = CLANG, ll = CLANG, cpp = HIP_CLANG, cu = HIP_CLANG, hip = HIP_CLANG }

-- The scalar types of OpenCL C, as metadata names them, and of C++, as the demangler does.
local SOURCE_TYPES = {
  char = "i8", uchar = "u8", short = "i16", ushort = "u16", int = "i32", uint = "u32", long = "i64", ulong = "u64",
  half = "f16", float = "f32", double = "f64",
  ["signed char"] = "i8", ["unsigned char"] = "u8", ["unsigned short"] = "u16", ["unsigned int"] = "u32",
  ["unsigned long"] = "u64", ["long long"] = "i64", ["unsigned long long"] = "u64",
  _Float16 = "f16", __half = "f16", ["std::bfloat16_t"] = "bf16", __hip_bfloat16 = "bf16",
}

---@param content string
---@param options wavesh.LoadOptions
---@param path? string
---@return "code object"|"assembly"|"machine code"
local function kind_of(content, options, path)
  if options.machine_code then return "machine code" end
  if wavesh.is_code_object(content) then return "code object" end
  if content == "" then wavesh.fail "the file is empty" end
  if content:find "^BC\xc0\xde" then wavesh.fail("this is LLVM bitcode", "compile it to a code object first") end
  local compiler = COMPILERS[wavesh.file.extension(path)]
  if compiler then
    wavesh.fail("this is source code, which wavesh does not compile",
      ("compile it first: %s -O2 -g -c %s -o kernel.o"):format(compiler, path))
  end
  wavesh.text.refuse_utf16(content, "the text")
  if content:sub(1, 4096):find "[\0\x7f]" then
    wavesh.fail("this is not a code object, an offload bundle or assembly", "it is binary, and not an ELF file")
  end
  return "assembly"
end

---@param content string
---@param options wavesh.LoadOptions
---@param path? string
---@return wavesh.Module, wavesh.Diagnostic[]
local function load(content, options, path)
  wavesh.diagnostic.check_options(options, LOAD_OPTIONS)
  local target = options.target
  if type(target) == "string" or target and options.wave then
    target = wavesh.target(type(target) == "string" and target or target.name, { wave = options.wave })
  end
  local kind = kind_of(content, options, path)
  if kind ~= "assembly" and next(options.defsym or {}) then
    wavesh.fail(("defsym is for assembly, and this is %s"):format(kind == "code object" and "a code object" or kind))
  end
  local settings = { file = path, included = {} }
  for key, value in pairs(options) do settings[key] = value end
  settings.target = target
  local warnings = {}
  if kind == "assembly" then
    local read = wavesh.listing.read(content,
      { target = target, wave_from_source = not options.wave, file = path, to_run = true,
        all_functions = options.all_functions })
    if read.target ~= target then settings.target, settings.wave = read.target, read.target.wave_size end
    content, warnings = read.source, read.warnings
  end
  local module, findings, why = wavesh.load_bytes(content, kind, settings)
  wavesh.file.note_reads(settings.included)
  for _, finding in ipairs(findings) do
    if finding.is_error then error(finding) end
  end
  return module or error(why), wavesh.list.join(warnings, findings)
end

---@param content string
---@param options? wavesh.LoadOptions
---@param path? string
---@return wavesh.Module, wavesh.Diagnostic[]
function launch.load(content, options, path)
  local loaded, module, warnings = pcall(load, content, options or {}, path)
  if loaded then return module, warnings end
  local why = wavesh.diagnostic.from(module)
  why.file = why.file or path
  error(why)
end

---The type of a value, or of what a pointer points to, where the metadata tells.
---@param parameter? wavesh.Parameter
---@return string? name such as "f32"
function launch.element_type(parameter)
  local name = (parameter and parameter.type or ""):gsub(" const", ""):gsub(" volatile", ""):gsub(" restrict", "")
  local pointee = name:match "^(.-)%*$" or name
  local lane_of_vector = name:match "^(%a+)%d+%*$"
  return SOURCE_TYPES[pointee] or SOURCE_TYPES[lane_of_vector] or name:find "^[iuf]%d+$" and name or nil
end

---@param number number
---@param parameter? wavesh.Parameter
---@return string name of the type that the number is passed as
local function type_for(number, parameter)
  local is_float = math.type(number) == "float"
  if not parameter then return is_float and "f32" or number >= -1 << 31 and number < 1 << 32 and "b32" or "b64" end
  local declared = parameter.kind == "value" and launch.element_type(parameter)
  if declared and declared:find "^b?f" then
    if not is_float and math.abs(number) > 1 << 24 then
      wavesh.fail(("the integer %d may be meant as bits"):format(number), "pass a float, or bits as a string")
    end
    return declared
  end
  if declared and not math.tointeger(number) then wavesh.fail(("%s is no %s"):format(number, parameter.type)) end
  if parameter.size > 8 then wavesh.fail(("it has %d bytes"):format(parameter.size), "pass them as a string") end
  return (is_float and not declared and parameter.kind == "value" and "f" or "b") .. 8 * parameter.size
end

---@param value wavesh.Argument
---@param parameter? wavesh.Parameter
---@return string|wavesh.Buffer
local function convert(value, parameter)
  if type(value) == "boolean" then value = value and 1 or 0 end
  if type(value) == "userdata" then return value end
  if type(value) == "number" then
    local name = type_for(value, parameter)
    return string.pack("<i8", wavesh.value.pack(name, { value })):sub(1, wavesh.value.type(name).width // 8)
  end
  local bytes = type(value) == "table" and value.bytes or value
  if type(bytes) ~= "string" then wavesh.fail(("a %s is no argument"):format(type(value))) end
  if parameter and parameter.kind == "buffer" then
    wavesh.fail("it is a pointer", "make a buffer for it: module:buffer(bytes)")
  end
  return bytes
end

---The bytes of an argument of which the metadata says nothing.
---@param value wavesh.Argument
---@return string
function launch.bytes_of(value)
  local converted = convert(value)
  return type(converted) == "string" and converted or string.pack("<I8", converted.address)
end

---"saxpy(float* x, float* y, int n)"
---@param kernel wavesh.Kernel
---@return string
function launch.signature(kernel)
  local words = {}
  for index, parameter in ipairs(kernel.parameters or {}) do
    local kind = parameter.kind == "value" and parameter.size .. " bytes" or parameter.kind
    words[index] = (parameter.type or kind) .. (parameter.name and " " .. parameter.name or "")
  end
  return ("%s(%s)"):format(kernel.title, kernel.parameters and table.concat(words, ", ") or "...")
end

---@param kernel wavesh.Kernel
---@param name string
---@return integer?
function launch.position_of(kernel, name)
  for position, parameter in ipairs(kernel.parameters or {}) do
    if parameter.name == name then return position end
  end
end

---@param kernel wavesh.Kernel
---@param given table<integer|string, wavesh.Argument>
---@return (string|wavesh.Buffer)[]
local function arguments_for(kernel, given)
  local usage, values, count = "it is " .. launch.signature(kernel), {}, 0
  for key, value in pairs(given) do
    local position = math.type(key) == "integer" and key > 0 and key or launch.position_of(kernel, key)
    if not position then wavesh.fail(("%s has no parameter named '%s'"):format(kernel.title, key), usage) end
    if values[position] ~= nil then wavesh.fail(("argument %d is given twice"):format(position), usage) end
    values[position], count = value, math.max(count, position)
  end
  local parameters = kernel.parameters or {}
  if kernel.parameters and count ~= #parameters then
    wavesh.fail(("%s takes %s, not %d"):format(kernel.title, wavesh.text.count(#parameters, "argument"), count), usage)
  end
  for position = 1, count do
    if values[position] == nil then wavesh.fail(("argument %d is missing"):format(position), usage) end
    local converted, value = pcall(convert, values[position], parameters[position])
    if not converted then
      local why = wavesh.diagnostic.from(value)
      wavesh.fail(("argument %d of %s: %s"):format(position, kernel.title, why.message), why.note or usage)
    end
    values[position] = value
  end
  return values
end

---A default has no more axes than it needs, since a kernel can ask how many the launch has.
---@param sizes integer|integer[]
---@return integer[]
local function fewest_axes(sizes)
  if type(sizes) ~= "table" then return { sizes } end
  local axes = #sizes
  while axes > 1 and sizes[axes] == 1 do axes = axes - 1 end
  return { table.unpack(sizes, 1, axes) }
end

---The sizes and the order of a launch, with the defaults filled in.
---@param kernel wavesh.Kernel
---@param options wavesh.LaunchOptions
---@return wavesh.LaunchOptions
function launch.shape(kernel, options)
  local order = options.order
  if options.seed then order = order or "random" end
  if options.seed and order ~= "random" then wavesh.fail(("the order '%s' takes no seed"):format(order)) end
  local cluster_size, groups = options.cluster_size or kernel.required_cluster_size, options.groups
  if not groups and not options.grid_size then groups = fewest_axes(cluster_size or 1) end
  local one_wave = math.min(kernel.target.wave_size, kernel.max_group_size)
  return {
    groups = groups,
    grid_size = options.grid_size,
    group_size = options.group_size or fewest_axes(kernel.required_group_size or one_wave),
    cluster_size = cluster_size,
    kernarg = options.kernarg,
    lds_size = options.lds_size,
    stack_size = options.stack_size,
    order = order,
    seed = options.seed,
  }
end

---@param module wavesh.Module
---@param name? string
---@param options wavesh.LaunchOptions
---@return wavesh.Dispatch
function launch.dispatch(module, name, options)
  wavesh.diagnostic.check_options(options, LAUNCH_OPTIONS)
  if not name and (options.wave or #module.kernels == 0) then
    local dispatch = module:snippet(options.wave)
    local wave = dispatch:wave()
    for _, input in ipairs(wavesh.caller.inputs_of(wave, module)) do wave:set(input.name, input.value) end
    return dispatch
  end
  local kernel = module:kernel(name)
  if options.kernarg and options.args then wavesh.fail "give `args` or `kernarg`, not both" end
  local arguments = options.kernarg and {} or arguments_for(kernel, options.args or {})
  return module:prepare(name, launch.shape(kernel, options), arguments)
end

---@param dispatch wavesh.Dispatch
---@return string[] notes on the opcodes reached so far, in an order that does not depend on the threads
function launch.notes(dispatch)
  local caveats = dispatch.caveats -- in the order in which threads met them
  table.sort(caveats, function(a, b) return a.mnemonic .. " " .. a.detail < b.mnemonic .. " " .. b.detail end)
  return wavesh.diagnostic.caveats(caveats)
end

---For `local _ <close> = ...` around a run. On a terminal, a bar shows how far a long one has come.
---@param dispatch wavesh.Dispatch
---@param label string
---@return table
function launch.show_progress(dispatch, label)
  local x, y, z = table.unpack(dispatch.groups)
  local bar = wavesh.progress(label, x * y * z)
  dispatch:report_progress(function(groups, steps) bar:update(groups, ("%.1f M instructions"):format(steps / 1e6)) end)
  return wavesh.on_close(function()
    dispatch:report_progress(nil)
    bar:clear()
  end)
end

---Runs a dispatch to its end. A failure is returned, as the result's `error`.
---@param dispatch wavesh.Dispatch
---@param options wavesh.LaunchOptions
---@return wavesh.LaunchResult
function launch.finish(dispatch, options)
  local _ <close> = options.progress and launch.show_progress(dispatch, "Running") or nil
  local result
  if options.statistics or options.history or options.hook or options.checks and options.wave then
    result = wavesh.session.run(dispatch, options)
  elseif options.checks then
    result = {}
    result.findings, result.error =
      dispatch:check { steps = options.steps, threads = options.threads, disable = options.disable }
  else
    local ran, why = pcall(dispatch.run, dispatch, { steps = options.steps, threads = options.threads })
    result = { error = not ran and wavesh.diagnostic.from(why) or nil }
  end
  result.steps, result.warnings, result.notes = dispatch.steps, dispatch.warnings, launch.notes(dispatch)
  result.printed = dispatch:output()
  return result
end

---A failure is raised, with what the checks found on the way in its field `findings`, and the text in `printed`.
---@param module wavesh.Module
---@param name? string
---@param options wavesh.LaunchOptions
---@return wavesh.LaunchResult
function launch.run(module, name, options)
  local result = launch.finish(module:dispatch(name, options), options)
  if not result.error then return result end
  result.error.findings, result.error.printed = result.findings, result.printed
  error(result.error)
end

return launch
