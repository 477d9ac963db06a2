-- A launch as it is written on a command line, for `wavesh run` and for the prompt's `debug`.
local buffers = require "shell.buffers"
local wavesh = require "wavesh"

local launch = {}

---@class shell.Launch
---@field module wavesh.Module
---@field name? string the kernel's; nothing for a snippet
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
  { name = "group-size", short = "s", type = dimensions, value = "X[,Y,Z]", summary = "Work-items in each" },
  { name = "lds", type = "natural", value = "BYTES", summary = "Dynamic LDS" },
  { name = "stack", type = "natural", value = "BYTES", summary = "More scratch for each lane" },
  { name = "steps", type = "positive", value = "N", summary = "Stop a wave after this many instructions" },
  { name = "no-checks", summary = "Do not look for missing waits and other hidden faults" },
}

launch.HELP = [[
FILE is a code object, an offload bundle or assembly. KERNEL may be left out when there is only one. Each ARGUMENT is
[NAME=]VALUE, in the kernel's order unless its metadata has the names. A value is a number, a typed one such as
f32(2.5) or u64(7), or a buffer. ]] .. buffers.HELP .. [[

A file without kernels runs as one wave. Its arguments are buffers, which need names, and assignments such as
v1=lane*4 or s[0:1]=x.]]
launch.HELP = launch.HELP:gsub("([^.])\n", "%1 "):gsub("\n", "\n\n")

---A number, or the bytes of a typed value.
---@param text string
---@param target wavesh.Target
---@return number|string
local function scalar(text, target)
  local name, inside = text:match "^([%w_]+)(%b())$"
  local of = name and wavesh.value.type(name, target)
  if of then
    local bits = wavesh.value.pack(name, buffers.compile("{" .. inside:sub(2, -2) .. "}")(), target)
    local bytes = type(bits) == "table" and ("<I4"):rep(#bits):pack(table.unpack(bits)) or ("<i8"):pack(bits)
    return bytes:sub(1, (of.width * of.count + 7) // 8)
  end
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
    ("%s has no parameter named '%s'"):format(kernel.name, name), "it is " .. wavesh.launch.signature(kernel)))
  if position and taken[position] then wavesh.fail(("%s is given twice"):format(name)) end
  local free = 1
  while taken[free] do free = free + 1 end
  return position or free
end

---@param prepared shell.Launch
---@param shell shell.Shell
---@param kernel wavesh.Kernel
---@param word string
local function add_argument(prepared, shell, kernel, word)
  local name, text = split_name(word)
  local given = prepared.options.args
  local position = position_for(kernel, name, given)
  local parameter = kernel.parameters and kernel.parameters[position]
  if not buffers.is_description(text) then
    local known = buffers.of(shell)[text]
    if name and not (parameter and parameter.name) then
      table.insert(prepared.warnings, wavesh.diagnostic.new(
        ("the file has no names of parameters, so %s is taken as argument %d"):format(word, position),
        "give the arguments in the kernel's order; clang keeps OpenCL's names with -cl-kernel-arg-info"))
    end
    given[position] = known and known.buffer or scalar(text, kernel.target)
    return
  end
  local expected = wavesh.launch.element_type(parameter)
  local held = buffers.make(prepared.module, name or parameter and parameter.name or "arg" .. position, text, expected)
  local is_suspect = expected and expected ~= held.type and (expected:find "^f" or held.type == "i64")
  -- An unsigned type that was asked for is a way to give raw bits.
  local has_own_type = text:find "^%w+[%[:]"
  if is_suspect and not (has_own_type and held.type:find "^[ub]%d") then
    local message = ("%s holds %s, but the kernel takes %s"):format(text, held.type, parameter.type)
    local note = has_own_type and ("write %s, or b%d for raw bits"):format(expected, wavesh.value.type(expected).width)
      or ("%s:%s converts it"):format(expected, text)
    table.insert(prepared.warnings, wavesh.diagnostic.new(message, note))
  end
  held.position, given[position] = position, held.buffer
  table.insert(prepared.buffers, held)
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
  local is_name = first:find "^[%a_][%w_$]*$" and not wavesh.value.parse(first) and not buffers.of(shell)[first]
  return module:kernel(is_name and first or nil)
end

---@param args table
---@param shell shell.Shell
---@return wavesh.Module, wavesh.Diagnostic[]
local function load(args, shell)
  local content = wavesh.file.read(args.file)
  local options = { target = args.target, wave = args.wave, memory = not args.program and shell.wave or nil }
  -- At the prompt, assembly that names no target is for the shell's.
  if not args.program and not wavesh.is_code_object(content) and not content:find "%.amdgcn_target" then
    options.target = args.target or shell.target
  end
  return wavesh.launch.load(content, options, args.file)
end

---Loads the file and makes the arguments. A snippet is set up on the shell's wave, a fresh one if need be.
---@param shell shell.Shell
---@param args table as launch.ARGS and launch.OPTIONS give them, and perhaps a `target` and `wave`
---@return shell.Launch
function launch.prepare(shell, args)
  local module, warnings = load(args, shell)
  local options = { groups = args.groups, group_size = args.group_size, lds_size = args.lds, stack_size = args.stack }
  local prepared = { module = module, options = options, buffers = {}, warnings = warnings }
  local words = { table.unpack(args.arguments) }
  if #module.kernels == 0 then
    if next(options) then wavesh.fail("the file has no kernel, so it runs as one wave", "leave the grid out") end
    if args.program or module.target ~= shell.target then
      shell:reset(module.target)
      shell.wave:share_memory(module)
    end
    options.wave = shell.wave
    for _, word in ipairs(words) do set_up_snippet(prepared, shell, word) end
    options.setup = shell.checks.monitor
  else
    local kernel = take_kernel(module, shell, words)
    prepared.name, options.args = kernel.name, {}
    for _, word in ipairs(words) do add_argument(prepared, shell, kernel, word) end
  end
  options.steps, options.checks = args.steps, not args.no_checks
  return prepared
end

return launch
