-- REGISTER = EXPRESSION. The expression is Lua, and is evaluated once for each lane.
local arguments = require "shell.arguments"
local grammar = require "shell.grammar"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local show_registers = lazy "shell.views.registers"

local assignment = {}

---@param location shell.Location
---@return boolean
local function is_mask(location) return location.kind == "exec" or location.kind == "vcc" end

---@class shell.Evaluation
---@field location shell.Location
---@field code string
---@field type? string
---@field notes string[]
local Evaluation = {}
Evaluation.__index = Evaluation

---@param message string
---@param note? string
function Evaluation:refuse(message, note)
  wavesh.fail { message = message, note = note, text = self.code, column = 1, length = #self.code }
end

---A bare float takes the format that is as wide as the register.
---@param number number
---@return integer
function Evaluation:float_bits(number)
  local location = self.location
  local name = "f" .. location.bits
  if not (location.vector or location.kind == "sgpr") or not wavesh.value.type(name) then
    self:refuse(("%s takes an integer, not the float %s"):format(location.name, number), "in Lua, / and ^ give floats")
  end
  local advice = self.code:find "%^" and "in Lua ^ is a power, and ~ is xor"
    or self.code:find "%f[/]/%f[^/]" and "// divides integers" or ("write %s(...), or another type"):format(name)
  self.type, self.notes[1] = name, ("a bare float was taken as %s; %s"):format(name, advice)
  return wavesh.value.pack(name, { number })
end

---@param result any what the expression gave for one lane
---@return wavesh.Bits
function Evaluation:bits(result)
  local location = self.location
  if type(result) == "boolean" then return result and (is_mask(location) and -1 or 1) or 0 end
  if location.dwords > 2 then
    if result == 0 then return wavesh.value.pack("b32x" .. location.dwords, { 0 }) end
    if type(result) == "table" and #result == location.dwords then return result end
    self:refuse(("%s takes %d dwords"):format(location.name, location.dwords),
      ("give a list of them, or a type that fills it, such as f32x%d(1)"):format(location.dwords))
  end
  if math.type(result) == "float" then return self:float_bits(result) end
  if not math.type(result) then
    local what = result == nil and self.code:find "^[%w_]+$" and ("'%s' is not defined"):format(self.code)
    self:refuse(what or ("%s takes a number, not a %s value"):format(location.name, type(result)),
      "give raw bits, or a typed value such as f32(1.5) or f16x2(1, 2)")
  end
  -- Lua computes ~v1 and -v1 in 64 bits, which leaves only ones above the register's.
  local is_complement = result >> location.bits == -1 >> location.bits and not wavesh.value.parse(self.code)
  return is_complement and wavesh.value.extract(result, 0, location.bits) or result
end

---A mask can be given as a condition on the lane: exec = lane < 4.
---@param results any[] one for each lane
---@return integer
function Evaluation:mask(results)
  local mask = 0
  for index = 1, #results do
    if type(results[index]) ~= "boolean" then
      self:refuse(("%s has no lanes, but this depends on the lane"):format(self.location.name),
        "v0[3] reads one lane, and a condition such as lane < 4 gives a mask")
    end
    if results[index] then mask = mask | 1 << index - 1 end
  end
  return mask
end

---@param shell shell.Shell
---@param wave wavesh.Wave whose registers the expression reads
---@return wavesh.Bits|wavesh.Bits[] bits as wave:set takes them
function Evaluation:run(shell, wave)
  local location, lanes = self.location, wave.lanes
  local variables = { random = wavesh.random(location.name) } -- seeded, so that a saved script replays it
  local evaluate, scope = shell:compile(self.code), { wave = wave, lane = location.lane or 0, variables = variables }
  local first, extra = evaluate(scope)
  if extra ~= nil then
    self:refuse("there is more than one value", "two halves are written f16x2(1, 2) or u16x2(1, 2)")
  end
  if location.lane or not location.vector and not scope.by_lane then return self:bits(first) end

  local listed = type(first) == "table" and location.vector and (location.dwords <= 2 or type(first[1]) == "table")
  if listed and #first ~= lanes then
    self:refuse(("%s takes a value for each of %d lanes, not %d"):format(location.name, lanes, #first),
      "a short list can repeat: ({1, 2, 3})[lane % 3 + 1]")
  end
  local results = listed and wavesh.list.join(first) or { first }
  for lane = listed and lanes or 1, lanes - 1 do
    results[lane + 1] = evaluate { wave = wave, lane = lane, variables = variables }
  end
  if not location.vector then
    self.type = "mask"
    return self:mask(results)
  end
  for index = 1, lanes do results[index] = self:bits(results[index]) end
  return results
end

---f16(0x3c00), f32(v1 * 2) and v1 == 1.5 use an integer, which is rarely meant when it is the bits of a float.
---@param shell shell.Shell
---@param code string
---@return string? note
function assignment.note_on_raw_float(shell, code)
  local bits = code:match "[(,]%s*(0[xX]%x%x%x%x+)%s*[,)]" or code:match "[(,]%s*(b?f%d+%b())%s*[,)]"
  if bits and not code:find "as_" then
    return ("the bits %s were taken for an integer; a type wants numbers, and bits need no type"):format(bits)
  end
  for name in (code:find "as_" and "" or code):gmatch "%f[%w_]%l+%d+%f[^%w_]" do
    local held = shell.types[name] and wavesh.value.type(shell.types[name], shell.target)
    if held and held.kind == "float" then
      return ("%s was read as an integer; as_%s(%s) gives the float in it"):format(name, held.name, name)
    end
  end
end

---Gives a location the value of an expression, in the shell's wave or in a copy of it.
---@param shell shell.Shell
---@param wave wavesh.Wave
---@param location shell.Location
---@param code string
---@return string? type that the value was given in, string[] notes
function assignment.apply(shell, wave, location, code)
  code = grammar.without_comment(code)
  if code == "" then wavesh.fail("a value must follow the =", ("for example, %s = 1"):format(location.name)) end
  local constructor = code:match "^([%w_]+)%s*%b()$"
  local evaluation = setmetatable({ location = location, code = code, notes = {} }, Evaluation)
  evaluation.type = constructor and wavesh.value.type(constructor, wave.target) and constructor or shell.types[code]
  local of = constructor and evaluation.type and wavesh.value.type(constructor, wave.target)
  if of and of.width * of.count > location.bits then
    local sizes = ("%d bits, and %s only %d"):format(of.width * of.count, location.name, location.bits)
    evaluation:refuse(of.name .. " has " .. sizes, "a wide value takes several registers, such as v[0:1] or s[2:3]")
  end
  local bits = evaluation:run(shell, wave)
  local makes_float = of and of.kind == "float" or evaluation.notes[1]
  if makes_float then table.insert(evaluation.notes, assignment.note_on_raw_float(shell, code) or nil) end
  local set, why = pcall(wave.set, wave, location.name, bits, location.lane)
  if not set then
    local is_computed = location.bits < 64 and not wavesh.value.parse(code)
    local note = is_computed and ("& 0x%x keeps the low bits"):format((1 << location.bits) - 1) or nil
    evaluation:refuse(wavesh.diagnostic.from(why).message, note)
  end
  return evaluation.type, evaluation.notes
end

---@type shell.Command
assignment.line = {
  name = "assignment",
  summary = "Gives a register a value",
  changes = true,
  run = function(shell, args)
    local location, why = arguments.location(shell, args.location)
    if not location then
      if args.location:find "^[%a_]+$" then
        why.note = ("for a Lua variable, write lua %s = ..."):format(args.location)
      end
      error(why)
    end
    local type_name, notes = assignment.apply(shell, shell.wave, location, args.code)
    type_name = type_name or location.lane and shell.types[location.name] or nil
    local readings = wavesh.registers.read(shell.wave, location.name, { type = type_name })
    shell:remember_types(readings)
    return { registers = readings, notes = notes }
  end,
  show = function(result) show_registers(result.registers, true) end,
}

return assignment
