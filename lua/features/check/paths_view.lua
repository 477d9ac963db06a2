-- The check of all paths: its findings as a compiler would print them, and a report on each function.
local drawing = require "features.check.drawing"
local findings_view = require "features.check.findings_view"
local report = require "shell.report"
local wavesh = require "wavesh"
local count, safe = wavesh.text.count, wavesh.text.safe

local TURNS_SHOWN, WAITS_SHOWN = 8, 3

local view = {}

---@param spot wavesh.Spot
---@param name string of the input
---@param fields wavesh.DiagnosticFields
---@return wavesh.Diagnostic
local function diagnostic_at(spot, name, fields)
  fields.status, fields.file, fields.line = "ok", spot.file or name, spot.line
  if not spot.line then fields.file = ("%s:%s"):format(name, spot.place) end
  return wavesh.diagnostic.new(fields)
end

---@param finding wavesh.PathFinding
---@return { place?: string, text: string }[]
local function excerpts_of(finding)
  local first, second, path = finding.first, finding.second, finding.path
  local excerpts = { { place = first.place, text = first.text } }
  if first.address == second.address and path and #path == 0 then return excerpts end
  if not path then excerpts[2] = { text = "  ... by a path that was not traced" } end
  for index, turn in ipairs(path or {}) do
    if index < TURNS_SHOWN or index == #path then
      local text = ("  %s (%s)"):format(turn.text, turn.taken and "taken" or "not taken")
      table.insert(excerpts, { place = turn.place, text = text })
    elseif index == TURNS_SHOWN then
      table.insert(excerpts, { text = ("  ... %s"):format(count(#path - TURNS_SHOWN, "more branch", "more branches")) })
    end
  end
  table.insert(excerpts, { place = second.place, text = second.text })
  return excerpts
end

---@param check wavesh.PathCheck
---@param module wavesh.Module
---@param name string
---@param shows_all? boolean
local function show_findings(check, module, name, shows_all)
  local findings = shows_all and check.findings or wavesh.findings.fold(check.findings) --[[@as table[] ]]
  for _, finding in ipairs(findings) do
    report.diagnostic("error", diagnostic_at(finding.second, name, {
      message = finding.message,
      rule = finding.rule,
      severity = finding.severity,
      note = finding.fix,
      excerpts = excerpts_of(finding),
      repeated = finding.repeats and findings_view.repeats_note(finding, module),
    }))
  end
  for _, gap in ipairs(check.gaps) do
    local repeats = (" (%d times in %s)"):format(gap.count, wavesh.demangle(gap.within))
    report.diagnostic("note", diagnostic_at(gap, name, {
      message = gap.count > 1 and gap.message .. repeats or gap.message,
      excerpts = { gap.text and { place = gap.place, text = gap.text } },
    }))
  end
end

---@param label string
---@param text string
local function row(label, text) print("  " .. wavesh.style.dim(wavesh.text.pad(label, 16)) .. text) end

---@param counts wavesh.RegisterCounts
---@param has_agprs boolean
---@return string
local function registers(counts, has_agprs)
  local parts = { count(counts.vgprs, "VGPR"), count(counts.sgprs, "SGPR") }
  if has_agprs then table.insert(parts, 2, count(counts.agprs, "AGPR")) end
  return table.concat(parts, ", ")
end

---@param occupancy wavesh.Occupancy
---@return string
local function occupancy_text(occupancy)
  local names = {
    vgprs = "VGPRs",
    sgprs = "SGPRs",
    lds = ("LDS, in work-groups of %d"):format(occupancy.group_size),
    group_size = ("work-groups of %d"):format(occupancy.group_size),
  }
  local text, limits = ("%d of %d waves per SIMD"):format(occupancy.waves, occupancy.most), {}
  for index, limit in ipairs(occupancy.limited_by) do limits[index] = names[limit] end
  return limits[1] and ("%s, limited by %s"):format(text, wavesh.text.series(limits, "and")) or text
end

---@param waits wavesh.NeedlessWait[]
---@param shows_all? boolean
local function show_needless_waits(waits, shows_all)
  for index, wait in ipairs(waits) do
    if index > WAITS_SHOWN and not shows_all then
      return row("", ("and %d more, which --all lists"):format(#waits - WAITS_SHOWN))
    end
    row(index == 1 and "needless waits" or "", ("%s  %s: %s"):format(wait.place, wait.text, wait.message))
  end
end

---@param each wavesh.FunctionReport
---@param module wavesh.Module
---@param args table
local function show_function(each, module, args)
  print(("%s on %s: %s in %s"):format(wavesh.style.strong(safe(each.title)), module.target.name,
    count(each.instructions, "instruction"), count(each.block_count, "block")))
  if not args.quiet then
    local has_agprs = each.used.agprs > 0
    row("uses", registers(each.used, has_agprs))
    if each.allocated then row("allocates", registers(each.allocated, has_agprs)) end
    row("most live", ("%s at %s; %s at %s"):format(
      count(each.live_vectors.count, has_agprs and "vector register" or "VGPR"), each.live_vectors.place,
      count(each.live_sgprs.count, "SGPR"), each.live_sgprs.place))
    if each.is_kernel then
      local lds, scratch = count(each.lds_size, "byte"), count(each.scratch_size, "byte")
      row("memory", ("%s of LDS, %s of scratch per lane"):format(lds, scratch))
      row("occupancy", occupancy_text(each.occupancy))
    end
    show_needless_waits(each.needless_waits, args.all)
  end
  if args.graph then print("\n" .. drawing.text(module, each) .. "\n") end
end

---@param check wavesh.PathCheck
---@param module wavesh.Module
---@param name string of the input
---@param args table
function view.show(check, module, name, args)
  local shows_functions = (args.graph or not args.quiet) and args.dot ~= "-"
  local is_only_input = #args.files == 1 and name == args.files[1]
  if shows_functions and not is_only_input then print(wavesh.style.accent(safe(name) .. ":")) end
  for _, each in ipairs(shows_functions and check.functions or {}) do show_function(each, module, args) end
  show_findings(check, module, name, args.all)
end

---@param result check.Result
---@param args table
function view.summary(result, args)
  local found = result.faults + result.advice + result.gap_count > 0
  if result.checked == 0 or args.dot == "-" or args.quiet and not found then return end
  local parts = { ("Checked %s and found %s."):format(count(result.instructions, "instruction"),
    findings_view.tally(result.faults, result.advice)) }
  if result.gap_count > 0 then parts[2] = "Some paths could not be followed in full." end
  print(table.concat(parts, " "))
  for _, rule in ipairs(result.checked > 1 and wavesh.check_rules() or {}) do
    local found_under = result.by_rule[rule.name]
    if found_under then print(("%9d  %s (%s)"):format(found_under, rule.name, rule.severity)) end
  end
end

return view
