-- Assembly as other tools print it: FileCheck's lines, Compiler Explorer's output, and the listings and dumps of
-- llvm-objdump, RADV, radeonsi, RGA and rocgdb. Each becomes a source for the assembler, with the same line numbers.
local line = require "wavesh.listing.line"
local wavesh = require "wavesh"

-- The prompt asks about every line, and few are a listing's, so these wait until one may be.
local function convert() return require "wavesh.listing.convert" end
local function dump() return require "wavesh.listing.dump" end
local function encoded() return require "wavesh.listing.encoded" end
local function filecheck() return require "wavesh.listing.filecheck" end

---@class wavesh.listing
local listing = {}

---@class wavesh.ListingOptions
---@field target? wavesh.Target
---@field wave_from_source? boolean a wave size that the listing states overrides the target's
---@field file? string for diagnostics
---@field line? integer the number of the first line
---@field to_run? boolean a branch to a basic block that is not there goes to the end
---@field all_functions? boolean each function is of interest, so a second one gets no warning
---@field pasted? boolean clean each line, even where nothing shows the text to be a listing

---@class wavesh.Listing
---@field source string
---@field target? wavesh.Target
---@field address? integer of the first instruction, where the listing gives it
---@field warnings wavesh.Diagnostic[]

local SAMPLE_BYTES = 1 << 14 -- a listing shows what it is by then, and a large source is not slowed

---One line, without the prompt, address or other decoration that was copied with it.
---@param text string
---@return string
function listing.clean(text) return (line.clean(text)) end

---The instruction in one line of an LLVM test, such as "; GFX11-NEXT: v_nop".
---@param text string
---@return string?
function listing.checked_instruction(text)
  return text:find(":", 1, true) and filecheck().instruction(wavesh.text.trim(text))
end

---@param text string one line
---@return boolean
function listing.is_check(text)
  return text:find(":", 1, true) ~= nil and filecheck().is_check(wavesh.text.trim(text))
end

---Whether a line has a meaning only in a listing: a heading, a demangled label, or a count of repeats.
---@param text string
---@return boolean
function listing.is_structure(text)
  local cleaned, _, symbol = line.clean(text)
  if symbol or (line.label(cleaned) or ""):find "%(" then return true end
  if cleaned:find "^%l%d" or line.is_instruction(cleaned) then return false end -- as most lines at the prompt
  return dump().heading(cleaned) ~= nil or dump().repeat_count(cleaned) ~= nil
end

---@param text string
---@param is_wanted fun(each: string): any
---@return boolean
local function starts_with_any(text, is_wanted)
  for _, each in ipairs(wavesh.text.lines(text:sub(1, SAMPLE_BYTES))) do
    if is_wanted(each) then return true end
  end
  return false
end

---Whether text has instructions as text, in any of the forms.
---@param text string
---@return boolean
function listing.has_assembly(text)
  return starts_with_any(text, function(each)
    return line.is_instruction(listing.clean(each)) or listing.checked_instruction(each)
  end)
end

---@param text string
---@return wavesh.Hex? code where the text is addresses and hex, without instructions
local function memory_dump(text)
  local code = wavesh.hex(text)
  return code and code.address and code.bytes ~= "" and not code.from_listing and code or nil
end

---@param text string
---@return boolean
function listing.is_memory_dump(text) return memory_dump(text) ~= nil end

---@param text string one line
---@return boolean
local function is_foreign(text)
  if not text:find "[:(;*]" and not text:find "^%s*[Ss][Hh]" then return false end -- as most lines of a source
  if line.is_instruction(text:match "%S+" or "") then return line.has_code(text) end
  local _, address = line.clean(text)
  if address or line.has_code(text) or line.ends_shader_part(text) then return true end
  return listing.is_structure(text) or listing.is_check(text)
end

---Whether text is another tool's output, rather than a plain source.
---@param text string
---@return boolean
function listing.recognises(text)
  local sample = text:sub(1, SAMPLE_BYTES)
  local _, plain_end = wavesh.pattern(line.PLAIN_LINES):find(sample)
  return starts_with_any(sample:sub(plain_end + 1), is_foreign) or listing.is_memory_dump(text)
end

---An instruction that may have its words in its comment.
---@param text string cleaned
---@param target wavesh.Target
---@return wavesh.ListedInst
function listing.instruction(text, target)
  if text:find ";" or text:find "//" then return encoded().instruction(text, target) end
  local inst, why = target:encode(text, { permissive = true })
  return { inst = inst, why = why }
end

---@param text string
---@param options wavesh.ListingOptions
---@return wavesh.Listing
local function read(text, options)
  local code = memory_dump(text)
  if code then return { source = convert().memory_dump(code), target = options.target, warnings = {} } end
  return convert().listing(text, options)
end

---A plain source comes back as it is.
---@param text string
---@param options wavesh.ListingOptions
---@return wavesh.Listing
function listing.read(text, options)
  if not options.pasted and not listing.recognises(text) then
    return { source = text, target = options.target, warnings = {} }
  end
  local was_read, result = pcall(read, text, options)
  if was_read then return result end
  local why = wavesh.diagnostic.from(result)
  why.file = why.file or options.file
  error(why)
end

---A driver's dump with its statistics, IR and headings blanked, for a reader of hex. Other text stays as it is.
---@param text string
---@param options wavesh.ListingOptions
---@return string text, wavesh.Target? target
function listing.code_lines(text, options)
  local function is_drivers(each)
    local heading = dump().heading(wavesh.text.trim(each))
    return heading and not heading.has_source
  end
  local is_dump = dump().may_have_heading(text:sub(1, SAMPLE_BYTES)) and starts_with_any(text, is_drivers)
  if not is_dump then return text, options.target end
  return convert().code_lines(text, options)
end

return listing
