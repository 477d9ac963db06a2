---@meta
-- Source files, hex text and listings: what src/lua/source.c provides.

---@class wavesh
local wavesh = {}

---@class wavesh.Finding: wavesh.Diagnostic
---@field is_error boolean
---@field call_file? string where the outermost macro was called
---@field call_line? integer

---Symbols to define before the first line: `{ tile = 8 }`, or as on a command line, `{ "tile=8" }`.
---@alias wavesh.Defsym table<string, integer>|string[]

---@class wavesh.Label
---@field name string
---@field address integer

---@class wavesh.AssembleOptions
---@field defsym? wavesh.Defsym
---@field permissive? boolean encode whatever fits the bits, with warnings
---@field file? string the source's path, for diagnostics and for .include
---@field include? string[] more folders for .include
---@field included? string[] gets the path of each file that .include or .incbin reads
---@field forbid_files? boolean refuse .include and .incbin
---@field listing? file* gets what `wavesh asm` prints

---@class wavesh.SourceOptions: wavesh.AssembleOptions
---@field target? wavesh.Target by default, the source's .amdgcn_target
---@field wave_from_source? boolean the source's .amdhsa_wavefront_size32 overrides the target's wave size

---As `Target:assemble`, but it raises no error for a fault in the source, which may name its own target.
---@param source string
---@param options wavesh.SourceOptions
---@return string? code
---@return wavesh.Finding[] findings every error and warning
---@return wavesh.Target|wavesh.Diagnostic target_or_why
---@return wavesh.Label[]? labels in the order of the source
function wavesh.assemble(source, options) end

---@class wavesh.Hex
---@field bytes string
---@field other string the other reading: dwords as bytes in memory order, and bytes as dwords
---@field order "dwords"|"bytes"|"mixed" how `bytes` was read
---@field from_listing boolean the code was in a comment, beside the instruction's text
---@field address? integer of the first byte, where a listing gives it
---@field runs { address: integer, offset: integer, size: integer, section: string? }[] cut at gaps and sections
---@field labels { name: string, offset: integer }[]
---@field is_order_unknown? boolean it may be from xxd -g4 or from xxd -e

---Reads machine code from text: bare hex, a listing's comments, or a dump of memory.
---@param text string
---@return wavesh.Hex? code, wavesh.Diagnostic? why
function wavesh.hex(text) end

---@class wavesh.DisassembleOptions
---@field address? integer of the first byte
---@field labels? wavesh.Label[] in address order
---@field lossless? boolean print as .long whatever would not assemble to the same bytes again
---@field output? file* gets the listing, which is then not returned

---@class wavesh.Target
local Target = {}

---@param bytes string
---@param options? wavesh.DisassembleOptions
---@return string listing
---@return integer undecoded how many words, or stray bytes, are no instruction
function Target:disassemble(bytes, options) end
