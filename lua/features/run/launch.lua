-- A launch as it is written on a command line, for `wavesh run` and for the prompt's `debug`.
local buffers = require "features.buffers.buffers"
local check_options = require "features.check.options"
local source_options = require "features.asm.options"
local wavesh = require "wavesh"

local launch = {}

---@class shell.Launch
---@field module wavesh.Module
---@field name? string the kernel's; nothing for a snippet
---@field title? string the kernel's name, demangled
---@field options wavesh.LaunchOptions
---@field buffers shell.Buffer[] in the order given; each also has its `position` among the arguments
---@field warnings wavesh.Diagnostic[]

---@param word string
---@return integer[]
local function dimensions(word)
  local sizes = {}
  for size in (word .. ","):gmatch "(.-)[,x]" do
    sizes[#sizes + 1] = size:find "^%d+$" and math.tointeger(tonumber(size)) or 0
  end
  if #sizes > 3 or math.min(table.unpack(sizes)) < 1 then
    wavesh.fail(("'%s' is not one to three sizes"):format(word), "write 256, or 16,16")
  end
  return sizes
end

launch.ARGS = {
  { name = "file", type = "file" },
  { name = "arguments", many = true, optional = true },
}

launch.OPTIONS = {
  { name = "groups", short = "g", type = dimensions, value = "X[,Y,Z]", summary = "How many work-groups" },
  { name = "group-size", short = "s", alias = "block", type = dimensions, value = "X[,Y,Z]",
    summary = "Work-items in each" },
  { name = "grid-size", type = dimensions, value = "X[,Y,Z]", summary = "Work-items in all, in place of --groups" },
  { name = "cluster-size", type = dimensions, value = "X[,Y,Z]", summary = "Work-groups in each cluster" },
  { name = "raw-args", summary = "Lay the arguments out as one block, whatever the metadata lists" },
  { name = "lds", type = "natural", value = "BYTES", summary = "Dynamic LDS" },
  { name = "stack", type = "natural", value = "BYTES", summary = "More scratch for each lane" },
  { name = "order", choices = { "lockstep", "serial", "random" }, summary = "How a group's waves take turns" },
  { name = "seed", type = "integer", value = "N", summary = "For the random order, which it implies" },
  { name = "steps", type = "positive", value = "N", summary = "Stop a wave after this many instructions" },
  { name = "no-checks", summary = "Do not look for missing waits and other hidden faults" },
  check_options.DISABLE,
  source_options.INCLUDE,
  source_options.DEFSYM,
}

launch.HELP = [[
FILE is a code object, an offload bundle, a HIP program or assembly. KERNEL may be left out when there is only one. Each
ARGUMENT is [NAME=]VALUE, in the kernel's order unless its metadata has the names. A value is a number, a typed one such
as f32(2.5) or u64(7), a structure such as {i32(2),f32(1.5)}, or a buffer. ]] .. buffers.HELP .. [[

With --raw-args each argument follows the last, aligned to its size. @N moves to offset N, and @FILE puts a file's bytes
there.
A file without kernels runs as one wave. Its arguments are buffers, which need names, and assignments such as
v1=lane*4 or s[0:1]=x.]]
launch.HELP = launch.HELP:gsub("([^.])\n", "%1 "):gsub("\n", "\n\n")

local WORDS = { ["true"] = 1, ["false"] = 0, null = 0 }

---@param text string such as "f32(2.5)"
---@param target wavesh.Target
---@return string? bytes nothing unless it is a typed value
local function typed_bytes(text, target)
  local name, inside = text:match "^([%w_]+)(%b())$"
  local of = name and wavesh.value.type(name, target)
  if not of then return nil end
  local bits = wavesh.value.pack(name, buffers.compile("{" .. inside:sub(2, -2) .. "}")(), target)
  local bytes = type(bits) == "table" and ("<I4"):rep(#bits):pack(table.unpack(bits)) or ("<i8"):pack(bits)
  return bytes:sub(1, (of.width * of.count + 7) // 8)
end

---Lays the members out as C does: each aligned to its size, and the whole to the largest.
---@param members string such as "i32(2),f64(1.5)"
---@param target wavesh.Target
---@return string
local function structure_bytes(members, target)
  local bytes, alignment = "", 1
  local function pad_to(unit) return bytes .. ("\0"):rep(-#bytes % unit) end
  local rest = members:gsub("%s*([%w_]+%b())%s*,?", function(member)
    local own = typed_bytes(member, target)
    if not own then return nil end
    bytes, alignment = pad_to(#own) .. own, math.max(alignment, #own)
    return ""
  end)
  if rest:find "%S" or bytes == "" then
    wavesh.fail("each member of a structure needs a type", "write it as {i32(2),f32(1.5)}")
  end
  return pad_to(alignment)
end

---A number, or the bytes of a typed value or of a structure.
---@param text string
---@param target wavesh.Target
---@return number|string
local function scalar(text, target)
  local members = text:match "^{(.*)}$"
  local value = members and structure_bytes(members, target) or typed_bytes(text, target) or WORDS[text]
  if value then return value end
  local number = wavesh.value.parse(text) or buffers.compile(text)()
  return math.type(number) and number or wavesh.fail(("'%s' is not a number"):format(text))
end

---@param word string
---@return string? name, string value
local function split_name(word)
  local name, value = word:match "^([%a_][%w_]*)=(.*)"
  return name, value or word
end

---The position that an argument takes: its name's, or else the first that is free.
---@param kernel wavesh.Kernel
---@param name? string
---@param taken table<integer, any>
---@return integer
local function position_for(kernel, name, taken)
  local has_names = kernel.parameters and kernel.parameters[1] and kernel.parameters[1].name
  local position = name and has_names and (wavesh.launch.position_of(kernel, name) or wavesh.fail(
    ("%s has no parameter named '%s'"):format(kernel.title, name), "it is " .. wavesh.launch.signature(kernel)))
  if position and taken[position] then wavesh.fail(("%s is given twice"):format(name)) end
  local free = 1
  while taken[free] do free = free + 1 end
  return position or free
end

---A number in decimal that its parameter's type reads as another. One in hex is taken to be meant as bits.
---@param text string
---@param parameter? wavesh.Parameter
---@return wavesh.Diagnostic?
local function sign_warning(text, parameter)
  local number, declared = text:find "^%d+$" and math.tointeger(tonumber(text)), wavesh.launch.element_type(parameter)
  local width = number and declared and parameter.kind == "value" and tonumber(declared:match "^i(%d+)$")
  if not width or number >> width - 1 ~= 1 then return nil end
  return wavesh.diagnostic.new(("as type %s, %s is %d"):format(parameter.type, text, number - (1 << width)))
end

---A buffer whose type is not the one that its parameter points to.
---@param text string its description
---@param held shell.Buffer
---@param parameter? wavesh.Parameter
---@return wavesh.Diagnostic?
local function type_warning(text, held, parameter)
  local expected, has_own_type = wavesh.launch.element_type(parameter), text:find "^%w+[%[:]"
  local is_suspect = expected and expected ~= held.type and (expected:find "^b?f" or held.type == "i64")
  -- An unsigned type that was asked for is a way to give raw bits.
  if not is_suspect or has_own_type and held.type:find "^[ub]%d" then return nil end
  local note = has_own_type and ("write %s, or b%d for raw bits"):format(expected, wavesh.value.type(expected).width)
    or ("%s:%s converts it"):format(expected, text)
  return wavesh.diagnostic.new(("%s holds %s, but the kernel takes %s"):format(text, held.type, parameter.type), note)
end

---@param prepared shell.Launch
---@param shell shell.Shell
---@param kernel wavesh.Kernel
---@param word string
local function add_argument(prepared, shell, kernel, word)
  local name, text = split_name(word)
  local given, warnings = prepared.options.args, prepared.warnings
  local position = position_for(kernel, name, given)
  local parameter = kernel.parameters and kernel.parameters[position]
  if buffers.is_description(text) then
    name = name or parameter and parameter.name or "arg" .. position
    local held = buffers.make(prepared.module, name, text, wavesh.launch.element_type(parameter))
    held.position, given[position] = position, held.buffer
    warnings[#warnings + 1] = type_warning(text, held, parameter)
    table.insert(prepared.buffers, held)
    return
  end
  if name and not (parameter and parameter.name) and not prepared.options.kernarg then
    warnings[#warnings + 1] = wavesh.diagnostic.new(
      ("the file has no names of parameters, so %s is taken as argument %d"):format(word, position),
      "give the arguments in the kernel's order; clang keeps OpenCL's names with -cl-kernel-arg-info")
  end
  local known = shell.buffers[text]
  given[position] = known and known.buffer or scalar(text, kernel.target)
  warnings[#warnings + 1] = sign_warning(text, parameter)
end

local MAX_KERNARG_SIZE, MAX_ALIGNMENT = 1 << 20, 16

---The arguments of --raw-args.
---@param prepared shell.Launch
---@param shell shell.Shell
---@param kernel wavesh.Kernel
---@param words string[]
---@return string
local function raw_block(prepared, shell, kernel, words)
  local unlisted, block, offset = setmetatable({ parameters = false }, { __index = kernel }), "", 0
  local alignment = 1 -- the most that the next argument gets: none after @N
  for _, word in ipairs(words) do
    local after_at, bytes = word:match "^@(.+)", ""
    if not after_at then
      add_argument(prepared, shell, unlisted, word)
      bytes = wavesh.launch.bytes_of(prepared.options.args[#prepared.options.args])
      offset = offset + -offset % math.min(#bytes & -#bytes, alignment)
    elseif tonumber(after_at) then
      offset = math.tointeger(tonumber(after_at)) or -1
    else
      bytes = wavesh.file.read(after_at)
    end
    if offset < 0 or offset > MAX_KERNARG_SIZE - #bytes then
      wavesh.fail(("'%s' lies outside the block of arguments"):format(word), "offsets are whole numbers within 1 MiB")
    end
    block = block:sub(1, offset) .. ("\0"):rep(offset - #block) .. bytes .. block:sub(offset + #bytes + 1)
    offset, alignment = offset + #bytes, bytes == "" and 1 or MAX_ALIGNMENT
  end
  return block
end

---@param prepared shell.Launch
---@param shell shell.Shell
---@param word string
local function set_up_snippet(prepared, shell, word)
  local name, text = split_name(word)
  if not word:find "=" then
    wavesh.fail(("'%s' is no assignment"):format(word), "the file has no kernel; give it registers, as in v1=lane")
  end
  if not name or shell.target:register(name) or not buffers.is_description(text) then
    shell:run(word)
    return
  end
  buffers.check_name(shell, name)
  local held = buffers.make(shell.wave, name, text)
  buffers.remember(shell, held)
  table.insert(prepared.buffers, held)
end

---@param module wavesh.Module
---@param shell shell.Shell
---@param words string[] loses the kernel's name, if it starts with one
---@return wavesh.Kernel
local function take_kernel(module, shell, words)
  local first = words[1] or ""
  if pcall(module.kernel, module, first) then return module:kernel(table.remove(words, 1)) end
  local is_name = (first:find "^[%a_][%w_$]*$" or first:find "^[%a_][%w_:]*<.*>$")
    and not (wavesh.value.parse(first) or WORDS[first])
    and not shell.buffers[first]
  return module:kernel(is_name and first or nil)
end

---@param module wavesh.Module without kernels
---@return wavesh.Diagnostic?
local function choice_of_function(module)
  local names = {}
  for _, symbol in ipairs(module:symbols()) do
    if symbol.kind == "function" then names[#names + 1] = wavesh.demangle(symbol.name) end
  end
  if #names < 2 then return nil end
  local message = "the file has %d functions; the run starts with the first, %s"
  return wavesh.diagnostic.new(message:format(#names, wavesh.text.safe(names[1])))
end

---@param args table
---@param shell shell.Shell
---@return wavesh.Module, wavesh.Diagnostic[]
local function load(args, shell)
  local content = args.content or wavesh.file.read(args.file)
  local options = { target = args.target, wave = args.wave, memory = not args.program and shell.wave or nil }
  options.include, options.defsym = args.include, args.defsym
  -- At the prompt, assembly that names no target is for the shell's.
  if not args.program and not wavesh.is_code_object(content) and not content:find "%.amdgcn_target" then
    options.target = args.target or shell.target
  end
  local module, warnings = wavesh.launch.load(content, options, args.file)
  -- The reader of a listing says this itself, since a listing has no symbols.
  if #module.kernels == 0 and (wavesh.is_code_object(content) or not wavesh.listing.recognises(content)) then
    warnings[#warnings + 1] = choice_of_function(module)
  end
  return module, warnings
end

---Loads the file and makes the arguments. A snippet is set up on the shell's wave, a fresh one if need be.
---@param shell shell.Shell
---@param args table as launch.ARGS and launch.OPTIONS give them, and perhaps a `target` and `wave`
---@return shell.Launch
function launch.prepare(shell, args)
  local module, warnings = load(args, shell)
  local options = {
    groups = args.groups, group_size = args.group_size, lds_size = args.lds, stack_size = args.stack,
    order = args.order, seed = args.seed, grid_size = args.grid_size, cluster_size = args.cluster_size,
    kernarg = args.raw_args and "" or nil,
  }
  local prepared = { module = module, options = options, buffers = {}, warnings = warnings }
  local words = { table.unpack(args.arguments) }
  if #module.kernels == 0 then
    if next(options) then
      wavesh.fail("the file has no kernel, so it runs as one wave", "leave out the options of a launch")
    end
    if args.program or module.target ~= shell.target then
      shell:reset(module.target)
      shell.wave:share_memory(module)
    end
    options.wave = shell.wave
    for _, word in ipairs(words) do set_up_snippet(prepared, shell, word) end
    for _, input in ipairs(wavesh.caller.inputs_of(shell.wave, module)) do
      shell:run(("%s = %s"):format(input.name, wavesh.caller.text_of(input.value)))
    end
    options.setup = shell.checks.monitor
  else
    local kernel = take_kernel(module, shell, words)
    prepared.title = kernel.title
    if args.wave and args.wave ~= kernel.target.wave_size then
      wavesh.fail(("%s was built for wave%d, not wave%d"):format(kernel.title, kernel.target.wave_size, args.wave))
    end
    prepared.name, options.args = kernel.name, {}
    if args.raw_args then
      options.kernarg, options.args = raw_block(prepared, shell, kernel, words), nil
    else
      for _, word in ipairs(words) do add_argument(prepared, shell, kernel, word) end
    end
  end
  options.steps, options.checks = args.steps, not args.no_checks
  options.disable = check_options.disabled(shell, args)
  return prepared
end

---The words after `debug` that start the same launch.
---@param args table
---@return string
function launch.line(args)
  local words = {}
  local function add(word)
    local quote = word:find '"' and "'" or '"'
    words[#words + 1] = word:find "[%s;]" and quote .. word .. quote or word
  end
  for _, option in ipairs(launch.OPTIONS) do
    local given = args[option.name:gsub("-", "_")]
    for _, value in ipairs(option.many and given or { given }) do
      add("--" .. option.name)
      if value ~= true then add(type(value) == "table" and table.concat(value, ",") or tostring(value)) end
    end
  end
  add(args.file)
  for _, word in ipairs(args.arguments) do add(word) end
  return table.concat(words, " ")
end

return launch
