-- Decides what a line is: a comment, an assignment, a command, an instruction, or part of a program.
local assignment = require "shell.lines.assignment"
local command = require "shell.command"
local wavesh = require "wavesh"

local line = { MAX_BYTES = 1 << 16 }

---@param text string
---@return boolean
local function is_comment(text) return text == "" or text:find "^[#;]" ~= nil or text:find "^//" ~= nil end

---Mnemonics have underscores and commands do not, so an instruction never waits for the commands to load.
---@param text string
---@return shell.Command? record, integer? after where its arguments start
local function find_command(text)
  if text:find "^=" then return command.find "eval", 2 end
  local name, after = text:match "^(%a[%w-]*)%f[%s;\0]()"
  if text:find "^%?" then name, after = "help", 2 end
  return name and (command.find(name) or command.find(name:lower())), after
end

---A register alone is short for printing it.
---@param shell shell.Shell
---@param text string
---@return boolean
local function is_register(shell, text) return not text:find "%s" and assignment.location(shell, text) ~= nil end

---Whether the line is a branch that holds its target, as a distance or as a label.
---@param shell shell.Shell
---@param text string cleaned
---@return boolean
function line.is_branch(shell, text)
  local mnemonic = text:lower():match "^(s_[%w_]+)%s" -- only scalar instructions branch, and a look-up takes time
  local opcode = mnemonic and shell.target:opcode(mnemonic)
  return opcode ~= nil and opcode.traits.direct == true
end

---@alias shell.LineKind "comment"|"assignment"|"command"|"instruction"|"program"

---A line of kind "program" has no meaning alone: a label, a directive, or a branch to a label.
---@param shell shell.Shell
---@param text string cleaned
---@return shell.LineKind
function line.kind(shell, text)
  if is_comment(text) then return "comment" end
  local location = assignment.split(text)
  if location and assignment.location(shell, location) then return "assignment" end
  if find_command(text) or is_register(shell, text) then return "command" end
  local is_label = text:find "^[%a_.$][%w_.$]*:" and not text:find "^%x+:%s*%x%x" or text:find "^%d:"
  local target = line.is_branch(shell, text) and text:match "^[^;/<]*[%s,]([^%s;/,<]+)"
  local to_label = target and (target:find "^[%a_.$][%w_.$]*$" and not target:find "^s%d" or target:find "^%d+[bf]$")
  local is_listed = to_label and text:find "// *%x+: %x"
  return (is_label or text:find "^%.%a" or text:find "^/%*" or to_label and not is_listed)
    and "program" or "instruction"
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

---A first word without an underscore was probably meant for a command.
---@param shell shell.Shell
---@param text string
local function check_first_word(shell, text)
  local word = text:match "^%a[%w.%[%]:-]*%f[^%w_.%[%]:-]"
  if not word or shell.target:opcode(word:lower()) or require("shell.lines.instruction").is_hex(text) then return end
  if text == "end" then wavesh.fail("no program is open", "program starts one, and quit leaves the shell") end
  local note = assignment.location(shell, word)
    and ("%s = VALUE sets it, and = %s starts an expression"):format(word, word)
    or text:find "^[%w.]+[(:]" and ("for Lua, write = %s"):format(wavesh.text.cut(wavesh.text.safe(text), 40))
    or wavesh.text.suggest(word, command.names(), false)
  if not note and word:find "^exp" then return end -- the assembler knows which targets have exp and export
  wavesh.fail {
    message = ("'%s' is no command or instruction"):format(wavesh.text.cut(word, 40)),
    note = note or "help lists the commands",
    text = text,
    column = 1,
    length = #word,
  }
end

---Prose may start with the name of a command, and many of the debugger's take any words.
---@param shell shell.Shell
---@param text string
---@return boolean
local function could_run(shell, text)
  local record, after = find_command(text)
  if line.kind(shell, text) == "assignment" or shell.target:opcode(text:match "^[%w_]*") then return true end
  if not record then return false end
  local arguments = require "shell.arguments"
  local words = arguments.split(text, after)
  local takes_prose = record.group == "Debug" or record.group == "Look up"
  return not (takes_prose and #words > 1) and pcall(arguments.parse, record, words, shell, text)
end

---A semicolon straight after a word, and then something that could run, was meant to join two lines. After an
---instruction it is a comment all the same, as it is to LLVM.
---@param shell shell.Shell
---@param text string
---@return wavesh.Diagnostic?
local function lost_to_comment(shell, text)
  local rest = text:find "%S;" and text:match("^;%s*(.+)", #require("shell.dialect").without_comment(text) + 1)
  if not rest or not could_run(shell, rest) then return nil end
  return wavesh.diagnostic.new {
    message = "; starts a comment, so this would not run",
    note = "give it its own line or -c; equiv and answer join instructions with then",
    text = text,
    column = #text - #rest + 1,
    length = #rest,
  }
end

---@param text string
---@return string text, true? json whether it ended in that option
function line.without_json(text)
  if not text:find "%s%-%-json$" then return text end
  return wavesh.text.trim(text:sub(1, -#"--json" - 1)), true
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
  if is_comment(text) then return nil, {}, text end

  if is_register(shell, (line.without_json(text))) then text = "print " .. text end
  local location, code = assignment.split(text)
  local record, after = find_command(location and "" or text)
  local lost = not text:find "^lua%s" and lost_to_comment(shell, text)
  if lost and (location or record) then error(lost) end
  if lost then shell:warn(lost) end
  if location then
    local value, json = line.without_json(code)
    return assignment.line, { location = location, code = value, json = json }, text
  end
  if record then
    local arguments = require "shell.arguments"
    return record, arguments.parse(record, arguments.split(text, after), shell, text), text
  end
  check_first_word(shell, text)
  local assembly, json = line.without_json(text)
  return require("shell.lines.instruction").line, { text = assembly, json = json }, text
end

return line
