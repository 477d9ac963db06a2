-- The code that a text stands for: hex in any spelling, or else assembly, perhaps as another tool lists it.
local report = require "shell.report"
local wavesh = require "wavesh"

local text = {}

local SAMPLE_BYTES = 4096

---In machine code most bytes are control characters, or not UTF-8. Text with a stray one is still text, so that the
---hex reader can point at it.
---@param content string
---@return boolean
function text.is_text(content)
  local sample = content:sub(1, SAMPLE_BYTES)
  local is_wide_ascii = #sample >= 8 and sample:sub(3):gsub("\0?[%g%s]\0?", "") == "" and sample:find("\0", 1, true)
  if is_wide_ascii then wavesh.text.refuse_utf16(sample, "the text") end
  local is_utf8 = utf8.len((sample:gsub("[\128-\255]+$", #content > #sample and "" or "%0")))
  local _, strays = sample:gsub(is_utf8 and "[\0-\8\14-\31\127]" or "[\0-\8\14-\31\127-\255]", "")
  return 10 * strays <= #sample
end

---Most words decode as something, if only as v_illegal with stray bits. Real code also reads back from its text.
---@param target wavesh.Target
---@param bytes string
---@return boolean
function text.is_plausible(target, bytes)
  return #bytes <= SAMPLE_BYTES and not target:disassemble(bytes, { lossless = true }):find "\t%.[lb]"
end

---Each name once, and in address order.
---@param labels wavesh.Label[]
---@param base integer
---@return wavesh.Label[]
local function placed(labels, base)
  local seen, kept = {}, {}
  for index, label in ipairs(labels) do
    if not seen[label.name] then
      kept[#kept + 1] = { name = label.name, address = base + label.address, index = index }
    end
    seen[label.name] = true
  end
  table.sort(kept, function(a, b)
    if a.address == b.address then return a.index < b.index end
    return a.address < b.address
  end)
  return kept
end

---@param hex wavesh.Hex
---@param target wavesh.Target
---@param swap? boolean
---@return dis.Piece[]
local function pieces_of_hex(hex, target, swap)
  if hex.is_order_unknown and not swap and hex.bytes ~= hex.other then
    swap = text.is_plausible(target, hex.other)
    if swap == text.is_plausible(target, hex.bytes) then
      wavesh.fail("this may be from xxd -g4 or from xxd -e, whose bytes are in opposite orders", "dump it with xxd -g1")
    end
    report.diagnostic("note", ("this is read as from xxd %s, since only that decodes"):format(swap and "-g4" or "-e"))
  end
  if swap then hex.bytes, hex.other = hex.other, hex.bytes end
  local pieces, next_label = {}, 1
  for index, run in ipairs(hex.runs) do
    local first, last, labels = run.offset + 1, run.offset + run.size, {}
    while hex.labels[next_label] and hex.labels[next_label].offset < last do
      labels[#labels + 1] = { name = hex.labels[next_label].name, address = hex.labels[next_label].offset - run.offset }
      next_label = next_label + 1
    end
    pieces[index] = {
      target = target,
      bytes = hex.bytes:sub(first, last),
      other = hex.other:sub(first, last),
      address = run.address,
      section = run.section,
      labels = placed(labels, run.address),
    }
  end
  return pieces[1] and pieces or { { target = target, bytes = "" } }
end

---@param content string
---@param options wavesh.ListingOptions
---@return dis.Piece
local function piece_of_assembly(content, options)
  local read = wavesh.listing.read(content, options)
  local bytes, warnings, labels = read.target:assemble(read.source, { permissive = true, file = options.file })
  for _, warning in ipairs(wavesh.list.join(read.warnings, warnings)) do report.diagnostic("warning", warning) end
  return { target = read.target, bytes = bytes, address = read.address, labels = placed(labels, read.address or 0) }
end

---@param content string
---@param target wavesh.Target
---@param args table
---@return dis.Piece[]
function text.pieces(content, target, args)
  local file = args.file == "-" and "<stdin>" or args.file
  local options = { target = target, wave_from_source = not args.wave, file = file }
  local code_lines, own_target = wavesh.listing.code_lines(content, options)
  local hex, why = wavesh.hex(code_lines)
  if hex and (hex.bytes ~= "" or not wavesh.listing.recognises(content)) then
    return pieces_of_hex(hex, own_target or target, args.swap)
  end
  if hex or wavesh.listing.has_assembly(content) then return { piece_of_assembly(content, options) } end
  assert(why)
  why.file = file
  if why.text:find "[^%g%s]" then why.note = "for a binary file, add --raw" end
  error(why)
end

return text
