-- The ISA as a reference book.
local command = require "shell.command"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local generations_text = lazy "shell.views.generations"
local on_nearest_target = lazy "shell.nearest_target"
local view = lazy "features.lookup.view"

local GROUP = "Look up"

local FRAME_LINES = 3 -- the line that was typed, the count of the rest, and the prompt

---A person at the prompt gets a screenful: the best matches that the present target has, for the ALUs first.
---@param matches wavesh.Found[]
---@param shell shell.Shell
---@param most integer
---@return wavesh.Found[]
local function screenful(matches, shell, most)
  local vector, scalar, others = {}, {}, {}
  local by_unit = { valu = vector, trans = vector, dot = vector, matrix = vector, salu = scalar, control = scalar,
    smem = scalar }
  for _, match in ipairs(matches) do
    local opcode = shell.target:opcode(match.id)
    table.insert(by_unit[opcode and opcode.traits.unit] or others, match)
  end
  local shown = wavesh.list.slice(vector, 1, math.max(most - #scalar, most * 3 // 4))
  return wavesh.list.slice(wavesh.list.join(shown, scalar, others), 1, most)
end

---@param match wavesh.Found
---@return string
local function description_of(match)
  return match.numbered_in and ("In %s: %s"):format(match.numbered_in, match.description) or match.description
end

---One line for each, with the present target's name for it.
---@param matches wavesh.Found[]
---@param shell shell.Shell
local function show_briefly(matches, shell)
  local names, width = {}, 0
  for index, match in ipairs(matches) do
    local own = shell.target:opcode(match.id)
    names[index] = own and own.mnemonic or match.names[1]
    width = math.max(width, #names[index])
  end
  for index, match in ipairs(matches) do
    local where = shell.target:opcode(match.id) and "" or ("(%s) "):format(match.targets[#match.targets])
    local description = wavesh.text.cut(where .. description_of(match), wavesh.style.columns() - width - 2)
    print(wavesh.text.pad(wavesh.style.accent(names[index]), width + 2) .. description)
  end
end

---@param found { matches: wavesh.Found[] }
---@param shell shell.Shell
---@param args table
local function show_found(found, shell, args)
  local matches, rows = found.matches, {}
  if #matches == 0 then return print "Nothing matches." end
  local _, height = wavesh.system.terminal_size(io.stdout)
  if height and not args.all and 3 * #matches > height then -- a whole entry takes up to three lines
    local shown = screenful(matches, shell, math.max(height - FRAME_LINES, 1))
    show_briefly(shown, shell)
    return print(wavesh.style.dim(("%d of %d, in brief: add a word, or --all"):format(#shown, #matches)))
  end
  for index, match in ipairs(matches) do
    local where = generations_text(match.targets)
    rows[index] = { table.concat(match.names, " "), ("%s (%s)"):format(description_of(match), where) }
  end
  wavesh.tabular.write({ { key = 1, paint = wavesh.style.accent }, { key = 2 } }, rows, { header = false })
end

---@param word string
---@return string word
local function checked_pattern(word) return wavesh.pattern(word) and word end

command {
  name = "find",
  group = GROUP,
  summary = "Search the names and descriptions of all instructions",
  help = "A pattern is PCRE2, and ignores case. Of several, each must match. Quote one that has spaces.\n\n"
    .. "A lone word may also be an opcode's number on the present target, or one of LLVM's names, as for info.",
  args = { { name = "pattern", type = checked_pattern, many = true } },
  takes_any_words = true,
  options = {
    { name = "target", short = "t", type = "target", summary = "Only this target's" },
    { name = "format", type = "word", summary = "Only those with this encoding, such as VOP3P" },
    { name = "type", type = "word", summary = "Only those with an operand of this type, such as bf16" },
    { name = "all", summary = "At a terminal, show every match rather than a screenful" },
  },
  example = {
    "find dot.*bf16", "find integer multiply", "find . --format VOP3P --type bf16 --target gfx1250",
    "find 0x3 --format VOP2",
  },
  run = function(shell, args)
    local filters = { format = args.format, type = args.type, numbers_of = args.target or shell.target }
    local found = { matches = wavesh.find(args.target or wavesh.generations(), args.pattern, filters) }
    if table.concat(args.pattern, " "):find "_%*" then
      found.notes = { "in a regular expression, _* is any number of underscores; for any text, write _.*" }
    end
    return found
  end,
  show = show_found,
}

---The present target if it has the instruction, else the newest generation that does.
---@param own wavesh.Target
---@param name string
---@return wavesh.Info
local function info(own, name)
  if tonumber(name) then return own:info(name) end -- on another target, a number is another instruction
  local why
  local found, notes = on_nearest_target(own, function(target)
    local exists, outcome = pcall(target.info, target, name)
    if exists then return outcome end
    why = why or outcome
  end)
  if not found then error(why, 0) end
  found.notes = notes
  return found
end

command {
  name = "info",
  group = GROUP,
  summary = "Describe an instruction: operands, encodings, modifiers, opcodes and an example",
  args = { { name = "mnemonic", type = "mnemonic", optional = true } },
  help = "Besides a mnemonic, it takes an opcode's number, and LLVM's name for an opcode, an intrinsic or a builtin. "
    .. "Without an argument, it describes the last instruction.",
  example = { "info v_fma_mix_f32", "info V_ADD_F16_t16_e64", "info llvm.amdgcn.perm", "info 0x255" },
  run = function(shell, args) return info(shell.target, args.mnemonic or shell:need_last().inst.mnemonic) end,
  show = function(found) view(found) end,
}
