-- wavesh asm: a source file to a listing, or to bytes.
local report = require "shell.report"
local source_options = require "features.asm.options"
local wavesh = require "wavesh"

---@param findings wavesh.Finding[]
---@return boolean had_error
local function print_findings(findings)
  local had_error = false
  for _, finding in ipairs(findings) do
    had_error = had_error or finding.is_error
    report.diagnostic(finding.is_error and "error" or "warning", finding)
    if finding.call_file then
      report.diagnostic("note", wavesh.diagnostic.new {
        message = "in the macro that is called here",
        file = finding.call_file,
        line = finding.call_line,
      })
    end
  end
  return had_error
end

---@param source string
---@param args table
local function require_target(source, args)
  if args.target or source:find(".amdgcn_target", 1, true) or source:find(".include", 1, true) then return end
  wavesh.fail { status = "usage", message = "asm needs a target", note = "give one, as in -t gfx1100" }
end

---Whatever llvm-mc would take means the same here, even if it has a listing's comments.
---@param text string
---@param options wavesh.SourceOptions
---@param listing? file* gets each instruction as it is assembled, so it cannot be given to a trial
---@return string? code, wavesh.Finding[] findings, wavesh.Target|wavesh.Diagnostic target_or_why
local function assemble(text, options, listing)
  if not listing or wavesh.listing.recognises(text) then
    local code, findings, target_or_why = wavesh.assemble(text, options)
    local is_source = (code or "") ~= ""
    if is_source and not listing then return code, findings, target_or_why end
    if not is_source then
      local read = wavesh.listing.read(text, options)
      for _, warning in ipairs(read.warnings) do report.diagnostic("warning", warning) end
      text, options.target = read.source, read.target
    end
  end
  options.listing = listing
  local code, findings, target_or_why = wavesh.assemble(text, options)
  return code, findings, target_or_why
end

---As an instruction's `hex`: dwords, and then any bytes that are left over.
---@param code string
---@return string
local function hex_of(code)
  local whole = #code - #code % 4
  local dwords = code:sub(1, whole):gsub("....", function(word) return ("%08x "):format((("<I4"):unpack(word))) end)
  local bytes = code:sub(whole + 1):gsub(".", function(byte) return ("%02x "):format(byte:byte()) end)
  return (dwords .. bytes):sub(1, -2)
end

local OBJECT_EXTENSIONS = { o = true, so = true, co = true, hsaco = true }

---@param path string
---@param code string
local function write_code(path, code)
  wavesh.file.write(path, code)
  if not OBJECT_EXTENSIONS[path:match "%.(%w+)$" or ""] then return end
  report.diagnostic("warning", wavesh.diagnostic.new {
    message = ("%s holds raw bytes, not a code object"):format(path),
    note = "to launch a kernel, give the source itself to wavesh run",
  })
end

---@type shell.Command
return {
  name = "asm",
  summary = "Assemble a source file",
  usage = "asm -t TARGET [OPTION...] [FILE]",
  help = "Prints each instruction with its bytes, as llvm-mc -show-encoding does, and every error with its line and "
    .. "column. Without a file it reads standard input. A source with .amdgcn_target needs no -t.\n"
    .. "With -o it writes the bytes instead: the code, and after it the data if the code refers to that.",
  example = "echo 'v_add_f32 v0, 1.0, v1' | wavesh asm -t gfx942",
  args = { { name = "file", type = "file", default = "-" } },
  options = {
    { name = "output", short = "o", type = "file", value = "FILE", summary = "Write the bytes to a file" },
    { name = "permissive", summary = "Encode whatever fits the bits, with warnings" },
    source_options.INCLUDE,
    source_options.DEFSYM,
  },
  failure = "the source has errors, which `findings` lists",
  run = function(_, args)
    local _ <close> = wavesh.file.protect()
    local text = wavesh.file.read(args.file)
    require_target(text, args)
    if args.output then wavesh.file.check_writable(args.output) end
    local options = {
      target = args.target,
      wave_from_source = not args.wave,
      permissive = args.permissive,
      file = args.file == "-" and "<stdin>" or args.file,
      include = args.include,
      included = {},
      defsym = args.defsym,
    }
    local listing = not args.output and not args.json and io.stdout or nil
    local code, findings, target_or_why = assemble(text, options, listing)
    wavesh.file.note_reads(options.included)
    if code and args.output then write_code(args.output, code) end
    if not print_findings(findings) and not code then error(target_or_why) end
    local result = { failed = not code or nil, findings = findings }
    if code and args.json then
      result.target, result.wave_size = target_or_why.name, target_or_why.wave_size
      result.size, result.hex = #code, hex_of(code)
    end
    return result
  end,
  show = function() end,
}
