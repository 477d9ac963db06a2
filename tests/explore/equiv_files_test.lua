-- wavesh equiv on files of assembly, diffs and LLVM tests.
local process = require "process"
local selectors = require "selectors"
local test = require "test"
local wavesh = require "wavesh"

local RETURN = "s_setpc_b64 s[30:31]"
local SLOW, FUSED = "v_add_u32 v0, v0, v1\nv_lshlrev_b32 v0, 2, v0", "v_add_lshl_u32 v0, v0, v1, 2"
local WRONG = "v_lshl_add_u32 v0, v0, 2, v1"

local function fn(name, code) return ("%s:\n%s\n%s\n"):format(name, code, RETURN) end

local function checks(prefix, name, code, ending)
  local body = (code .. "\n" .. (ending or RETURN)):gsub("[^\n]+", "; " .. prefix .. "-NEXT:    %0")
  return ("; %s-LABEL: %s:\n; %s:       ; %%bb.0:\n%s\n"):format(prefix, name, prefix, body)
end

local function marked(mark, text) return (text:gsub("[^\n]+", mark .. "%0")) end

local function run_line(options, prefixes)
  return ("; RUN: llc -mtriple=amdgcn %s < %%s | FileCheck -check-prefixes=%s %%s\n"):format(options, prefixes)
end

-- Runs in a folder that has the files. The result also has the verdicts, in order and by name.
local function equiv(arguments, files)
  test.needs "z3"
  local folder <close> = process.folder()
  for name, content in pairs(files) do process.write(folder / name, content) end
  local result = process.run(("cd %s && %s equiv -j 1 %s"):format(folder.path, os.getenv "WAVESH", arguments))
  result.verdicts = {}
  for line in result.out:gmatch '{[^\n]*"verdict"[^\n]*' do
    local each = wavesh.json.decode(line)
    result[#result + 1], result.verdicts[each.name] = each, each.verdict
  end
  return result
end

local function two_files(old, new, options)
  return equiv("--json -t gfx900 a.s b.s " .. (options or ""), { ["a.s"] = old, ["b.s"] = new })
end

local function diff(text, options) return equiv("--json --diff d " .. (options or "-t gfx900"), { d = text }) end

-- The verdict on two bodies of a function with this head.
local function under(head, old, new, ending)
  local text = run_line("-mcpu=gfx900", "A") .. run_line("-mcpu=gfx900 -global-isel", "B")
    .. ("define %s {\n%s%s}\n"):format(head, checks("A", "f", old, ending), checks("B", "f", new, ending))
  return equiv("--json t.ll", { ["t.ll"] = text })[1]
end

test("functions pair by name, and one without a namesake is reported", function()
  local result = two_files(fn("f", SLOW) .. fn("g", SLOW) .. fn("gone", SLOW), fn("g", WRONG) .. fn("f", FUSED))
  test.equal(result.verdicts, { f = "proved", g = "refuted", gone = "unknown" })
  test.equal({ result.status, result[1].compared, result[3].reason }, { 1, { "v0" }, "it is only in a.s" })
  test.equal(two_files(fn("f", SLOW), fn("f", FUSED)).status, 0)
  test.equal(two_files(fn("f", SLOW), fn("f", FUSED) .. fn("added", SLOW)).status, 3)
end)

test("without a signature, a note names what may be the rest of a result wider than v0", function()
  local function high_half(constant) return fn("f", "v_xor_b32 v1, " .. constant .. ", v1") end
  local result = two_files(high_half(7), high_half(9))
  test.equal({ result[1].verdict, result[1].compared }, { "proved", { "v0" } })
  test.contains(result[1].notes[1], "differ in v1")
  test.equal(two_files(high_half(7), high_half(9), "--compare v1").status, 1)
  test.equal(two_files(high_half(-1), fn("f", "v_not_b32 v1, v1"))[1].notes, {})
  test.contains(two_files(high_half(7), fn("f", "s_nop 0"))[1].notes[1], "not compared: v1")
  test.contains(two_files("f:\ns_add_i32 s0, s0, 7\n", "f:\ns_add_i32 s0, s0, 9\n")[1].notes[1], "differ in s0")

  local function through_v1(first, second)
    return fn("f", ("v_add_u32 v1, %d, v0\nv_add_u32 v0, %d, v1"):format(first, second))
  end
  test.equal(two_files(through_v1(1, 2), through_v1(2, 1))[1].notes, {})
end)

test("the text says what was compared, and ends with the counts", function()
  local files = { ["a.s"] = fn("f", SLOW) .. fn("g", SLOW), ["b.s"] = fn("f", FUSED) .. fn("g", WRONG) }
  local out = equiv("-t gfx900 a.s b.s", files).out
  test.contains(out, "proved   f (gfx900): compared v0 and stores, as it has no IR signature")
  test.contains(out, "; the new code gives v0")
  test.equal(out:match "[^\n]*\n$", "1 proved, 1 refuted, 0 unknown\n")
end)

test("the target comes from the file", function()
  local heading = '.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"\n'
  local files = { ["a.s"] = heading .. fn("f", SLOW), ["b.s"] = heading .. fn("f", FUSED), ["c.s"] = fn("f", SLOW) }
  test.equal(equiv("--json a.s b.s", files)[1].target, "gfx90a")
  test.contains(equiv("-t gfx900 a.s b.s", files).err, "a.s is for gfx90a, not gfx900")
  test.equal(equiv("c.s c.s", files).status, 2)
end)

test("a symbol or a macro outside a function counts", function()
  local body = fn("f", "v_lshlrev_b32 v0, count, v0")
  test.equal(two_files(".set count, 2\n" .. body, ".set count, 3\n" .. body).verdicts, { f = "refuted" })
  local macro = ".macro fused\n" .. FUSED .. "\n.endm\n"
  test.equal(two_files(fn("f", SLOW), macro .. fn("f", "fused")).verdicts, { f = "proved" })
end)

test("code that is not all there is never proved", function()
  local function verdict(old, new) return two_files(old, new).verdicts.f end
  test.equal(verdict("f: v_mov_b32 v1, 1\n" .. fn("g", FUSED), "f: v_mov_b32 v1, 2\n" .. fn("g", FUSED)), "unknown")
  test.equal(verdict("f: v_mov_b32 v1, 1\ns_setpc_b64 s[4:5]", "f: v_mov_b32 v1, 2\ns_setpc_b64 s[4:5]"), "unknown")
  test.equal(verdict(fn("f", "v_mov_b32 v0, x@abs32@lo"), fn("f", "v_mov_b32 v0, y@abs32@lo")), "unknown")
  test.equal(under("i32 @f(i32 %x)", SLOW, FUSED, "s_nop 0").verdict, "unknown")
  test.contains(under("i32 @f(i32 %x)", SLOW, "v_add_lshl_u32 v0, v0, v{{[0-9]}}, 2").reason, "regular expression")
  local gap = checks("A", "f", SLOW) .. checks("B", "f", FUSED):gsub("B%-NEXT:    s_set", "B: s_set")
  test.contains(equiv("--json -t gfx900 --prefixes A,B t.ll", { ["t.ll"] = gap })[1].reason, "is not -NEXT")
end)

test("a difference from a state that no launch gives is no refutation", function()
  local function verdict(options, signature, old, new, ending)
    local text = run_line(options, "A") .. run_line("-global-isel " .. options, "B") .. "define " .. signature .. " {\n"
      .. checks("A", "f", old, ending) .. checks("B", "f", new, ending) .. "}\n"
    return equiv("--json t.ll", { ["t.ll"] = text }).verdicts.f
  end
  test.equal(verdict("-mcpu=gfx1100", "i32 @f()", "v_mov_b32 v0, exec_hi", "v_mov_b32 v0, 0"), "proved")
  test.equal(verdict("-mcpu=gfx900", "i32 @f()", "v_mov_b32 v0, exec_hi", "v_mov_b32 v0, 0"), "refuted")
  local store = "\nv_mov_b32 v1, s8\nglobal_store_dword v0, v1, s[2:3]"
  for argument, wanted in pairs { ["i32 inreg %x"] = "unknown", ["i32 %x"] = "refuted" } do
    test.equal(verdict("-mcpu=gfx942", ("amdgpu_kernel void @f(%s)"):format(argument), "s_nop 0" .. store,
      "s_load_dword s8, s[4:5], 0" .. store, "s_endpgm"), wanted)
  end
end)

test("padding is no part of a function", function()
  local files = { ["a.s"] = fn("f", "v_mov_b32 v0, 0") .. "s_code_end\n", ["b.s"] = fn("f", "v_xor_b32 v0, v1, v1") }
  test.equal(equiv("-t gfx1100 a.s b.s", files).status, 0)
end)

test("a function must give back EXEC and the stack pointer", function()
  test.equal(two_files(fn("f", SLOW), fn("f", FUSED .. "\ns_mov_b64 exec, -1")).verdicts.f, "refuted")
  test.equal(two_files(fn("f", SLOW), fn("f", FUSED .. "\ns_add_u32 s32, s32, 4")).verdicts.f, "refuted")
end)

test("a kernel is compared by its stores, in its own float mode", function()
  local function kernel(code, denormals)
    return ("k:\n%s\nglobal_store_dword v0, v1, s[0:1]\ns_endpgm\n.rodata\n.amdhsa_kernel k\n"
      .. ".amdhsa_float_denorm_mode_32 %d\n.end_amdhsa_kernel\n"):format(code, denormals)
  end
  local times_one, max = "v_mul_f32 v1, 1.0, v2", "v_max_f32 v1, v2, v2"
  test.equal(two_files(kernel("v_lshlrev_b32 v1, 1, v0", 3), kernel("v_add_u32 v1, v0, v0", 3)).status, 0)
  test.equal(two_files(kernel("v_lshlrev_b32 v1, 2, v0", 3), kernel("v_add_u32 v1, v0, v0", 3)).status, 1)
  test.contains(two_files(kernel(times_one, 0), kernel(max, 3))[1].reason, "different float modes")
end)

test("the IR signature says which bits are returned", function()
  local mask, clobber = "v_and_b32 v0, 0xffff, v0", "v_mov_b32 v1, 0"
  for head, wanted in pairs {
    ["i16 @f(i32 %x)"] = { "proved", "proved" },
    ["zeroext i16 @f(i32 %x)"] = { "refuted", "proved" },
    ["i32 @f(i16 zeroext %x)"] = { "proved", "proved" },
    ["i32 @f(i16 signext %x)"] = { "refuted", "proved" },
    ["i32 @f(i32 inreg %s, i8 zeroext %x)"] = { "proved", "proved" },
    ["i32 @f(i64 %wide, i8 zeroext %x)"] = { "refuted", "proved" },
    ["<2 x i16> @f(i32 %x)"] = { "refuted", "proved" },
    ["<3 x half> @f(i32 %x)"] = { "refuted", "refuted" },
    ["<2 x i8> @f(i32 %x)"] = { "proved", "refuted" },
    ["{ i1, ptr addrspace(3) } @f(i32 %x)"] = { "proved", "refuted" },
    ["inreg i64 @f(i32 %x)"] = { "refuted", "refuted" },
    ["void @f(i32 %x)"] = { "proved", "proved" },
  } do
    test.equal({ under(head, "s_nop 0", mask).verdict, under(head, "s_nop 0", clobber).verdict }, wanted, head)
  end
end)

test("a kernel's work-item ID is small", function()
  local store = "\nglobal_store_dword v0, v1, s[0:1]"
  local function verdict(head)
    return under(head, "v_mov_b32 v1, 0" .. store, "v_lshrrev_b32 v1, 10, v0" .. store, "s_endpgm").verdict
  end
  test.equal({ verdict "amdgpu_kernel void @f()", verdict "amdgpu_cs void @f(i32 %x)" }, { "proved", "refuted" })
end)

test("a shader returns integers in SGPRs, and starts without IEEE mode", function()
  local epilog = "; return to shader part epilog"
  local result = under("amdgpu_ps { i32, float, i16 } @f()", "s_mov_b32 s1, 1", "s_mov_b32 s1, 0x10001", epilog)
  test.equal({ result.verdict, result.compared, result.mode }, { "proved", { "s0", "v0", "s1 & 0xffff" }, "0x1f0" })
  test.equal(under("amdgpu_ps i32 @f()", "s_mov_b32 s0, 1", "s_mov_b32 s0, 2", epilog).verdict, "refuted")
  local flushing = 'float @f() "denormal-fp-math-f32"="preserve-sign,preserve-sign"'
  test.equal(under(flushing, "s_nop 0", "s_nop 1").mode, "0x3c0")
end)

test("RUN lines give each prefix its target", function()
  local text = run_line("-mcpu=gfx900", "GCN,OLD") .. run_line("-mcpu=gfx900 -O3", "GCN,NEW")
    .. run_line("-mcpu=gfx1100", "OTHER") .. "define i32 @f(i32 %x, i32 %y) {\n" .. checks("OLD", "f", SLOW)
    .. checks("NEW", "f", FUSED) .. checks("OTHER", "f", WRONG) .. "}\n"
  local result = equiv("--json --prefixes OLD,NEW t.ll", { ["t.ll"] = text })
  test.equal({ result.verdicts, result[1].target, result[1].checks }, { { f = "proved" }, "gfx900", "OLD vs NEW" })
  test.contains(equiv("--prefixes OLD,OTHER t.ll", { ["t.ll"] = text }).err, "on one target")
  test.contains(equiv("--prefixes OLD,NEX t.ll", { ["t.ll"] = text }).err, "did you mean NEW")
end)

local function change(old, new) return marked("-", old) .. "\n" .. marked("+", new) .. "\n" end
local function next_lines(code) return marked("; GFX9-NEXT:    ", code) end

test("a diff is read with or without its headers", function()
  local function of_test(new)
    return " ; GFX9-LABEL: f:\n" .. change(next_lines(SLOW), next_lines(new)) .. " " .. next_lines(RETURN) .. "\n"
  end
  local header = "diff --git a/t.ll b/t.ll\n--- a/t.ll\n+++ b/t.ll\n@@ -7,4 +7,3 @@ define i32 @f(i32 %x) {\n"
  test.equal({ diff(of_test(FUSED)).status, diff(of_test(WRONG)).status }, { 0, 1 })
  test.equal(diff(header .. of_test(FUSED), "")[1].compared_by, "signature")
  test.equal(diff((header .. of_test(WRONG)):gsub("\n", "\r\n") .. "-- \r\n2.39.2\r\n", "").status, 1)
  local cut_short = header:gsub("i32 @f.*", "i64 @f(i32 %%x, ptr addrsp\n")
  test.equal(diff(cut_short .. of_test(FUSED .. "\nv_mov_b32 v1, 0"), "").status, 1)
  test.equal(diff(" f:\n" .. change(SLOW, WRONG) .. " " .. RETURN).status, 1)
  test.contains(diff(" f:\n " .. FUSED).err, "changes the instructions of no function")
end)

test("of an excerpt, every register counts, and a difference refutes nothing", function()
  local function excerpt(old, new) return diff("@@ -20,3 +20,2 @@ f:\n" .. change(old, new) .. " s_nop 0\n") end
  test.equal(excerpt(SLOW, FUSED).verdicts, { f = "proved" })
  test.equal(excerpt("v_mov_b32 v9, 1", "v_mov_b32 v8, 1").verdicts, { f = "unknown" })
  test.equal(excerpt("s_endpgm\n" .. SLOW, "s_endpgm\n" .. WRONG).verdicts, { f = "unknown" })
  local in_wave32 = change("s_mov_b64 vcc, 0", "s_mov_b32 vcc_lo, 0")
  test.equal(diff("@@ -20 +20 @@ f:\n" .. in_wave32, "-t gfx1100").verdicts, { f = "unknown" })
  local jumped_into = excerpt("v_mov_b32 v0, 1\n.LBB0_1:", ".LBB0_1:\nv_mov_b32 v0, 1")
  test.contains(jumped_into[1].reason, "may branch into")
end)

test("the file that a diff names fills its gaps", function()
  local function version(code) return fn("f", "v_and_b32 v0, 255, v0\n" .. ("s_nop 0\n"):rep(5) .. code) end
  local old, new = "v_bfe_u32 v0, v0, 4, 8", "v_lshrrev_b32 v0, 4, v0"
  local patch = "--- a/f.s\n+++ b/f.s\n@@ -7,3 +7,3 @@ f:\n s_nop 0\n" .. change(old, new) .. " " .. RETURN .. "\n"
  local function status(file) return equiv("-t gfx900 --diff d", { d = patch, ["f.s"] = file }).status end
  test.equal({ status(version(old)), status(version(new)), status(version "s_nop 1") }, { 0, 0, 3 })
end)

test("what both instruction selectors make is proved, and spoiled copies are refuted", function()
  test.needs("llc-22", "z3")
  local folder <close> = process.folder()
  for _, processor in ipairs { "gfx900", "gfx1201" } do
    local right, spoiled = selectors.compare(processor, 6, 1, folder.path, { time_limit = 60 })
    test.equal({ right.proved, spoiled.refuted }, { 6, 6 }, processor)
  end
end)
