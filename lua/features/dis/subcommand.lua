-- wavesh dis: hex text, a raw binary or a code object to a listing.
local report = require "shell.report"
local text = require "features.dis.text"
local wavesh = require "wavesh"

---A run of machine code for one target.
---@class dis.Piece
---@field target wavesh.Target
---@field bytes string
---@field address? integer
---@field labels? wavesh.Label[]
---@field in_object? boolean it is from a code object
---@field section? string where it starts one
---@field other? string the other reading of hex text

---@param args table
---@return wavesh.Target
local function given_target(args)
  local note = "only a code object names its own; give one, as in -t gfx1100"
  return args.target or wavesh.fail { status = "usage", message = "dis needs a target", note = note }
end

---The items of a sorted list whose `key` is from `first` to `last`. A library has thousands of sections to ask for.
---@generic T
---@param sorted T[]
---@param key string
---@param first integer
---@param last integer
---@return T[]
local function within(sorted, key, first, last)
  local low, high, found = 1, #sorted + 1, {}
  while low < high do
    local middle = (low + high) // 2
    if sorted[middle][key] < first then low = middle + 1 else high = middle end
  end
  while sorted[low] and sorted[low][key] <= last do found[#found + 1], low = sorted[low], low + 1 end
  return found
end

---Kernels of one code object may differ in wave size, so a section is cut where that changes.
---@param module wavesh.Module
---@param kernels wavesh.Kernel[] by entry
---@param section wavesh.Section
---@param args table
---@return { address: integer, target: wavesh.Target }[]
local function wave_size_changes(module, kernels, section, args)
  local first = args.wave and wavesh.target(module.target.name, { wave = args.wave }) or module.target
  local changes = { { address = section.address, target = first } }
  if args.wave then return changes end
  for _, kernel in ipairs(within(kernels, "entry", section.address, section.address + section.size - 1)) do
    if kernel.target ~= changes[#changes].target then
      changes[#changes + 1] = { address = kernel.entry, target = kernel.target }
    end
  end
  return changes
end

---@param content string
---@param args table
---@return dis.Piece[]
local function pieces_of_code_object(content, args)
  local module <close> = wavesh.launch.load(content, { target = args.target }, args.file)
  local symbols, kernels, pieces = module:symbols(), module.kernels, {}
  table.sort(kernels, function(a, b) return a.entry < b.entry end)
  for _, section in ipairs(module:sections()) do
    local labels, changes = {}, section.is_code and wave_size_changes(module, kernels, section, args) or {}
    for index, symbol in ipairs(within(symbols, "address", section.address, section.address + section.size)) do
      labels[index] = { name = symbol.name, address = symbol.address - module.base }
    end
    for index, change in ipairs(changes) do
      local last = changes[index + 1] and changes[index + 1].address - section.address
      pieces[#pieces + 1] = {
        target = change.target,
        bytes = section.bytes:sub(change.address - section.address + 1, last),
        address = change.address - module.base,
        labels = labels,
        in_object = true,
        section = index == 1 and section.name or nil,
      }
    end
  end
  return pieces
end

---@param args table
---@return dis.Piece[]
local function read_pieces(args)
  local content = wavesh.file.read(args.file)
  if not args.raw and wavesh.is_code_object(content) then return pieces_of_code_object(content, args) end
  if not args.raw and text.is_text(content) then return text.pieces(content, given_target(args), args) end
  return { { target = given_target(args), bytes = content } }
end

---@param piece dis.Piece
---@param undecoded integer
local function warn_of_data(piece, undecoded)
  local count = wavesh.text.count(undecoded, "word")
  local why = wavesh.diagnostic.new(("%s did not decode on %s"):format(count, piece.target.name))
  if piece.other and text.is_plausible(piece.target, piece.other) then
    why.note = "everything decodes in the other byte order, which --swap takes"
  end
  report.diagnostic("warning", why)
end

---One line of a listing, in its parts.
---@class dis.Record
---@field address integer
---@field text string an instruction, or .long or .byte
---@field hex string
---@field labels? string[]
---@field branch_target? string
---@field remark? string on hidden bits and broken rules

---@param listing string
---@return dis.Record[]
local function records_of(listing)
  local records, labels = {}, nil
  for line in listing:gmatch "[^\n]+" do
    local inst, address, hex, rest = line:match "^\t(.-) +// (%x+): ([%x ]*%x)(.*)"
    if inst then
      records[#records + 1] = {
        address = tonumber(address, 16),
        text = inst,
        hex = hex:lower(),
        labels = labels,
        branch_target = rest:match "^ <(.*)>",
        remark = rest:match "^ ; (.*)",
      }
      labels = nil
    else
      labels = labels or {}
      labels[#labels + 1] = line:gsub("^// ", ""):match '^"?(.-)"?:$'
    end
  end
  return records
end

---@type shell.Command
return {
  name = "dis",
  summary = "Disassemble hex text, a raw binary or a code object",
  usage = "dis [-t TARGET] [OPTION...] [FILE]",
  help = "Prints each instruction with its address and its words, as llvm-objdump does. A comment names any bits that "
    .. "the text does not show. A word that is not an instruction prints as .long. "
    .. "Without a file it reads standard input. A code object needs no -t.\n"
    .. "In bare hex, eight digits are a dword, and any other run is bytes in memory order. It also reads the dumps of "
    .. "gdb, od, hexdump, xxd, readelf and objdump, and other tools' listings.",
  example = "echo cc0f4800 10020501 | wavesh dis -t gfx1100",
  args = { { name = "file", type = "file", default = "-" } },
  options = {
    { name = "lossless", summary = "Print as .long whatever would not assemble to the same bytes" },
    { name = "raw", summary = "Take the file as machine code, whatever it looks like" },
    { name = "swap", summary = "Read hex text in the other byte order" },
  },
  run = function(_, args)
    local results, pieces, sections = {}, read_pieces(args), 0
    for _, piece in ipairs(pieces) do sections = sections + (piece.section and 1 or 0) end
    for index, piece in ipairs(pieces) do
      local target = piece.target
      if (piece.in_object or piece.section and sections > 1) and not args.json then
        local section = wavesh.text.safe(piece.section or "continued")
        print(("%s// %s, %s in wave%d"):format(index > 1 and "\n" or "", section, target.name, target.wave_size))
      end
      local listing, undecoded = target:disassemble(piece.bytes, {
        address = piece.address,
        labels = piece.labels,
        lossless = args.lossless,
        output = not args.json and io.stdout or nil,
      })
      if undecoded > 0 then warn_of_data(piece, undecoded) end
      results[index] = {
        section = piece.section,
        target = target.name,
        wave_size = target.wave_size,
        undecoded = undecoded,
        instructions = records_of(listing),
      }
    end
    return args.json and { listings = results } or nil
  end,
}
