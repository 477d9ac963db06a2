-- The ISA as a reference book.
local command = require "shell.command"
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local generations_text = lazy "shell.views.generations"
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
    local description = wavesh.text.cut(where .. match.description, wavesh.style.columns() - width - 2)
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
    rows[index] = { table.concat(match.names, " "), ("%s (%s)"):format(match.description, where) }
  end
  wavesh.tabular.write({ { key = 1, paint = wavesh.style.accent }, { key = 2 } }, rows, { header = false })
end

command {
  name = "find",
  group = GROUP,
  summary = "Search the names and descriptions of all instructions",
  help = "A pattern is PCRE2, and ignores case. Of several, each must match. Quote one that has spaces.",
  args = { { name = "pattern", type = "pattern", many = true } },
  takes_any_words = true,
  options = {
    { name = "target", short = "t", type = "target", summary = "Only this target's" },
    { name = "format", type = "word", summary = "Only those with this encoding, such as VOP3P" },
    { name = "type", type = "word", summary = "Only those with an operand of this type, such as bf16" },
    { name = "all", summary = "At a terminal, show every match rather than a screenful" },
  },
  example = { "find dot.*bf16", "find integer multiply", "find . --format VOP3P --type bf16 --target gfx1250" },
  run = function(_, args)
    local filters = { format = args.format, type = args.type }
    return { matches = wavesh.find(args.target or wavesh.generations(), args.pattern, filters) }
  end,
  show = show_found,
}

---The present target if it has the instruction, else the newest generation that does.
---@param own wavesh.Target
---@param mnemonic string
---@return wavesh.Info
local function info(own, mnemonic)
  local known, found = pcall(own.info, own, mnemonic)
  if known then return found end
  local generations = wavesh.generations()
  for index = #generations, 1, -1 do
    if generations[index]:opcode(mnemonic:lower()) then
      found = generations[index]:info(mnemonic)
      found.notes = { ("%s does not have it; this is %s's"):format(own.name, found.target) }
      return found
    end
  end
  error(found, 0)
end

command {
  name = "info",
  group = GROUP,
  summary = "Describe an instruction: operands, encodings, modifiers, opcodes and an example",
  args = { { name = "mnemonic", type = "mnemonic", optional = true } },
  example = "info v_fma_mix_f32",
  run = function(shell, args) return info(shell.target, args.mnemonic or shell:need_last().inst.mnemonic) end,
  show = function(found) view(found) end,
}
