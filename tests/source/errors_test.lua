-- What a faulty source is told, and where. `|` separates lines.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local isa = wavesh.target "gfx900"

local function findings_of(source, options)
  options = options or { target = isa }
  return select(2, wavesh.assemble(source:gsub(" | ", "\n"), options))
end

local KERNEL = "k: | .amdhsa_kernel k | .amdhsa_next_free_vgpr 1 | .amdhsa_next_free_sgpr 1 | "

for _, case in ipairs {
  { "s_nop 0 | .lung 1", "2:1", "unknown directive '.lung'" },
  { ".byte 256", "1:7", "256 does not fit in 8 bits" },
  { ".byte big | big = 300", "1:7", "300 does not fit in 8 bits" },
  { ".long 1.5", "1:7", "expected an integer" },
  { ".long 09", "1:7", "'09' is not a number" },
  { ".quad 18446744073709551616", "1:7", "does not fit in 64 bits" },
  { ".byte 1 + 4 / (2 - 2)", "1:11", "division by zero" },
  { ".byte (1", "1:9", "expected ')'" },
  { '.ascii "open', "1:8", "no closing quote" },
  { "s_nop 0 | s_nop 0 /* open | s_nop 0", "2:9", "no */" },
  { "/* two | lines */ .byte 256", "2:16", "does not fit" },
  { ".byte \u{2212}1", "1:7", "the byte 0xe2" },
  { ".balign 3", "1:9", "power of 2" },
  { ".long 0 | .org 2", "2:6", "no less than the current 4" },
  { "a: | a:", "2:1", "'a' is already defined" },
  { "a = b | b = a | .byte a", "2:5", "defined in terms of itself" },
  { "s_branch nowhere", "1:10", "'nowhere' is not defined" },
  { "s_branch 1b | 1:", "1:10", "'1b' is not defined" },
  { "s_branch far | .space 131072 | far:", "1:10", "a branch reaches from -32768 to 32767 words" },
  { "v_mov_b32 v[1 + n], 0 | n = 1", "1:17", "'n' is not defined above this line" },
  { "v_max_u32 v0, v1, vv2", "1:19", "'vv2' is not defined" },
  { "r = 1 | r = UNDEF | s_mov_b32 s[r], 0", "3:13", "'r' has no value here: it depends on 'UNDEF'" },
  { "r = UNDEF | s_mov_b32 s0, r | r = 1", "2:15", "'r' has no value here" },
  { "r = UNDEF | q = r + 1 | .quad q", "3:7", "'q' has no value here: it depends on 'UNDEF'" },
  { "r = UNDEF | .if r | .endif", "2:5", "'r' has no value here" },
  { ".fill n | n = 1", "1:7", "'n' has no value yet" },
  { "s_mov_b32 s0, f@rel16", "1:16", "unknown relocation '@rel16'" },
  { "s_nop 0 | .if 1", "2:1", "no .endif" },
  { ".endif", "1:1", "no .if is open" },
  { ".if 1 | .else | .else | .endif", "3:1", "the .if of line 1 already has its .else" },
  { ".rept 2 | s_nop 0", "1:1", "no .endr" },
  { ".rept 1000 | .byte 256 | .endr", "2:7", "does not fit" },
  { ".macro m a:req | .endm | m", "3:2", "needs a value for 'a'" },
  { ".macro m a, a | .endm", "1:13", "already has a parameter 'a'" },
  { ".exitm", "1:1", "outside any macro or repetition" },
  { ".macro m a | .endm | m 1, 2", "3:6", "too many arguments" },
  { '.include "missing.inc"', "1:10", "cannot find the file 'missing.inc'" },
  { '.error "too many registers"', "1:1", "too many registers" },
  { '.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"', "1:16", "this source is for gfx1100, but the target is gfx900" },
  { KERNEL .. ".amdhsa_ieee_mode 2 | .end_amdhsa_kernel", "5:1", "must be from 0 to 1" },
  { KERNEL .. ".amdhsa_tg_split 0 | .end_amdhsa_kernel", "5:1", "gfx900 has no .amdhsa_tg_split" },
  { KERNEL .. ".amdhsa_next_free_vgpr 2 | .end_amdhsa_kernel", "5:1", "already made on line 3" },
  { "k: | .amdhsa_kernel k | .end_amdhsa_kernel", "2:1", "needs .amdhsa_next_free_vgpr" },

  -- Limits.
  { ".macro m | m | .endm | m", "2:1", "at most 100 deep" },
  { ".rept 1000000000 | s_nop 0 | .endr", "1:1", "at most 8388608 lines" },
  { ".rept 10000 | .rept 10000 | .error | .endr | .endr", "2:1", "at most 8388608 lines" },
  { ".rept 1000000 | .irpc c, 123456789 | .error | .endr | .endr", "2:1", "at most 8388608 lines" },
  { ".macro m | .error | .error | .endm | .rept 5000000 | m | .endr", "6:1", "at most 8388608 lines" },
  { ".macro m n | .if \\n | m \\n/2 | m \\n/2 | .endif | .endm | m 1<<17", "4:1", "at most 131072 others" },
  { ".macro m a | m \\a\\a | .endm | m x", "2:1", "at most 64 KiB" },
  { ".rept 1000 | .space 1000000 | .error | .endr", "2:1", "at most 256 MiB" },
  { ".fill 1 << 60, 8, 1", "1:1", "at most 256 MiB" },
  { ".byte " .. ("("):rep(1000), "1:71", "at most 64 deep" },
} do
  test(case[1]:sub(1, 100), function()
    local findings = findings_of(case[1])
    test.equal(#findings, 1, "findings")
    test.contains(findings[1].message, case[3])
    test.equal(findings[1].line .. ":" .. findings[1].column, case[2])
    test.equal(findings[1].is_error, true)
  end)
end

test("every error of a file is reported", function()
  local _, why = pcall(isa.assemble, isa, "bad\ns_nop 0\n.byte 256\ns_branch lost\nv_mov_b32 v0", { file = "many.s" })
  local lines = {}
  for index, finding in ipairs(why.findings) do lines[index] = finding.line end
  table.sort(lines)
  test.equal(lines, { 1, 3, 4, 5 })
  test.contains(why, "many.s:1:1: ")
end)

test("an error in a macro gives its line, its arguments and the call", function()
  local finding = findings_of(".macro m x | s_nop 0 | .byte \\x | .endm | m 1 | m 999")[1]
  test.equal({ finding.line, finding.text, finding.call_line }, { 3, ".byte 999", 6 })
end)

test("a macro that multiplies its errors is stopped", function()
  local findings = findings_of ".macro m n | .error | .if \\n | m \\n-1 | m \\n-1 | .endif | .endm | m 12"
  test.equal(#findings, 101)
  test.contains(findings[101].message, "after 100 errors")
end)

test("the rounds around an .if do not count against what is under it", function()
  test.equal(#isa:assemble ".rept 10000\n.if \\+ == 0\n.rept 10000\n.byte 1\n.endr\n.endif\n.endr", 10000)
end)

test("an error in an included file names that file", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "part.inc", "\n.byte 256\n")
  local finding = findings_of(('.include "%s"'):format(path))[1]
  test.equal({ finding.file, finding.line }, { path, 2 })
end)

test("a file that includes itself meets the limit", function()
  local folder <close> = process.folder()
  local source = '.include "self.s"\n.include "self.s"\n'
  test.fails("at most 100 deep", isa.assemble, isa, source, { file = process.write(folder / "self.s", source) })
end)

test("a symbol of another file is a warning, once", function()
  local _, warnings = isa:assemble "s_add_u32 s0, s0, far@rel32@lo\ns_addc_u32 s1, s1, far@rel32@hi"
  test.equal(#warnings, 1)
  test.contains(warnings[1].message, "'far' is not defined in this file")
end)

for source, words in pairs {
  ["s_mov_b64 s[0:1], n | n = -1"] = "this operand gets 0x00000000ffffffff",
  [".amd_kernel_code_t | user_sgpr_count = 99 | .end_amd_kernel_code_t"] = "only the low bits of 99",
} do
  test("a warning for " .. source, function()
    local findings = findings_of(source)
    test.equal({ #findings, findings[1].is_error }, { 1, false })
    test.contains(findings[1].message, words)
  end)
end

test("files can be forbidden", function()
  test.fails("may not read files", isa.assemble, isa, '.include "any.s"', { forbid_files = true })
end)

test("permissive assembly warns where strict assembly fails", function()
  local line = "global_load_dword v0, v[2:3], s[4:5]"
  test.fails("is 1 register beside a scalar base", isa.assemble, isa, line)
  local code, warnings = isa:assemble(line, { permissive = true })
  test.equal({ code, #warnings }, { isa:assemble "global_load_dword v0, v2, s[4:5]", 1 })
end)

test("UTF-16 is named", function() test.fails("UTF-16", isa.assemble, isa, "\xff\xfes\0_\0") end)
test("a source needs a target", function() test.contains(findings_of("s_nop 0", {})[1].message, "no target") end)
