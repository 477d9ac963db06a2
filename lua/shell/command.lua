-- The table of commands. One record feeds parsing, completion, help and JSON:
--
--   command { name = "step", summary = "...", args = { ... }, run = function(shell, args) ... end, show = ... }
--
-- A feature defines its commands in files whose names end in commands.lua, which are loaded when a line first needs
-- one. Its subcommand.lua, if it has one, returns the record of `wavesh FEATURE`; for its hooks.lua, see
-- shell.core.
local arguments = require "shell.arguments"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local index = lazy "shell.index"

---Whether a command changes the wave, so that `undo` takes it back and `save` replays it. With "perhaps", the shell
---looks afterwards.
---@alias shell.Changes boolean|"perhaps"

---@class shell.Command
---@field name string letters and hyphens
---@field summary string one line, for the list of commands
---@field run fun(shell: shell.Shell, args: table): shell.Result? returns data and prints nothing. One that
---streams its output looks at `args.json`, and returns nothing.
---@field show? fun(result: any, shell: shell.Shell, args: table) prints the result for a person
---@field aliases? string[]
---@field group? string its heading in the list of commands
---@field help? string paragraphs; a line that starts with a space is not wrapped
---@field usage? string replaces the usage line that `args` would give
---@field example? string|string[]
---@field args? shell.Parameter[]
---@field options? shell.Parameter[]
---@field changes? shell.Changes|fun(args: table): shell.Changes?
---@field stopped_half_way? fun(result: any): boolean it has failed, but what it did until then is to stay
---@field after_failure? fun(shell: shell.Shell, result: any) runs once a result that failed has been taken back
---@field replayed? boolean `save` replays it, though `undo` cannot take it back
---@field takes_any_words? boolean so a comment that starts with its name, as `; x is seven` does, may be prose
---@field failure? string what --json gives as the error of a result that has only `failed`
---@field repeats? boolean on a terminal, an empty line runs it again
---@field complete? fun(shell: shell.Shell, word: string, line: string): string[]? replaces completion by `args`

---Any table. These keys have the same meaning in every result.
---@class shell.Result
---@field warnings? (wavesh.Diagnostic|string)[] printed on standard error, as are the next two
---@field notes? string[]
---@field error? wavesh.Diagnostic what went wrong after there was something to show; the line then fails
---@field failed? boolean the line fails, as a check does
---@field undecided? boolean the exit status becomes 3, unless something fails
---@field [string] any

---@overload fun(record: shell.Command): shell.Command
local command = {}

---@type table<string, shell.Command>
local by_name = {}
local is_loading, is_all_loaded = false, false

---Loads the features' commands until one has that name. The build makes an index that nearly always says where it
---is, so a line does not wait for the commands that it does not use.
---@param name? string nothing for all
local function load_until(name)
  if is_loading or is_all_loaded then return end
  is_loading = true
  local _ <close> = wavesh.on_close(function() is_loading = false end)
  local likely_file = index.commands[name]
  if likely_file then require(likely_file) end
  if by_name[name] then return end
  for _, file in ipairs(wavesh.embedded "^features%..*commands$") do require(file) end
  is_all_loaded = true
end

---@param record shell.Command
local function check(record)
  local types = arguments.types
  if type(record.name) ~= "string" or not record.name:find "^%a[%w-]*$" then
    wavesh.fail("a command needs a name of letters, digits and hyphens", "an underscore marks a word as a mnemonic")
  end
  if type(record.run) ~= "function" then wavesh.fail(("command %s needs a run function"):format(record.name)) end
  for _, parameters in ipairs { record.args or {}, record.options or {} } do
    for _, parameter in ipairs(parameters) do
      if type(parameter.type) == "string" and not types[parameter.type] then
        local note = wavesh.text.suggest(parameter.type, wavesh.list.sorted_keys(types))
        wavesh.fail(("command %s has an argument of unknown type '%s'"):format(record.name, parameter.type), note)
      end
    end
  end
end

---Adds a command. A script's replaces a built-in one of the same name.
---@param record shell.Command
---@return shell.Command
function command.define(record)
  load_until(nil)
  check(record)
  by_name[record.name] = record
  for _, alias in ipairs(record.aliases or {}) do by_name[alias] = record end
  return record
end

---@param name string a command's, or an alias
---@return shell.Command?
function command.find(name)
  if not by_name[name] then load_until(name) end
  return by_name[name]
end

---@return string[] names in order, without aliases
function command.names()
  load_until(nil)
  local names = {}
  for name, record in pairs(by_name) do
    if name == record.name then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

---@return string[] names of the program's subcommands, in order
function command.subcommand_names() return wavesh.embedded "^features%.(.*)%.subcommand$" end

---@param name string
---@return shell.Command?
function command.subcommand(name)
  local path = ("features.%s.subcommand"):format(name)
  return package.preload[path] and (require(path))
end

return setmetatable(command, { __call = function(_, record) return command.define(record) end })
