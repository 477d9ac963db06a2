-- Help, from the commands' own records.
local command = require "shell.command"
local lazy = require "shell.lazy"
local usage = require "shell.usage"
local wavesh = require "wavesh"

local lookup_view = lazy "features.lookup.view"
local view = lazy "features.help.view"

---@return table<string, string>
local function topics() return require "features.help.topics" end

---@return shell.Term[]
local function terms() return require "features.help.terms" end

---@param name string
---@return string name as it is compared: "Work-Item" and "work_item" are one
local function folded(name) return (name:lower():gsub("[-_ ]", "")) end

---@param name string
---@return shell.Term?
local function find_term(name)
  for _, term in ipairs(terms()) do
    for _, spelling in ipairs(term.names) do
      if folded(spelling) == folded(name) then return term end
    end
  end
end

---@return string[]
local function subjects()
  local names = wavesh.list.join(command.names(), wavesh.list.sorted_keys(topics()), { "commands", "terms" })
  for _, term in ipairs(terms()) do
    for _, spelling in ipairs(term.names) do wavesh.list.add_once(names, spelling:lower()) end
  end
  return names
end

---@return { terms: { name: string, group: string }[] }
local function glossary()
  local listed = {}
  for index, term in ipairs(terms()) do listed[index] = { name = term.names[1], group = term.group } end
  return { terms = listed }
end

local OTHER_NAMES = {
  op_sel_hi = "op_sel", opsel = "op_sel", neg_lo = "op_sel", neg_hi = "op_sel", hex = "code", as_f32 = "values",
  neg = "modifiers", abs = "modifiers", omod = "modifiers", clamp = "modifiers", dst_sel = "sdwa", src0_sel = "sdwa",
  dpp8 = "dpp", dpp16 = "dpp", row_shr = "dpp", row_shl = "dpp", quad_perm = "dpp", bound_ctrl = "dpp",
}

---@return table
local function overview()
  local commands = {}
  for index, name in ipairs(command.names()) do commands[index] = usage.describe(command.find(name)) end
  return { commands = commands, topics = wavesh.list.sorted_keys(topics()) }
end

---@param name string
---@return { topic: string, help: string }?
local function about_target(name)
  local is_known, target = pcall(wavesh.target, name)
  if not is_known then return nil end
  local others = wavesh.text.words(target.aliases)
  local help = ("%s is a processor of AMD's %s family, with %d lanes to a wave by default."):format(target.name,
    target.family, target.wave_size)
  if others[1] then help = ("%s It is also called %s."):format(help, wavesh.text.series(others, "or")) end
  return { topic = target.name, help = ("%s To switch to it:\n\n  target %s"):format(help, target.name) }
end

---@param target wavesh.Target
---@param name string
---@return boolean
local function is_mode_field(target, name)
  return wavesh.list.find(wavesh.list.pluck(target:mode_fields(), "name"), name) ~= nil
end

command {
  name = "help",
  group = "Scripts",
  summary = "List the commands, or explain a command, a term or an instruction",
  usage = "help [SUBJECT]",
  args = { { name = "words", optional = true, many = true, complete = subjects } },
  example = { "help print", "help values", "help commands", "help terms", "help exec", "help v_perm_b32" },
  run = function(shell, args)
    local typed = args.words[1] and table.concat(args.words, " ") or "commands"
    local subject = typed:lower():gsub("[- ]", "_")
    subject = is_mode_field(shell.target, subject) and "mode" or OTHER_NAMES[subject] or subject
    if subject == "commands" then return overview() end
    if subject == "terms" then return glossary() end
    if topics()[subject] then return { topic = subject, help = topics()[subject] } end
    local term, record = find_term(subject), command.find(subject) or command.find(typed:lower())
    if term then return { topic = term.names[1], help = term.text, command = record and usage.describe(record) } end
    if record then return usage.describe(record) end
    local processor = about_target(subject)
    if processor then return processor end
    if typed:find "^[%w_]+[_.][%w_.]+$" then return command.find("info").run(shell, { mnemonic = typed }) end
    local otherwise = "help lists the commands, help terms the terms, and find searches instructions"
    wavesh.fail(("there is no help on '%s'"):format(typed), wavesh.text.suggest(subject, subjects(), otherwise))
  end,
  show = function(result, _, args)
    if result.topic then return view.topic(result) end
    if result.commands then return view.overview(result, #args.words > 0) end
    if result.terms then return view.glossary(result.terms) end
    if result.mnemonic then return lookup_view(result) end
    view.command(result)
  end,
}
