-- Very large and damaged files for wavesh equiv. Both sides have the same code, so no solver is needed.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local folder <close> = process.folder()
local OPTIONS = { target = wavesh.target "gfx900", jobs = 1 }
local RETURN = "s_setpc_b64 s[30:31]"

local function diff(text) return wavesh.equiv.diff(process.write(folder / "d", text), OPTIONS) end

local function both_sides(text)
  local path = process.write(folder / "file", text)
  return wavesh.equiv.files(path, path, OPTIONS).functions[1]
end

local function defined(head)
  return ("define %s {\n; GFX9-LABEL: f:\n; GFX9: ; %%bb.0:\n; GFX9-NEXT: %s\n}\n"):format(head, RETURN)
end

test("past a limit, a test is refused", function()
  local run = "; RUN: llc -mcpu=gfx900 | FileCheck -check-prefix=GFX9\n"
  test.equal(both_sides(run:rep(256) .. defined "void @f()").verdict, "proved")
  test.fails("at most 256 RUN lines", both_sides, run:rep(257) .. defined "void @f()")
  test.fails("at most 4096 bytes", both_sides, ("; RUN: llc \\\n"):rep(2000) .. defined "void @f()")
  test.fails("limit of 16 KiB", both_sides, defined("void @f()" .. (" nounwind"):rep(2000)))
end)

test("code that directives make is limited too", function()
  test.contains(both_sides("f:\ns_nop 0\n.zero 0x400000\n").reason, "limit of 4 MiB")
  test.fails("limit of 4 MiB", both_sides, ".set size, 0x400000\nf:\ns_nop 0\n.zero size\n")
end)

test("a number that no integer holds is no line number", function()
  local huge = ("9"):rep(30)
  test.fails("not the header of a hunk", diff, ("@@ -%s +1 @@ f:\n-s_nop 0\n+s_nop 1\n"):format(huge))
  test.equal(both_sides(("f:\n#line %s\n%s\n"):format(huge, RETURN)).name, "f")
end)

test("types may name one another many times over, or themselves", function()
  local types = { "%t0 = type {}", "%own = type { %own, %own }" }
  for level = 1, 7 do
    types[#types + 1] = ("%%t%d = type { %s{} }"):format(level, ("%%t%d, "):format(level - 1):rep(50))
  end
  test.equal(both_sides(table.concat(types, "\n") .. "\n" .. defined "%t7 @f(%own %x)").verdict, "proved")
end)

test("a result of millions of registers is not listed", function()
  local text = defined "[999 x <9999 x i9984>] @f()"
  local old, new = process.write(folder / "old", text), folder / "new"
  process.write(new, (text:gsub("; GFX9%-NEXT", "; GFX9-NEXT: s_nop 0\n%0")))
  test.contains(wavesh.equiv.files(old, new, OPTIONS).functions[1].reason, "not known which registers")
end)

test("very long lines are read", function()
  local name = ("x"):rep(200000)
  test.equal(both_sides(("f:\ns_branch .L%s\n.L%s:\n%s\n"):format(name, name, RETURN)).verdict, "proved")
  local head = ("%s void @f(i32%s %%x, i8%s zeroext)"):format(("hidden "):rep(50000), name, (" "):rep(200000))
  test.equal(both_sides(defined(head)).verdict, "proved")
end)

test("a diff may have thousands of hunks", function()
  local hunks = {}
  for index = 1, 3000 do hunks[index] = ("@@ -%d +%d @@ f:\n-s_nop 0\n+s_nop 0x0\n"):format(9 * index, 9 * index) end
  test.equal(diff(table.concat(hunks)).proved, 1)
end)
