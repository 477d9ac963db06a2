-- wavesh asm: a source file to a listing, or to bytes.
local report = require "shell.report"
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
    { name = "include", short = "I", type = "file", value = "FOLDER", many = true, summary = "Look here for .include" },
  },
  run = function(_, args)
    local source = wavesh.file.read(args.file)
    require_target(source, args)
    local code, findings, target_or_why = wavesh.assemble(source, {
      target = args.target,
      wave_from_source = not args.wave,
      permissive = args.permissive,
      file = args.file == "-" and "<stdin>" or args.file,
      include = args.include,
      listing = not args.output and not args.json and io.stdout or nil,
    })
    if code and args.output then wavesh.file.write(args.output, code) end
    if not print_findings(findings) and not code then error(target_or_why) end
    local result = { failed = not code or nil, findings = findings }
    if code and args.json then
      result.target, result.wave_size = target_or_why.name, target_or_why.wave_size
      result.hex = code:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end)
    end
    return result
  end,
  show = function() end,
}
