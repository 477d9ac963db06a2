-- Tab completion. Commands complete from their records, and instructions from the target's tables.
local arguments = require "shell.arguments"
local command = require "shell.command"
local grammar = require "shell.grammar"
local usage = require "shell.usage"
local wavesh = require "wavesh"
local join = wavesh.list.join

local complete = {}

local MOST_LISTED = 120

---Numbered registers are offered once a digit has been typed: there are hundreds.
---@param shell shell.Shell
---@param word string
---@return string[]
function complete.registers(shell, word)
  local names, prefix = join(shell.target:special_registers(), { "scc" }), word:match "^(%a+)%d"
  for index = 0, prefix and math.maxinteger or -1 do
    if not shell.target:register(prefix .. index) then break end
    names[#names + 1] = prefix .. index
  end
  local whole = word:match "^(v%d+)%."
  return whole and { whole .. ".l", whole .. ".h" } or names
end

---@return string[]
function complete.types()
  local names = { "fp8", "bf8", "f16x2", "bf16x2", "f32x2", "fp8x4", "bf8x4", "fp4x8" }
  for _, format in ipairs(wavesh.number_formats()) do names[#names + 1] = format.name end
  return join(names, { "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "i16x2", "u16x2", "i8x4", "u8x4" })
end

---@return string[]
function complete.targets()
  local names = {}
  for _, target in ipairs(wavesh.targets()) do
    wavesh.list.extend(names, wavesh.text.words(target.name .. " " .. target.aliases))
  end
  return names
end

---@param word string
---@return string[]
local function files(word)
  local folder, names = word:match "^.*/" or "", {}
  local real = arguments.types.file(folder)
  for _, name in ipairs(wavesh.system.list(folder == "" and "." or real) or {}) do
    local wanted = name == wavesh.text.safe(name) and (not name:find "^%." or word:sub(#folder + 1):find "^%.")
    if wanted then
      names[#names + 1] = folder .. name .. (wavesh.system.kind(real .. name) == "folder" and "/" or "")
    end
  end
  return names
end

---What can follow "wave:", "inst." or "wavesh.value.".
---@param shell shell.Shell
---@param text string the line up to the cursor
---@param word string its end, which is to be completed
---@return string[]?
local function members_of(shell, text, word)
  local path, mark, typed = text:match "([%a_][%w_.]*)([.:])([%w_]*)$"
  if not path or shell.target:register(path) then return nil end
  local found, owner = pcall(function() return shell:compile(path)() end)
  local metatable = found and type(owner) == "userdata" and getmetatable(owner)
  local members = metatable and (mark == ":" and metatable.methods or metatable.properties)
    or found and type(owner) == "table" and owner or {}
  local names, start = {}, word:sub(1, #word - #typed)
  for name, member in pairs(members) do
    local is_call = type(member) == "function" and (mark == ":" or not metatable)
    if type(name) == "string" then names[#names + 1] = start .. name .. (is_call and "(" or "") end
  end
  return names
end

---@param shell shell.Shell
---@param word string
---@param text? string the line up to the cursor
---@return string[]
function complete.expression(shell, word, text)
  local members = members_of(shell, text or "", word)
  if members then return members end
  local names = { "lane", "wave", "isa", "inst", "shell", "wavesh", "math", "inf", "nan" }
  for _, name in ipairs(complete.types()) do wavesh.list.extend(names, { name .. "(", "as_" .. name .. "(" }) end
  return join(names, complete.registers(shell, word))
end

local SUFFIXES = { "_e32", "_e64", "_sdwa", "_dpp", "_e64_dpp" }

---The suffixes of encodings are offered only after a whole mnemonic and an underscore.
---@param shell shell.Shell
---@param word string
---@return string[]
local function mnemonics(shell, word)
  local names, stem = shell.target:mnemonics(), word:gsub("_e64_%a*$", "_"):match "^(v_.*)_[%w]*$"
  for _, suffix in ipairs(stem and shell.target:opcode(stem) and SUFFIXES or {}) do
    local _, why = shell.target:encode(stem .. suffix)
    if not why or why.column ~= 1 then names[#names + 1] = stem .. suffix end
  end
  return names
end

---@param shell shell.Shell
---@param word string
---@param before string the instruction's text before the word
---@return string[]
function complete.instruction(shell, word, before)
  local mnemonic, operands = before:gsub("^.*::", ""):match "([%w_]+)%s(.*)"
  if not mnemonic then return mnemonics(shell, word) end
  local before_colon = operands:match "([%w_]+:)$"
  local named = shell.target:values(mnemonic:lower(), before_colon)
  if before_colon then return named end
  if #named > 0 and not operands:find "," then
    for index, name in ipairs(operands:find "%([^)]*$" and {} or named) do
      named[index] = name:find "^%l" and name .. "(" or name
    end
    return named
  end
  -- An operand comes first, and after a comma or a sign. A modifier comes after a space.
  if not operands:find "[^%s,|(-]%s+$" and not operands:find "|%s+$" then return complete.registers(shell, word) end
  local unused = {}
  for _, modifier in ipairs(shell.target:modifiers(mnemonic:lower())) do
    if not operands:find("%s" .. modifier:gsub("%p", "%%%0") .. (modifier:find ":$" and "" or "%s")) then
      unused[#unused + 1] = modifier
    end
  end
  return unused
end

---@type table<string, fun(shell: shell.Shell, word: string, before: string): string[]>
local BY_TYPE = {
  register = complete.registers,
  target = complete.targets,
  instruction = complete.instruction,
  mnemonic = function(shell) return shell.target:mnemonics() end,
  file = function(_, word) return files(word) end,
}

---The argument or option that the next word is for, and the text so far of one that takes the rest of the line.
---@param record shell.Command
---@param words shell.Word[] those before the one that is being completed
---@param before string the line up to that
---@return shell.Parameter? parameter, string rest
local function next_parameter(record, words, before)
  local parameters, position, pending = record.args or {}, 1, nil
  for _, word in ipairs(words) do
    local parameter, option, value = parameters[position], arguments.find_option(record, word.text)
    if pending then
      pending = nil
    elseif option then
      pending = not value and not usage.is_flag(option) and option or nil
    elseif arguments.takes_rest(parameter) then
      return parameter, before:sub(word.first)
    elseif parameter and not parameter.many and word.last < #before then
      position = position + 1
    end
  end
  return pending or parameters[position], ""
end

---@param shell shell.Shell
---@param record shell.Command
---@param text string the line up to the cursor
---@param word string
---@return string[] candidates, string word
local function command_argument(shell, record, text, word)
  local whole = text:match "%S*$"
  if whole:find "^%-%-[%w-]*$" then return arguments.option_names(record), whole end
  if record.complete then return record.complete(shell, word, text) or {}, word end
  local before = text:sub(1, #text - #word)
  local parameter, rest = next_parameter(record, assert(grammar.line(before).words), before)
  if not parameter then return {}, word end
  if parameter.type == "file" or not arguments.takes_rest(parameter) and whole:find "^[%w_-]+$" then word = whole end
  local source = parameter.complete or BY_TYPE[parameter.type]
  return parameter.choices or source and source(shell, word, rest) or {}, word
end

---@param shell shell.Shell
---@param text string
---@return string[] candidates, string word
local function candidates_for(shell, text)
  text = text:match "^%s*(.*)"
  local syntax, word = grammar.line(text), text:match "[%w_.]*$"
  if text:find "^[%w_-]*$" then return join(command.names(), mnemonics(shell, text), { "exec", "vcc", "scc" }), text end
  if syntax.location then return complete.expression(shell, word, text), word end
  local record = syntax.name and command.find(syntax.name)
  if record then return command_argument(shell, record, text, word) end
  return complete.instruction(shell, word, text:sub(1, #text - #word)), word
end

---@param shell shell.Shell
---@param text string the line up to the cursor
---@return string[] matches in order, string word what they complete
function complete.matches(shell, text)
  local candidates, word = candidates_for(shell, text)
  local found = {}
  for _, candidate in ipairs(candidates) do
    if candidate:sub(1, #word) == word then found[candidate] = true end
  end
  return wavesh.list.sorted_keys(found), word
end

---Too many names are cut to the next underscore, so that the families show: v_add_..., v_and_...
---@param matches string[]
---@param shared integer the length of their common start
---@return string
local function listing(matches, shared)
  local names = matches
  if #matches > MOST_LISTED then
    local families = {}
    for _, match in ipairs(matches) do
      local stop = match:find("_", shared + 1, true)
      families[stop and match:sub(1, stop) .. "..." or match] = true
    end
    names = wavesh.list.sorted_keys(families)
  end
  local shown = wavesh.list.slice(names, 1, MOST_LISTED)
  local more = #names > #shown and ("and %d more\n"):format(#names - #shown) or ""
  return wavesh.text.in_columns(shown, wavesh.style.columns() or 80) .. "\n" .. more
end

---What Tab does: it adds what all matches share, or else lists them.
---@param shell shell.Shell
---@param text string the line up to the cursor
---@return string insertion, string? listing
function complete.press(shell, text)
  if not text:find "%S" then return " " end -- an indented line, pasted where the terminal does not say so
  local matches, word = complete.matches(shell, text)
  if #matches == 0 then return "" end
  local first, last, shared = matches[1], matches[#matches], #word
  if #matches == 1 then
    local is_operand = shell.target:register(first) and not command.find(text:match "%S+")
    return first:sub(#word + 1) .. ((first:find "[:=/(]$" or is_operand) and "" or " ")
  end
  while shared < #first and first:byte(shared + 1) == last:byte(shared + 1) do shared = shared + 1 end
  return first:sub(#word + 1, shared), shared == #word and listing(matches, shared) or nil
end

return complete
