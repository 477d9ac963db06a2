-- Help for a command, for all of them, and for the program.
local command = require "shell.command"
local usage = require "shell.usage"
local wavesh = require "wavesh"
local style, text = wavesh.style, wavesh.text

local help = {}

local GROUP_ORDER = { "Lesson", "State", "Explore", "Look up", "Matrices", "Memory", "Debug", "Scripts" }
local WIDEST = 100
local FRAME_LINES = 10 -- of the overview, above and below its commands

---@return integer
local function room() return math.min(style.columns() or 80, WIDEST) end

---Fills paragraphs to the terminal's width. A line that starts with a space is code, which stays whole so that it can
---be copied. One that starts with a dash is an item of a list.
---@param prose string
function help.prose(prose)
  local paragraphs = {}
  for _, line in ipairs(text.lines(prose)) do
    local continues = (paragraphs[#paragraphs] or ""):find "^%S" and line:find "^%S" and not line:find "^%- "
    paragraphs[#paragraphs + (continues and 0 or 1)] = continues and paragraphs[#paragraphs] .. " " .. line or line
  end
  for _, paragraph in ipairs(paragraphs) do
    local filled = table.concat(text.wrap(paragraph, room(), paragraph:find "^%- " and "  " or ""), "\n")
    print(paragraph:find "^ " and style.accent(paragraph) or filled)
  end
end

---@param heading string
---@param rows string[][] each a name and what it means
---@param least_width? integer
local function definitions(heading, rows, least_width)
  if #rows == 0 then return end
  print("\n" .. style.strong(heading))
  local width = least_width or 0
  for _, row in ipairs(rows) do width = math.max(width, #row[1]) end
  for _, row in ipairs(rows) do
    local lines = text.wrap(row[2] or "", math.max(room() - width - 4, 20))
    local name = row[2] and text.pad(style.accent(row[1]), width + 2) or style.accent(row[1])
    print("  " .. name .. table.concat(lines, "\n" .. (" "):rep(width + 4)))
  end
end

---@param parameters shell.ParameterHelp[]
---@return string[][]
local function parameter_rows(parameters)
  local rows = {}
  for index, parameter in ipairs(parameters) do rows[index] = { parameter.usage, parameter.summary } end
  return rows
end

---@param described shell.CommandHelp
---@param more? fun() prints before the options
function help.command(described, more)
  print(table.concat(text.wrap(style.strong "usage:" .. " " .. described.usage, room(), "         "), "\n"))
  local aliases = described.aliases and (" Also: %s."):format(table.concat(described.aliases, ", ")) or ""
  help.prose(("\n%s.%s"):format(described.summary, aliases) .. (described.help and "\n\n" .. described.help or ""))
  if more then more() end
  definitions("Arguments", parameter_rows(described.arguments))
  definitions("Options", parameter_rows(described.options))
  local examples = {}
  for index, example in ipairs(described.examples) do examples[index] = { example } end
  definitions(#examples == 1 and "Example" or "Examples", examples)
end

---@param result { commands: shell.CommandHelp[], topics: string[] }
---@param whole boolean give each command's summary even if that overflows the terminal
function help.overview(result, whole)
  io.write(style.strong "A line is one of these:")
  definitions("", {
    { "v_add_f32 v0, 1.0, v1", "an instruction in LLVM's syntax" },
    { "060002f2", "machine code in hex (help code)" },
    { "v1 = f32(lane / 2)", "an assignment (help values)" },
    { "= inst.fields", "a Lua expression" },
    { "print v0 bits", "a command; --json after any line gives JSON" },
  })
  local by_group, width = {}, 0
  for _, described in ipairs(result.commands) do
    by_group[described.group], width = by_group[described.group] or {}, math.max(width, #described.name)
    table.insert(by_group[described.group], { described.name, described.summary })
  end
  local groups = wavesh.list.join(GROUP_ORDER)
  for _, group in ipairs(wavesh.list.sorted_keys(by_group)) do wavesh.list.add_once(groups, group) end
  local _, height = wavesh.system.terminal_size(io.stdout)
  local is_brief, brief_rows = not whole and height and height < #result.commands + 2 * #groups + FRAME_LINES, {}
  for _, group in ipairs(groups) do
    local rows = by_group[group] or {}
    brief_rows[#brief_rows + 1] = rows[1] and { group, table.concat(wavesh.list.pluck(rows, 1), " ") }
    if not is_brief then definitions(group, rows, width) end
  end
  if is_brief then definitions("Commands; help commands says what each does", brief_rows) end
  local ending = "\nhelp COMMAND says more, and help terms lists words such as EXEC and VOP3. Other topics: %s. "
    .. "For a course, type lesson."
  help.prose(ending:format(table.concat(result.topics, ", ")))
end

---@param topic { help: string, command?: shell.CommandHelp } with the command of the same name, if there is one
function help.topic(topic)
  help.prose(topic.help)
  if not topic.command then return end
  print(("\n%s is also a command."):format(topic.command.name))
  help.command(topic.command)
end

---@param terms { name: string, group: string }[]
function help.glossary(terms)
  local rows = {}
  for _, term in ipairs(terms) do
    local last = rows[#rows]
    if last and last[1] == term.group then
      last[2] = last[2] .. " " .. term.name
    else
      rows[#rows + 1] = { term.group, term.name }
    end
  end
  definitions("help TERM explains each of these", rows)
end

---What --help prints.
---@param record shell.Command
function help.program(record)
  local described = usage.describe(record)
  local is_main = record.name == "wavesh"
  if not described.usage:find "^wavesh " then described.usage = "wavesh " .. described.usage end
  table.insert(described.options, { usage = "    --json", summary = "Print results as JSON, one object a line" })
  help.command(described, is_main and function()
    local rows = {}
    for index, name in ipairs(command.subcommand_names()) do
      rows[index] = { name, command.subcommand(name).summary }
    end
    definitions("Subcommands, each with its own --help", rows)
  end or nil)
end

return help
