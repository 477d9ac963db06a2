-- A module's code as a person refers to it: lines of instructions, names for addresses, addresses for names.
local wavesh = require "wavesh"

---@class wavesh.CodeLine
---@field address integer
---@field text string with a branch's target by name
---@field line? integer in the source file
---@field labels? string[]

---A label ("loop", "loop+8"), a C++ function ("blas::dot"), a line ("12", "sum.s:12"), an address ("0x1c"), or
---"/PATTERN/" for each instruction whose text matches. An integer is an address.
---@alias wavesh.Location string|integer

---@class wavesh.code
local code = {}

local WORD = 4
local LONGEST_INSTRUCTION = 20

---@class wavesh.Routine: wavesh.Extent a stretch of code that decoding can start from
---@field bytes string as they run: relocated
---@field lines? wavesh.CodeLine[] once they have been decoded

---@type table<wavesh.Module, { routines: wavesh.Routine[], labels: table<integer, string[]> }>
local indexes = setmetatable({}, { __mode = "k" })

---@param module wavesh.Module
---@return { routines: wavesh.Routine[], labels: table<integer, string[]> }
local function index_of(module)
  if indexes[module] then return indexes[module] end
  local image, symbols, routines, labels = module:image(), module:symbols(), {}, {}
  for _, symbol in ipairs(symbols) do
    labels[symbol.address] = labels[symbol.address] or {}
    table.insert(labels[symbol.address], wavesh.demangle(symbol.name, "signature"))
  end
  for _, section in ipairs(module:sections()) do
    local start, finish = section.address, section.address + section.size
    local function cut_at(address)
      if address <= start or address > finish then return end
      local bytes = image:sub(start - module.base + 1, address - module.base)
      routines[#routines + 1], start = { address = start, size = #bytes, bytes = bytes }, address
    end
    if section.is_code then
      for _, symbol in ipairs(symbols) do
        if symbol.kind == "function" then
          cut_at(symbol.address)
          cut_at(symbol.address + symbol.size)
        end
      end
      cut_at(finish)
    end
  end
  indexes[module] = { routines = routines, labels = labels }
  return indexes[module]
end

---@param symbol wavesh.Symbol
---@param address integer
---@param form? wavesh.NameForm
---@return string
local function relative_to(symbol, address, form)
  local offset = address - symbol.address
  return wavesh.text.safe(wavesh.demangle(symbol.name, form)) .. (offset > 0 and ("+0x%x"):format(offset) or "")
end

---"saxpy+0x1c", or the address in the file where no symbol comes before it.
---@param module wavesh.Module
---@param address integer
---@return string
function code.symbolic(module, address)
  if address < module.base then return ("0x%x"):format(address) end
  local symbol = module:symbol(address)
  return symbol and relative_to(symbol, address) or ("0x%x"):format(address - module.base)
end

---As `symbolic`, but from the start of the function around the address, past any label in it, and with its parameters.
---@param module wavesh.Module
---@param address integer
---@return string
function code.in_function(module, address)
  local symbol = module:symbol(address)
  while symbol and symbol.kind == "label" do symbol = module:symbol(symbol.address - 1) end
  local is_inside = symbol and symbol.kind == "function" and address < symbol.address + symbol.size
  return is_inside and relative_to(symbol, address, "signature") or code.symbolic(module, address)
end

---"sum.s:12" where the source is known, else as `symbolic`.
---@param module wavesh.Module
---@param address integer
---@return string
function code.place(module, address)
  local line = module:line(address)
  if not line then return code.symbolic(module, address) end
  if not line.file then return "line " .. line.number end
  return ("%s:%d"):format(wavesh.text.safe(line.file:match "[^/]*$"), line.number)
end

---An instruction's text, with a branch's offset replaced by the name of where it leads, if that has one.
---@param inst wavesh.Inst
---@param address integer
---@param name_of fun(address: integer): string?
---@return string
function code.text_with_target(inst, address, name_of)
  local target = inst:branch_target(address)
  if not target then return inst.text end
  return (inst.text:gsub("%S+$", function() return name_of(target) end))
end

---The same, with the names of a module.
---@param module wavesh.Module
---@param inst wavesh.Inst
---@param address integer
---@return string
function code.text(module, inst, address)
  return code.text_with_target(inst, address, function(target) return code.symbolic(module, target) end)
end

---@param module wavesh.Module
---@param routine wavesh.Routine
---@param target wavesh.Target
---@return wavesh.CodeLine[]
local function lines_of(module, routine, target)
  if routine.lines then return routine.lines end
  local lines, address, bytes = {}, routine.address, routine.bytes
  while address + WORD <= routine.address + routine.size do
    local first = address - routine.address + 1
    local inst, source = target:decode(bytes:sub(first, first + LONGEST_INSTRUCTION - 1)), module:line(address)
    lines[#lines + 1] = {
      address = address,
      text = inst and code.text(module, inst, address) or (".long 0x%08x"):format(string.unpack("<I4", bytes, first)),
      line = source and source.number,
      labels = index_of(module).labels[address],
    }
    address = address + (inst and #inst.bytes or WORD)
  end
  routine.lines = lines
  return lines
end

---The lines of the function around an address, and the index of the last that starts at or before it.
---@param module wavesh.Module
---@param target wavesh.Target
---@param address integer
---@return wavesh.CodeLine[] lines empty outside the code
---@return integer index
function code.around(module, target, address)
  local found
  for _, routine in ipairs(index_of(module).routines) do
    if address >= routine.address and address <= routine.address + routine.size then found = routine end
  end
  local lines, index = found and lines_of(module, found, target) or {}, 0
  while lines[index + 1] and lines[index + 1].address <= address do index = index + 1 end
  return lines, index
end

---@param module wavesh.Module
---@param target wavesh.Target
---@param source string
---@return integer[]
local function matching(module, target, source)
  local pattern, addresses = wavesh.pattern(source, { ignore_case = true }), {}
  for _, routine in ipairs(index_of(module).routines) do
    for _, line in ipairs(lines_of(module, routine, target)) do
      if pattern:find(line.text) then addresses[#addresses + 1] = line.address end
    end
  end
  if #addresses == 0 then wavesh.fail(("no instruction matches /%s/"):format(source), "`list` shows the code") end
  return addresses
end

---A macro or a .rept gives one line several stretches of code; a line with none stands for the next that has.
---@param module wavesh.Module
---@param file? string
---@param number integer
---@return integer[]
local function at_line(module, file, number)
  local lines, nearest, addresses = module:lines(), math.huge, {}
  if #lines == 0 then wavesh.fail("this code has no source lines", "give a label, or an address such as 0x1c") end
  for index, line in ipairs(lines) do
    local in_file = not file or line.file and ("/" .. line.file):sub(-#file - 1) == "/" .. file
    local continues = index > 1 and lines[index - 1].number == line.number and lines[index - 1].file == line.file
    if in_file and not continues and line.number >= number and line.number <= nearest then
      if line.number < nearest then nearest, addresses = line.number, {} end
      addresses[#addresses + 1] = line.address
    end
  end
  if #addresses == 0 then wavesh.fail(("%s has no code from line %d on"):format(file or "the source", number)) end
  return addresses
end

---A C++ function goes by any form of its name, with or without the spaces; overloads share the shorter forms.
---@param symbol string as the file has it
---@param name string as a user typed it
---@return boolean
function code.goes_by(symbol, name)
  local wanted, qualified = name:gsub(" ", ""), wavesh.demangle(symbol):gsub(" ", "")
  return name == symbol or wanted == qualified or wanted == qualified:gsub("%b<>$", "")
    or wanted == wavesh.demangle(symbol, "plain") or wanted == wavesh.demangle(symbol, "signature"):gsub(" ", "")
end

---@param module wavesh.Module
---@param name string
---@return wavesh.Symbol[]
local function symbols_named(module, name)
  local found, names = { (module:symbol(name)) }, {}
  if found[1] then return found end
  for index, symbol in ipairs(module:symbols()) do
    names[index] = wavesh.demangle(symbol.name)
    if symbol.kind ~= "object" and code.goes_by(symbol.name, name) then found[#found + 1] = symbol end
  end
  if found[1] then return found end
  return wavesh.fail(("there is no label '%s'"):format(name),
    wavesh.text.suggest(name, names, "give a label, a line, an address such as 0x1c, or /PATTERN/"))
end

---@param module wavesh.Module
---@param text string
---@return integer[]
local function addresses_of(module, text)
  local number = text:find "^%*?0[xX]%x+$" and math.tointeger(tonumber(text:match "[^*]+"))
  if number then return { number < module.base and module.base + number or number } end
  local name, offset = text:match "^(.-)%+(%w+)$"
  offset = offset and math.tointeger(tonumber(offset))
  local addresses = {}
  for _, symbol in ipairs(symbols_named(module, offset and name or text)) do
    wavesh.list.add_once(addresses, symbol.address + (offset or 0))
  end
  return addresses
end

---@param module wavesh.Module
---@param target wavesh.Target
---@param location wavesh.Location
---@return integer[] addresses at least one
function code.locate(module, target, location)
  local text = math.type(location) == "integer" and ("0x%x"):format(location) or tostring(location)
  local source = text:match "^/(.*)/$"
  if source then return matching(module, target, source) end
  local file, digits = text:match "^(.+):(%d+)$"
  local number = math.tointeger(tonumber(digits or text:match "^%d+$" or ""))
  if number then return at_line(module, file, number) end
  local addresses = addresses_of(module, text)
  for _, address in ipairs(addresses) do
    local lines, index = code.around(module, target, address)
    if index == 0 or lines[index].address ~= address then
      wavesh.fail(("no instruction starts at %s"):format(text),
        index > 0 and ("the one before it is at 0x%x"):format(lines[index].address - module.base) or nil)
    end
  end
  return addresses
end

return code
