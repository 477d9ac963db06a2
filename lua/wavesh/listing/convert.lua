-- The steps from another tool's output to a source for the assembler, with the same line numbers.
local dump = require "wavesh.listing.dump"
local encoded = require "wavesh.listing.encoded"
local filecheck = require "wavesh.listing.filecheck"
local labels = require "wavesh.listing.labels"
local line = require "wavesh.listing.line"
local wavesh = require "wavesh"

local convert = {}

---@alias wavesh.listing.Warn fun(row: wavesh.listing.Row, message: string)

local MAX_BYTES = 64 << 20

---@param rows wavesh.listing.Row[]
local function refuse_diff(rows)
  local signs = {}
  for _, row in ipairs(rows) do
    signs[row.text:match "^([+-])%s+%w+_" or row.text:match "^([+-]);" or ""] = true
    if signs["+"] and signs["-"] then
      wavesh.fail { message = "this is a diff, with both the old lines and the new", line = row.number,
        note = "keep the lines of one side" }
    end
  end
end

---@param size integer
local function check_size(size)
  if size <= MAX_BYTES then return end
  wavesh.fail { status = "limit", message = ("a listing can have at most %d MiB"):format(MAX_BYTES >> 20) }
end

---@param text string
---@param first integer
---@return wavesh.listing.Row[]
local function rows_of(text, first)
  check_size(#text)
  local rows = {}
  for index, each in ipairs(wavesh.text.lines(text)) do
    local plain = line.plain(each)
    rows[index] = { number = first + index - 1, text = plain, written = each, has_code = line.has_code(plain) }
  end
  return rows
end

---A kernel's metadata is YAML, which keeps its indentation.
---@param rows wavesh.listing.Row[]
local function clean_rows(rows)
  local in_metadata = false
  for _, row in ipairs(rows) do
    if in_metadata then
      row.text, in_metadata = row.written, not row.text:find "^%.end_amdgpu_"
    else
      local text, address, symbol = line.clean(row.text)
      row.text, row.address = symbol and symbol .. ":" or text, address
      if symbol then row.starts_function = not labels.is_block(symbol) end
      if text:find("; @", 1, true) and line.label(text) then row.starts_function = true end
      in_metadata = text:find "^%.amdgpu_%a*_?metadata" ~= nil
    end
  end
end

---A shader that returns a value has no last instruction, since the driver joins more code to it.
---@param rows wavesh.listing.Row[]
local function end_shader_parts(rows)
  for _, row in ipairs(rows) do
    if line.ends_shader_part(row.text) then row.text = "s_endpgm" end
  end
end

---llvm-objdump -r lists the relocations, but the code beside them has zeros in their place.
---@param rows wavesh.listing.Row[]
---@param to_run? boolean
local function skip_relocations(rows, to_run)
  for _, row in ipairs(rows) do
    if row.text:find "^%x+:%s+R_AMDGPU_" then
      if to_run then
        local note = "run the code object or the source itself"
        wavesh.fail { message = "this listing lacks an address that a linker fills in", note = note, line = row.number }
      end
      row.text = ""
    end
  end
end

---@param rows wavesh.listing.Row[]
---@param warn wavesh.listing.Warn
local function warn_of_second_function(rows, warn)
  local has_code, start, second = false, nil, nil
  for _, row in ipairs(rows) do
    if row.text:find "^%.amdhsa_kernel" or row.text:find "^%.amd_kernel_code_t" then return end -- it runs by name
    if has_code and row.starts_function then start = start or row end
    if line.is_instruction(row.text) then has_code, second = true, start end
  end
  if second then warn(second, "another function starts here; the run starts with the first") end
end

---@param rows wavesh.listing.Row[]
---@return string
local function source_of(rows)
  local lines = { ("#line %d"):format(rows[1] and rows[1].number or 1) }
  for _, row in ipairs(rows) do
    local text = row.text
    if row.repeats then text = (".rept %s\n#line %d\n%s\n.endr"):format(row.repeats, row.number, text) end
    if row.label then text = row.label .. ": " .. text end
    lines[#lines + 1] = row.repeats and ("%s\n#line %d"):format(text, row.number + 1) or text
  end
  return table.concat(lines, "\n")
end

---@param stated? integer a wave size
---@param options wavesh.ListingOptions
---@return wavesh.Target?
local function target_for(stated, options)
  local target = options.target
  if not target or not stated or stated == target.wave_size then return target end
  if options.wave_from_source then return wavesh.target(target.name, { wave = stated }) end
  return wavesh.fail(("this shader is for wave%d, not wave%d"):format(stated, target.wave_size),
    ("give --wave %d, or at the prompt: target %s %d"):format(stated, target.name, stated))
end

---@param code wavesh.Hex
---@return string
function convert.memory_dump(code)
  if code.runs[2] then wavesh.fail(("this dump has a gap before 0x%x"):format(code.runs[2].address)) end
  if code.is_order_unknown then wavesh.fail("this may be from xxd -g4 or from xxd -e", "dump it with xxd -g1") end
  check_size(#code.bytes * #".long 0x00000000\n" // 4)
  local whole = #code.bytes - #code.bytes % 4
  local function long(word) return (".long 0x%08x\n"):format((string.unpack("<I4", word))) end
  local function byte(rest) return (".byte %d\n"):format(rest:byte()) end
  return code.bytes:sub(1, whole):gsub("....", long) .. code.bytes:sub(whole + 1):gsub(".", byte)
end

---@param text string
---@param options wavesh.ListingOptions
---@return wavesh.Listing
function convert.listing(text, options)
  local rows, warnings, said = rows_of(text, options.line or 1), {}, {}
  local function warn(row, message)
    if said[message] then return end
    said[message] = true
    warnings[#warnings + 1] = wavesh.diagnostic.new {
      status = "ok", message = message, file = options.file, line = row.number,
    }
  end
  refuse_diff(rows)
  filecheck.apply(rows, warn)
  skip_relocations(rows, options.to_run)
  clean_rows(rows)
  local parts, wave_size = dump.apply(rows, warn)
  local target = target_for(wave_size, options)
  encoded.unfold(rows)
  labels.simplify(rows)
  labels.find_branches(rows, target)
  labels.separate(parts)
  local defined = labels.defined(rows)
  labels.from_addresses(parts, defined)
  if options.to_run then
    end_shader_parts(rows)
    labels.close_excerpt(rows, defined, warn)
    if not options.all_functions then warn_of_second_function(rows, warn) end
  end
  if target then encoded.take_code(rows, target, defined, warn) end

  local result = { source = source_of(rows), target = target, warnings = warnings }
  for _, row in ipairs(rows) do result.address = result.address or row.address end
  return result
end

---@param text string a driver's dump
---@param options wavesh.ListingOptions
---@return string text, wavesh.Target? target
function convert.code_lines(text, options)
  local rows = rows_of(text, 1)
  local parts, wave_size = dump.apply(rows, function() end)
  labels.find_branches(rows, options.target)
  labels.separate(parts)
  return table.concat(wavesh.list.pluck(rows, "text"), "\n"), target_for(wave_size, options)
end

return convert
