-- Reads arguments and options as a command's record describes them, from a line at the prompt or from the
-- program's own command line.
local lazy = require "shell.lazy"
local usage = require "shell.usage"
local wavesh = require "wavesh"

local grammar = lazy "shell.grammar"

---@class shell.Parameter
---@field name string its key in `args`, where a hyphen becomes an underscore
---@field type? string|fun(word: string, shell: shell.Shell): any a key of `arguments.types`, or a function that
---converts or fails. An argument without one is a word; an option without one, or choices, is a flag.
---@field choices? string[]
---@field default? any
---@field optional? boolean
---@field many? boolean it collects a list, which is empty rather than missing
---@field verbatim? boolean every word after this argument is an argument, even one that looks like an option
---@field divides_after? string after this word, `//` is an operator and starts no comment
---@field short? string an option's one letter
---@field alias? string another name for an option, which help leaves out
---@field value? string what help calls an option's value
---@field summary? string
---@field complete? fun(shell: shell.Shell, word: string, before: string): string[] `before` is the text so far of
---one that takes the rest of the line

local arguments = {}

---@param least integer
---@param what string
---@return fun(word: string): integer
local function integer_from(least, what)
  return function(word)
    local number = wavesh.value.parse(word)
    number = number and math.tointeger(number)
    if not number or number < least then wavesh.fail(("'%s' is not %s"):format(word, what)) end
    return number
  end
end

---@param word string
---@return string
local function as_typed(word) return word end

---@type table<string, fun(word: string, shell: shell.Shell): any>
arguments.types = {
  word = as_typed,
  mnemonic = as_typed,
  integer = integer_from(math.mininteger, "a whole number"),
  natural = integer_from(0, "a whole number from 0 up"),
  positive = integer_from(1, "a whole number from 1 up"),
  lane = function(word, shell) return shell.wave:check_lane(arguments.types.integer(word, shell)) end,
  number = function(word) return wavesh.value.parse(word) or wavesh.fail(("'%s' is not a number"):format(word)) end,
  file = function(word) return (word:gsub("^~%f[/]", { ["~"] = os.getenv "HOME" })) end,
  pattern = function(word) return wavesh.pattern(word, { ignore_case = true }) end,
  target = function(word) return wavesh.target(word) end,
  register = function(word, shell) return assert(shell.target:register(word)).name end,
  -- These take the rest of the line.
  rest = as_typed,
  instruction = function(text, shell) return shell:read_instruction(text) end,
}

---@param parameter? shell.Parameter
---@return boolean
function arguments.takes_rest(parameter)
  return parameter ~= nil and (parameter.type == "rest" or parameter.type == "instruction")
end

---A register, or one lane of it.
---@class shell.Location: wavesh.Register
---@field lane? integer

---@param shell shell.Shell
---@param text string "v1", "s[2:3]", or with a lane, "v1[5]"
---@return shell.Location? location, wavesh.Diagnostic? why
function arguments.location(shell, text)
  local name, lane = grammar.location(text)
  local register, why = shell.target:register(name:lower())
  if not register then
    why.text, why.column, why.length = text, 1, #name
    return nil, why
  end
  if not lane then return register end
  local exists, outcome = pcall(shell.wave.check_lane, shell.wave, math.tointeger(tonumber(lane)) or math.maxinteger)
  if exists and register.vector then
    register.lane = outcome
    return register
  end
  local message = register.vector and outcome.message or ("%s has no lanes: the whole wave shares it"):format(name)
  return nil, wavesh.diagnostic.new { message = message, text = text, column = #name + 1, length = #lane + 2 }
end

local JSON = { name = "json", summary = "Print the result as JSON" }

---@param record shell.Command
---@return shell.Parameter[]
function arguments.options(record) return wavesh.list.join(record.options or {}, { JSON }) end

---@param record shell.Command
---@return string[] names with their dashes
function arguments.option_names(record)
  local names = {}
  for index, option in ipairs(arguments.options(record)) do names[index] = "--" .. option.name end
  return names
end

---@param record shell.Command
---@param text string "--name", "--name=value", "-n" or "-n4"
---@return shell.Parameter? option, string? value
function arguments.find_option(record, text)
  local name, equals, value = text:match "^%-%-([^=]+)(=?)(.*)"
  local letter, digits = text:match "^%-(%a)(%d+)$"
  for _, option in ipairs(arguments.options(record)) do
    if name and (name == option.name or name == option.alias) then return option, equals ~= "" and value or nil end
    if option.short and text == "-" .. option.short then return option end
    if letter and letter == option.short and not usage.is_flag(option) then
      return option, digits
    end
  end
end

---@class shell.ArgumentReader
---@field record shell.Command
---@field words shell.Word[]
---@field shell? shell.Shell
---@field line? string
---@field args table<string, any>
local Reader = {}
Reader.__index = Reader

---@param message string
---@param word? shell.Word
---@param note? string
function Reader:refuse(message, word, note)
  wavesh.fail {
    status = "usage",
    message = message,
    note = note or "usage: " .. (self.line and "" or "wavesh ") .. usage.line(self.record),
    text = word and self.line,
    column = word and word.first,
    length = word and word.first and word.last - word.first + 1,
  }
end

---@param parameter shell.Parameter
---@param word shell.Word
---@return any
function Reader:convert(parameter, word)
  if parameter.choices then
    if wavesh.list.find(parameter.choices, word.text) then return word.text end
    local note = wavesh.text.suggest(word.text, parameter.choices)
    self:refuse(("'%s' is no choice for %s"):format(word.text, parameter.name), word, note)
  end
  local converted, value = pcall(arguments.types[parameter.type or "word"] or parameter.type, word.text, self.shell)
  if converted then return value end
  local why = wavesh.diagnostic.from(value)
  if why.status == "interrupted" or self.line and why.text and why.length < #word.text then error(why) end
  self:refuse(why.message, word, why.note)
end

---@param parameter shell.Parameter
---@return string
local function key_of(parameter) return (parameter.name:gsub("%-", "_")) end

---@param parameter shell.Parameter
---@param value any
function Reader:store(parameter, value)
  local key = key_of(parameter)
  if parameter.many then
    self.args[key] = self.args[key] or {}
    table.insert(self.args[key], value)
  elseif parameter.type == "file" and self.args[key] then
    self:refuse(("--%s takes one file, and is given twice"):format(parameter.name))
  else
    self.args[key] = value
  end
end

---Takes the option that starts the words, if one does.
---@param in_rest boolean then an unknown option is part of the text
---@return boolean
function Reader:take_option(in_rest)
  local word = self.words[#self.words]
  if word.quoted or not word.text:find "^%-%-?%a" then return false end
  local option, value = arguments.find_option(self.record, word.text)
  if not option then
    if in_rest or self.line and not word.text:find "^%-%-" then return false end
    local processor = word.text:match "^%-%-?mcpu=(.+)"
    local note = processor and "write -t " .. processor
      or wavesh.text.suggest(word.text, arguments.option_names(self.record))
    self:refuse(("unknown option %s"):format(word.text), word, note)
  end
  table.remove(self.words)
  if usage.is_flag(option) then
    if value then self:refuse(("--%s takes no value"):format(option.name), word) end
    self:store(option, true)
    return true
  end
  local given = value and { text = value, first = word.first, last = word.last } or table.remove(self.words)
  if not given then self:refuse(("%s needs a value"):format(word.text), word) end
  self:store(option, self:convert(option, given))
  return true
end

---The remaining words as they were typed, less the options among them.
---@return shell.Word
function Reader:take_rest()
  local pieces, first, last = {}, self.words[#self.words].first, nil
  while #self.words > 0 do
    if not self:take_option(true) then
      local word = table.remove(self.words)
      local gap = last and self.line:match("^%s+", last + 1) or #pieces > 0 and " " or ""
      pieces[#pieces + 1], last = gap .. (self.line and self.line:sub(word.first, word.last) or word.text), word.last
    end
  end
  return { text = table.concat(pieces), first = first, last = last }
end

function Reader:take_words()
  local parameters, position, options_ended, divides = self.record.args or {}, 1, false, false
  while #self.words > 0 do
    local parameter, word = parameters[position], self.words[#self.words]
    local rest = arguments.takes_rest(parameter)
    local starts_comment = word.text:find "^[;#]" or word.text == "//" and not divides
    if self.line and not rest and not word.quoted and starts_comment then return end
    divides = divides or parameter and word.text == parameter.divides_after
    if word.text == "--" and not options_ended and not rest then
      options_ended = table.remove(self.words) and true
    elseif options_ended or not self:take_option(rest) then
      if not parameter then self:refuse(("'%s' is one argument too many"):format(word.text), word) end
      self:store(parameter, self:convert(parameter, rest and self:take_rest() or table.remove(self.words)))
      position = position + (parameter.many and 0 or 1)
      options_ended = options_ended or parameter.verbatim
    end
  end
end

---@param parameters shell.Parameter[]
---@param required boolean
function Reader:fill_in(parameters, required)
  for _, parameter in ipairs(parameters) do
    local key = key_of(parameter)
    if self.args[key] == nil then self.args[key] = parameter.default end
    if self.args[key] == nil and required and not parameter.optional then
      self:refuse(("%s needs %s"):format(self.record.name, usage.argument(parameter)))
    end
    if parameter.many then self.args[key] = self.args[key] or {} end
  end
end

---@param record shell.Command
---@param words shell.Word[]
---@param shell? shell.Shell
---@param line? string where the words came from, if they were typed at the prompt
---@return table<string, any> args
function arguments.parse(record, words, shell, line)
  local stack = {}
  for index, word in ipairs(words) do stack[#words + 1 - index] = word end
  local reader = setmetatable({ record = record, words = stack, shell = shell, line = line, args = {} }, Reader)
  reader:take_words()
  reader:fill_in(record.args or {}, true)
  reader:fill_in(record.options or {}, false)
  return reader.args
end

return arguments
