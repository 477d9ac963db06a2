-- Rules, repeats and turning rules off.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local HAZARD = "v_mov_b32 v3, 1.0\nv_mov_b32_dpp v4, v3 row_shr:1\n"
local OTHER_HAZARD = "v_add_f32 v5, 1.0, 2.0\nv_mov_b32_dpp v6, v5 row_shr:1\n"
local NO_WAIT = "ds_read_b32 v1, v0\nv_mov_b32 v2, v1\n"
local MIXED = "v_mov_b32 v0, 0\n" .. HAZARD:rep(300) .. OTHER_HAZARD .. NO_WAIT .. "s_endpgm\n"

local function findings_of(source, disable)
  local module = wavesh.load_string(source, { target = "gfx942" })
  return module:launch(nil, { checks = true, disable = disable }).findings
end

local function digest(list)
  local words = {}
  for index, finding in ipairs(wavesh.findings.fold(list)) do words[index] = finding.rule .. " " .. finding.count end
  return table.concat(words, ", ")
end

test("repeats fold, and hide nothing under their own rule or another", function()
  local list = findings_of(MIXED)
  test.equal(digest(list), "wait-states 300, wait-states 1, wait 1")
  test.equal(#list, wavesh.max_findings + 2)
  test.equal(wavesh.findings.count(list), 302)
end)

test("a pair in a loop counts once", function()
  test.equal(digest(findings_of("s_mov_b32 s0, 9\nagain:\n" .. HAZARD .. "s_sub_u32 s0, s0, 1\ns_cbranch_scc0 again")),
    "wait-states 1")
end)

test("a rule is turned off by name", function()
  test.equal(digest(findings_of(MIXED, { "wait-states" })), "wait 1")
  test.contains(select(2, pcall(findings_of, MIXED, { "wait-state" })).note, "did you mean wait-states?")
  test.contains(tostring(select(2, pcall(findings_of, MIXED, "wait"))), "a list of the names")
  test.contains(tostring(select(2, pcall(findings_of, MIXED, { wait = true }))), "a list of the names")
end)

test("wavesh run folds, and takes --disable", function()
  local folder <close> = process.folder()
  process.write(folder / "k.s", MIXED)
  local function run(...) return test.wavesh { "run", "-t", "gfx942", folder / "k.s", ... } end
  local all = run()
  test.equal(all.status, 1)
  test.contains(all.err, "found 300 times; also at k.s:5, k.s:7, k.s:9, k.s:11, ...")
  test.equal(select(2, all.err:gsub("warning:", "")), 3)
  test.equal(run("--disable", "wait,wait-states").status, 0)
  test.equal(run("--disable", "wait").status, 1)
  test.equal(run("--disable", "wiat").status, 2)
end)

test("the prompt turns one rule off and on", function()
  local function warnings(setting)
    local lines = setting .. "\n" .. HAZARD .. "s_memtime s[0:1]\ns_mov_b32 s2, s0"
    local rules = {}
    for rule in test.wavesh { "-t", "gfx900", "-c", lines }.err:gmatch "%[([%a-]+)%]\n" do
      rules[#rules + 1] = rule
    end
    return table.concat(rules, " ")
  end
  test.equal(warnings "checks off wait-states", "wait")
  test.equal(warnings "checks off wait wait-states\nchecks on wait-states", "wait-states")
end)

test("the manual lists each rule with its severity", function()
  local page = process.read(test.source .. "/docs/checks.md")
  for _, rule in ipairs(wavesh.check_rules()) do
    test.contains(page, ("| `%s` | %s |"):format(rule.name, rule.severity))
  end
end)
