-- Looking at registers.
local arguments = require "shell.arguments"
local command = require "shell.command"
local lazy = require "shell.lazy"
local say = require "shell.views.say"
local wavesh = require "wavesh"

local completion = lazy "shell.complete"
local show_parts = lazy "features.print.parts_view"
local show_registers = lazy "shell.views.registers"

---@return string[]
local function view_names()
  local views = wavesh.list.sorted_keys(wavesh.registers.views)
  return wavesh.list.join(views, { "packed" }, completion.types())
end

---@param word string
---@param shell shell.Shell
---@return { location: shell.Location }|{ view: string }|{}
local function register_or_view(word, shell)
  word = word:gsub(",$", "")
  if word:find "," then wavesh.fail("put a space between registers", "write " .. word:gsub(",", " ")) end
  if word == "as" then return {} end
  if word == "packed" or wavesh.registers.views[word] ~= nil or wavesh.value.type(word, shell.target) then
    return { view = word }
  end
  local location, why = arguments.location(shell, word)
  if location then return { location = location } end
  if word:find "^[vsa][%d%[]" then error(why) end
  local elsewhere = shell.buffers[word] and ("buffer %s shows it"):format(word)
    or shell.buffers[word:match "^[^[]*"] and ("x %s 1 shows it"):format(word)
    or word == "pc" and "= wave.pc gives it, and list shows the code there"
  if elsewhere then wavesh.fail(("'%s' is no register"):format(word), elsewhere) end
  wavesh.fail(("'%s' is no register or view"):format(word), wavesh.text.suggest(word, view_names(),
    "the views are hex, bits, signed, unsigned, mask, packed, and types such as f32, bf16, fp8 and i16x2"))
end

---"packed" is the register's own type, if that is narrow, as many times as it fits; or else halves of f16.
---@param shell shell.Shell
---@param location shell.Location
---@param view? string
---@return string?
local function resolve_view(shell, location, view)
  local own = shell.types[location.name]
  if view == "packed" then
    local of = own and wavesh.value.type(own, shell.target)
    of = of and of.width < math.min(location.bits, 64) and of or wavesh.value.type "f16"
    return of.element .. "x" .. math.max(math.min(location.bits, 64) // of.width, 1)
  end
  local of = view and wavesh.value.type(view, shell.target)
  if of and of.width > location.bits then
    wavesh.fail(("%s has %d bits, and %s only %d"):format(view, of.width, location.name, location.bits),
      "name a pair, such as v[0:1] or s[2:3]")
  end
  return view or own
end

---@param reading wavesh.RegisterReading
---@param target wavesh.Target
---@return wavesh.FloatParts[] floats its elements, lowest first
local function take_apart(reading, target)
  local of, floats = reading.type and wavesh.value.type(reading.type, target), {}
  if not (of and of.format) then
    return wavesh.fail(("%s is not shown as a float"):format(reading.name), "add a float type, such as f32")
  end
  if #reading.values > 1 then
    wavesh.fail(("the lanes of %s differ"):format(reading.name), ("name one: %s[0]"):format(reading.name))
  end
  local bits = wavesh.value.parse(reading.values[1].hex) --[[@as integer]]
  for index = 1, of.count do floats[index] = wavesh.float.parts(of.element, bits >> (index - 1) * of.width, target) end
  return floats
end

command {
  name = "print",
  aliases = { "p" },
  group = "State",
  summary = "Show registers in hex and in any type",
  usage = "print [REGISTER...] [VIEW...] [OPTION...]",
  help = "A view is hex, bits, signed, unsigned, mask, packed, or a type: f64, f32, f16, bf16, fp8, bf8, i16, u8x4 and "
    .. "so on. Without a view, a register is shown in the type that it was last written in. v0[3] is lane 3 of v0. "
    .. "Without a register, all those that differ from a fresh wave's are shown. Lanes that EXEC has off are marked.",
  args = {
    {
      name = "words",
      type = register_or_view,
      many = true,
      optional = true,
      complete = function(shell, word)
        return wavesh.list.join(completion.registers(shell, word), view_names())
      end,
    },
  },
  options = {
    { name = "parts", summary = "Take floats apart: sign, exponent, fraction, exact value and neighbours" },
    { name = "names", summary = "Only name the registers" },
  },
  example = { "print v0", "print v0[3] s[2:3] bits", "print v1 bf16 f16", "print v1[0] f16 --parts" },
  run = function(shell, args)
    local locations, views, readings = {}, {}, {}
    for _, word in ipairs(args.words) do locations[#locations + 1], views[#views + 1] = word.location, word.view end
    if #locations == 0 then
      local fresh <close> = shell.target:wave()
      for index, name in ipairs(wavesh.registers.differing(shell.wave, fresh)) do
        locations[index] = shell.target:register(name)
      end
    end
    if args.names then return { names = wavesh.list.pluck(locations, "name") } end
    local active = not args.parts and shell.wave:get "exec" or nil
    for _, location in ipairs(locations) do
      for index = 1, math.max(#views, 1) do
        local options = { type = resolve_view(shell, location, views[index]), lane = location.lane, active = active }
        wavesh.registers.read(shell.wave, location.name, options, readings)
      end
    end
    for _, reading in ipairs(args.parts and readings or {}) do reading.floats = take_apart(reading, shell.target) end
    return { registers = readings }
  end,
  show = function(result, _, args)
    if #(result.names or result.registers) == 0 then return print "Every register is as in a fresh wave." end
    if result.names then return say.wrapped(table.concat(result.names, " ")) end
    if not args.parts then return show_registers(result.registers, #args.words == 0) end
    for _, reading in ipairs(result.registers) do
      show_registers { reading }
      show_parts(reading.floats)
    end
  end,
}
