-- The functions of a file of assembly, or of a listing.
local labels = require "wavesh.listing.labels"
local line = require "wavesh.listing.line"
local wavesh = require "wavesh"

local assembly = {}

---@class wavesh.equiv.Function
---@field name string empty for code that has no label
---@field rows wavesh.listing.Row[]
---@field has_code? boolean
---@field problem? string why its instructions are not known
---@field starts_inside? boolean its first instructions are missing
---@field rest? "unchecked"|"unchanged" what may follow its last row: code that is not known, or that both sides share
---@field signature? wavesh.equiv.Signature
---@field descriptor? table<string, string> a kernel's .amdhsa_ directives

---@param words string
---@return table<string, true>
local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do set[word] = true end
  return set
end

local MAX_CODE_BYTES = 4 << 20
local NEED_EXPANDING = set_of ".macro .include .if .ifdef .ifndef .ifc .ifnc .ifeq .ifne .ifb .ifnb .irp .irpc"
local DECLARATIONS = set_of ".globl .global .weak .type .protected .hidden .amdgpu_hsa_kernel"
local SECTIONS = set_of ".section .text .data .rodata .bss"
local BLOCK_ENDS = {
  [".amdhsa_kernel"] = ".end_amdhsa_kernel",
  [".amd_kernel_code_t"] = ".end_amd_kernel_code_t",
  [".amdgpu_metadata"] = ".end_amdgpu_metadata",
  [".amdgpu_pal_metadata"] = ".end_amdgpu_pal_metadata",
}

---@param lines string[]
---@return string? processor, integer? wave
function assembly.stated_target(lines)
  local processor, wave
  for _, text in ipairs(lines) do
    processor = processor or text:match '^%s*%.amdgcn_target%s+"[^"]*%-(gfx[%w-]+)'
    local is_32 = text:match "^%s*%.amdhsa_wavefront_size32%s+([01])"
    if is_32 then wave = is_32 == "1" and 32 or 64 end
    wave = wave or line.integer(text:match "^%s*%.wavefront_size:%s+(%d+)")
  end
  return processor, wave
end

---Whether a line can change what those of another function mean. LLVM's own symbols have a dot in their names.
---@param text string
---@return boolean
local function reaches_further(text)
  local symbol = text:match "^%.set%s+([^,]+)" or text:match "^%.equ%a*%s+([^,]+)" or text:match "^([%w_.$]+)%s*="
  if symbol then return not symbol:find(".", 1, true) end
  return NEED_EXPANDING[text:match "^%.%a+"] or text:find "^[^;]*/%*" ~= nil
end

---@param source string
---@param first integer
---@return wavesh.listing.Row[]
local function rows_of(source, first)
  local rows, number = {}, first
  for _, text in ipairs(wavesh.text.lines(source)) do
    local stated = line.integer(text:match "^#line (%d+)")
    if not stated then rows[#rows + 1] = { number = number, text = line.plain(text) } end
    number = stated or number + 1
  end
  return rows
end

---@param rows wavesh.listing.Row[]
---@return wavesh.listing.Row[] rows without the blocks of settings and metadata
---@return table<string, table<string, string>> descriptors by kernel
function assembly.without_settings(rows)
  local kept, descriptors, block_end, kernel, last_label = {}, {}, nil, "", ""
  for _, row in ipairs(rows) do
    local word, rest = row.text:match "^(%S*)%s*([^;]*)"
    if word == block_end then
      block_end = nil
    elseif block_end then
      descriptors[kernel][word] = wavesh.text.trim(rest)
    elseif BLOCK_ENDS[word] then
      local kernels = { [".amdhsa_kernel"] = wavesh.text.trim(rest), [".amd_kernel_code_t"] = last_label }
      block_end, kernel = BLOCK_ENDS[word], kernels[word] or word
      descriptors[kernel] = {}
    else
      last_label, kept[#kept + 1] = line.label(row.text) or last_label, row
    end
  end
  return kept, descriptors
end

---@param label string
---@return boolean
local function is_local(label)
  return label:find "^%.L" ~= nil or label:find "%$local$" ~= nil or labels.is_block(label)
end

---A few directives can stand for more code than there is memory to decode.
---@param code string
function assembly.check_size(code)
  if #code <= MAX_CODE_BYTES then return end
  wavesh.fail { status = "limit", message = ("the code is over the limit of %d MiB"):format(MAX_CODE_BYTES >> 20) }
end

---@param source string
---@param target wavesh.Target
---@param file string
---@return wavesh.listing.Row[] rows of the disassembly, in which macros and symbols are gone
local function expanded(source, target, file)
  local code, _, found = target:assemble(source, { file = file })
  assembly.check_size(code)
  local named = {}
  for _, label in ipairs(found) do
    if not is_local(label.name) and label.address < #code then named[#named + 1] = label end
  end
  table.sort(named, function(a, b) return a.address < b.address end)
  local text = target:disassemble(code, { labels = named, lossless = true })
  return rows_of(wavesh.listing.read(text, { target = target, pasted = true }).source, 1)
end

---Whether the next instruction is never reached from this one.
---@param traits wavesh.Traits
---@return boolean
function assembly.leaves(traits)
  return traits.ends ~= nil or traits.branch ~= nil and not traits.conditional and not traits.call
end

---@param rows wavesh.listing.Row[]
---@return table<string, true> declared names of functions
---@return table<string, integer> first_branch the index of the first row that branches to each label
local function survey(rows)
  local declared, first_branch = {}, {}
  for index, row in ipairs(rows) do
    local directive, name = row.text:match "^(%.[%w_]+)%s+([%w_.$]+)"
    if DECLARATIONS[directive] then declared[name] = true end
    local operand = labels.branch_operand(row)
    if operand then first_branch[operand] = first_branch[operand] or index end
  end
  return declared, first_branch
end

---@param fn wavesh.equiv.Function
local function drop_trailing_directives(fn)
  local comments = {}
  for index = #fn.rows, 1, -1 do
    local row = fn.rows[index]
    local word = row.text:match "^%.%w+%f[%s\0]" or ""
    if line.is_comment(row.text) then
      comments[#comments + 1] = row
    elseif not DECLARATIONS[word] and not word:find "align" then
      break
    end
    fn.rows[index] = nil
  end
  for index = #comments, 1, -1 do table.insert(fn.rows, comments[index]) end
end

---@param rows wavesh.listing.Row[]
---@param text wavesh.equiv.Text
---@param target wavesh.Target
---@return wavesh.equiv.Function[]
local function split(rows, text, target)
  labels.find_branches(rows, target)
  local declared, first_branch = survey(rows)
  local current = { name = line.label(text.heading or "") or "", rows = {}, starts_inside = text.starts_inside }
  local functions, is_closed, in_code, runs_on = { current }, false, true, false
  for index, row in ipairs(rows) do
    local label = line.label(row.text)
    local rest = label and wavesh.text.trim(row.text:sub(#label + 2)) or row.text
    local word = rest:match "^[%w_.]*"
    local is_inner = not label or is_local(label)
      or not declared[label] and first_branch[label] and (runs_on or first_branch[label] < index)
    if not is_inner then
      current.rest = not is_closed and not declared[label] and "unchecked" or nil
      current = { name = label, rows = {} }
      functions[#functions + 1], is_closed, runs_on = current, false, false
    end
    if SECTIONS[word] then in_code = rest:find "^%.text" ~= nil or rest:find '^%.section%s+"?%.text' ~= nil end
    local is_end = SECTIONS[word] or word == ".size" or (label or ""):find "^%.Lfunc_end" ~= nil
    is_closed = is_closed or is_end and current.has_code or false
    local is_instruction = word:find "^%a" ~= nil
    if is_instruction then
      local opcode = target:opcode(word)
      runs_on = not (opcode and assembly.leaves(opcode.traits))
      if is_closed then current.problem = ("line %d is past its end, and in no function"):format(row.number) end
    end
    if row.is_relocation then current.problem = ("line %d has an address that a linker fills in"):format(row.number) end
    current.has_code = current.has_code or is_instruction or in_code and word == ".long"
    if not is_closed and not is_end and word ~= ".amdgcn_target" then current.rows[#current.rows + 1] = row end
  end
  current.rest = text.ends_inside and not is_closed and "unchanged" or nil
  for _, fn in ipairs(functions) do drop_trailing_directives(fn) end
  return functions
end

---@param text wavesh.equiv.Text
---@param target wavesh.Target
---@param file string
---@return wavesh.equiv.Function[]
function assembly.functions(text, target, file)
  local options = { target = target, file = file, line = text.first }
  local source = wavesh.listing.read(table.concat(text.lines, "\n"), options).source
  local rows, descriptors = assembly.without_settings(rows_of(source, text.first))
  for _, row in ipairs(rows) do
    row.is_relocation = (text.lines[row.number - text.first + 1] or ""):find "^%s*%x+:%s+R_AMDGPU_" ~= nil
    if reaches_further(row.text) then
      rows = expanded(source, target, file)
      break
    end
  end
  local functions = split(rows, text, target)
  for _, fn in ipairs(functions) do fn.descriptor = descriptors[fn.name] end
  return functions
end

return assembly
