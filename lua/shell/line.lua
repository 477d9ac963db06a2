-- Decides what a line is: a comment, an assignment, a command, an instruction, or part of a program.
local arguments = require "shell.arguments"
local command = require "shell.command"
local grammar = require "shell.grammar"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local assignment = lazy "shell.lines.assignment"
local instruction = lazy "shell.lines.instruction"

local line = { MAX_BYTES = 1 << 16 }

---Mnemonics have underscores and commands do not, so an instruction never waits for the commands to load.
---@param syntax shell.Syntax
---@return shell.Command?
local function command_of(syntax)
  if not syntax.name or syntax.location then return nil end
  return command.find(syntax.name) or command.find(syntax.name:lower())
end

---A register alone is short for printing it.
---@param shell shell.Shell
---@param text string
---@param syntax shell.Syntax
---@return boolean
local function is_register(shell, text, syntax)
  return syntax.is_one_word == true and arguments.location(shell, text) ~= nil
end

---@param shell shell.Shell
---@param syntax shell.Syntax
---@return boolean whether it is a branch that holds its target, as a distance or as a label
local function is_branch(shell, syntax)
  local opcode = syntax.mnemonic and shell.target:opcode(syntax.mnemonic:lower())
  return opcode ~= nil and opcode.traits.direct == true
end

---@alias shell.LineKind "comment"|"assignment"|"command"|"instruction"|"program"

---A line of kind "program" has no meaning alone: a label, a directive, or a branch to a label. One that sets a name
---which is no register is left to the assembler.
---@param shell shell.Shell
---@param text string cleaned
---@return shell.LineKind
function line.kind(shell, text)
  local is_read, syntax = pcall(grammar.line, text)
  if not is_read then return "command" end -- which will fail, and say why
  if syntax.is_comment then return "comment" end
  if syntax.location and arguments.location(shell, syntax.location) then return "assignment" end
  if command_of(syntax) or is_register(shell, text, syntax) then return "command" end
  if syntax.is_in_program or grammar.needs_label(text) and is_branch(shell, syntax) then return "program" end
  return "instruction"
end

---@param shell shell.Shell
---@param text string cleaned
---@return boolean whether it would be of little use outside a program
function line.wants_program(shell, text)
  local kind = line.kind(shell, text)
  return kind == "program" or kind == "instruction" and is_branch(shell, grammar.line(text))
end

---@param text string
local function check_text(text)
  if #text > line.MAX_BYTES and not text:find "^program%s*\n" then
    wavesh.fail { status = "limit", message = ("the line is over the limit of %d KiB"):format(line.MAX_BYTES // 1024) }
  end
  if text:find("\0", 1, true) then
    wavesh.fail("the line holds a NUL byte, so it is not plain text",
      "save a script as UTF-8; wavesh dis reads binary code")
  end
end

---@param shell shell.Shell
---@param text string
---@param word string its first
---@return string? note
local function advice_on_first_word(shell, text, word)
  if arguments.location(shell, word) then
    return ("%s = VALUE sets it, and = %s starts an expression"):format(word, word)
  end
  if text:find "^[%w.]+[(:]" then return ("for Lua, write = %s"):format(wavesh.text.cut(wavesh.text.safe(text), 40)) end
  return wavesh.text.suggest(word, command.names(), false)
end

---A first word without an underscore was probably meant for a command.
---@param shell shell.Shell
---@param text string
local function check_first_word(shell, text)
  local word = grammar.plain_first_word(text)
  if not word or instruction.is_hex(text) then return end
  if text == "end" then wavesh.fail("no program is open", "program starts one, and quit leaves the shell") end
  -- The assembler tells which targets have it.
  for _, target in ipairs(wavesh.generations()) do
    if target:opcode(word:lower()) then return end
  end
  wavesh.fail {
    message = ("'%s' is no command or instruction"):format(wavesh.text.cut(text:match "^%a+/%w+" or word, 40)),
    note = advice_on_first_word(shell, text, word) or "help lists the commands",
    text = text,
    column = 1,
    length = #word,
  }
end

---@param shell shell.Shell
---@param text string
---@return boolean whether it is a line, and not prose that starts with the name of a command
local function could_run(shell, text)
  local syntax = grammar.line(text)
  if syntax.location then return arguments.location(shell, syntax.location) ~= nil end
  if shell.target:opcode(syntax.mnemonic or text) then return true end
  local record = command_of(syntax)
  if not record or record.takes_any_words and #syntax.words > 1 then return false end
  return (pcall(arguments.parse, record, syntax.words, shell, text))
end

---A semicolon straight after a word, and then something that could run, was meant to join two lines.
---@param shell shell.Shell
---@param text string
---@return wavesh.Diagnostic?
local function lost_to_comment(shell, text)
  local _, joined = grammar.without_comment(text)
  if not joined or not could_run(shell, joined) then return nil end
  return wavesh.diagnostic.new {
    message = "; starts a comment, so this would not run",
    note = "give it its own line or -c; equiv, shorten and answer join instructions with then",
    text = text,
    column = #text - #joined + 1,
    length = #joined,
  }
end

---@param shell shell.Shell
---@param text string a line, or a program from its `program` to its `end`
---@return shell.Command? record nothing for a comment
---@return table args
---@return string cleaned
function line.parse(shell, text)
  check_text(text)
  local source = text:match "^program[ \t\r]*\n(.*)end$"
  if source then return command.find "program", { source = source }, text end
  text = wavesh.listing.clean(text)
  local body, json = grammar.without_json(text)
  local syntax = grammar.line(body)
  if syntax.is_comment then return nil, {}, text end
  if is_register(shell, body, syntax) then return line.parse(shell, "print " .. text) end

  local record = command_of(syntax)
  local lost = syntax.name ~= "lua" and lost_to_comment(shell, body)
  if lost and (syntax.location or record) then error(lost) end
  if syntax.location then
    return assignment.line, { location = syntax.location, code = syntax.code, json = json }, text
  end
  if record then
    local args = arguments.parse(record, syntax.words, shell, body)
    args.json = args.json or json
    return record, args, text
  end
  -- After an instruction it is a comment all the same, as it is to LLVM.
  if lost then shell:warn(lost) end
  check_first_word(shell, body)
  return instruction.line, { text = body, json = json }, text
end

return line
