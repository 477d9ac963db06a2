-- Scripts, saved work, and what can go wrong with files and pipes.
local process = require "process"
local test = require "test"

local folder <close> = process.folder()
local SCRIPT = "v1 = f32(lane)\nv_add_f32 v0, 1.0, v1 ; a comment\nprint v0[2]\n"

local function run_script(content, name)
  return test.wavesh { process.write(folder / (name or "script.wsh"), content) }
end

local function in_folder(command) return process.run(("cd %s && %s"):format(folder.path, command)) end

local clean = run_script(SCRIPT).out

for name, content in pairs {
  CRLF = SCRIPT:gsub("\n", "\r\n"),
  CR = SCRIPT:gsub("\n", "\r"),
  ["a byte-order mark"] = "\u{feff}" .. SCRIPT,
  tabs = SCRIPT:gsub(" ", "\t"),
  ["blank lines"] = SCRIPT:gsub("\n", "\n \n\n"),
  ["no final newline"] = SCRIPT:sub(1, -2),
  ["pasted prompts"] = SCRIPT:gsub("[^\n]+", "gfx1100> %0"),
  ["an address"] = SCRIPT:gsub("v_add", "000000001a00: v_add"),
} do
  test("a script with " .. name .. " reads as a clean one, from a file or a pipe", function()
    test.contains(clean, "0x40400000")
    test.equal(run_script(content), { out = clean, err = "", status = 0 })
    test.equal(test.wavesh({}, content), { out = clean, err = "", status = 0 })
  end)
end

test("a script's error has its file and line, and the rest still runs", function()
  local run = run_script "v0 = 1\nv_add_f33 v0\n= 'after'"
  test.contains(run.err, "script.wsh:2:")
  test.contains(run.out, "after")
  test.equal(run.status, 1)
end)

test("what is no script is refused with the cause", function()
  test.contains(run_script "\xff\xfev\0000\0".err, "UTF-16")
  test.contains(run_script "\127ELF\0\0".err, "not a text file")
  test.contains(run_script(("x"):rep(70000)).err, "limit")
  test.contains(run_script("source " .. folder / "script.wsh").err, "nested")
  test.contains(run_script "# wavesh script, version 2\n".err, "newer wavesh")
  test.contains(test.wavesh { folder / "absent.wsh" }.err, "cannot read")
end)

test("save replays the work, less what failed or was undone", function()
  local work = "v1 = lane\nv9 = 9\nundo\nv_bad v0\nv_lshlrev_b32 v0, 1, v1\nmode round32=up\nsave "
    .. folder / "work.wsh"
  test.wavesh({ "-t", "gfx1030", "--wave", "64" }, work)
  local checks = "expect v0 = 2 * lane\nexpect v9 = 0\nexpect wave.lanes == 64\nexpect wave:mode().round32 == 'up'"
  local run = test.wavesh({}, "source " .. folder / "work.wsh" .. "\n" .. checks)
  test.equal(run.status, 0, run.err)
end)

test("a script saved as version 1 still runs", function()
  local saved = "# wavesh script, version 1\ntarget gfx906 wave64\nv1 = f16x2(1, 2)\n"
    .. "program\nv_pk_add_f16 v0, v1, v1\nend\n"
  test.contains(run_script(saved).out, "f16x2(2.0, 4.0)")
end)

test("save neither replaces a stranger's file nor leaves half of one", function()
  process.write(folder / "notes.wsh", "mine")
  test.contains(in_folder '"$WAVESH" -c "save notes.wsh"'.err, "--force")
  -- Standard error is a file too, so it goes through a pipe, which has no limit.
  test.contains(in_folder '(ulimit -f 0; "$WAVESH" -c "save --force notes.wsh" 2>&1)'.out, "cannot write")
  test.equal(process.read(folder / "notes.wsh"), "mine")
  test.equal(in_folder "ls -A | grep notes".out, "notes.wsh\n")
end)

test("save replaces its own script, but not once that has been edited", function()
  local path = folder / "edited.wsh"
  local function save(value) return test.wavesh { "-c", "v1 = " .. value, "-c", "save " .. path } end
  save(1)
  test.equal(save(2).status, 0)
  local saved = process.read(path)
  local released = "# wavesh script, version 1\nv1 = 2\n"
  local edits = { saved .. "; a note\n", saved:gsub("= 2", "= 3"), saved:gsub("\n", " mine\n", 1), released }
  for _, edited in ipairs(edits) do
    process.write(path, edited)
    test.contains(save(4).err, "edited since it was saved")
    test.equal(process.read(path), edited)
  end
end)

test("matrix in place of fill replaces no file", function()
  local path = process.write(folder / "b.csv", "1,2,3\n")
  local lines = "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], 0\nmatrix B " .. path
  test.contains(test.wavesh({}, lines).err, "fill B")
  test.equal(process.read(path), "1,2,3\n")
  test.equal(test.wavesh({}, lines .. " --force").status, 0)
end)

test("a full disk is an error, and a closed pipe a quiet exit", function()
  local full = in_folder '"$WAVESH" -c "v0 = 1" >/dev/full'
  test.equal(full.status, 1)
  test.contains(full.err, "cannot write")
  local closed = in_folder [["$WAVESH" -c "sweep --of 'v_not_b32 v0, v1' v1=all" | head -n 1]]
  test.equal(closed.err, "")
end)

test("nothing is run from the current folder unasked", function()
  process.write(folder / "helper.lua", 'io.open("ran", "w"):close()')
  local run = in_folder [[env -u LUA_PATH "$WAVESH" -c "expect --fails lua require 'helper'" && test ! -e ran]]
  test.equal(run.status, 0)
end)

test("no Lua library is needed at run time", function()
  local run = in_folder 'LUA_PATH_5_4=/none/? LUA_CPATH_5_4=/none/? "$WAVESH" --json -c "v0 = 1"'
  test.contains(run.out, '"registers"')
end)

test("a Lua script gets its arguments, and its error a line", function()
  local path = process.write(folder / "script.lua", 'print(arg[1], ...)\nrequire "wavesh".target "gfx1"')
  local run = test.wavesh { path, "-x", "y" }
  test.equal({ run.out, run.status }, { "-x\t-x\ty\n", 1 })
  test.contains(run.err, "script.lua:2")
end)

test("a script can add a command and a view", function()
  local path = process.write(folder / "mine.lua", [[
    command { name = "twice", summary = "Double", args = { { name = "number", type = "integer" } },
      run = function(_, args) return { twice = 2 * args.number } end, show = function(result) print(result.twice) end }
    require "wavesh".registers.views.octal = function(bits) return ("%o"):format(bits) end]])
  local out = test.wavesh({}, "source " .. path .. "\ntwice 21\ntwice 4 --json\ns0 = 64\nprint s0 octal").out
  test.contains(out, '42\n{"twice":8}\n')
  test.contains(out, "0x00000040  100")
end)

test("an error in a script's program has the script's line", function()
  local scratch <close> = process.folder()
  local script = process.write(scratch / "loop.wsh", "s0 = 1\n\nloop:\ns_nop 0\ns_branch nowhere\n")
  test.contains(test.wavesh({ script }).err, "loop.wsh:5:10: error: 'nowhere'")
end)

test("a mistyped subcommand is a usage error", function()
  local result = test.wavesh { "lern" }
  test.equal(result.status, 2)
  test.contains(result.err, "did you mean learn?")
end)

test("save replays a program that faulted half way", function()
  test.wavesh({}, "program\ns_mov_b32 s4, 7\ns_load_b32 s5, s[0:1], 0\nend\nsave " .. folder / "work.wsh")
  test.contains(test.wavesh({}, "source " .. folder / "work.wsh" .. "\n= 'it is ' .. s4").out, "it is 7")
end)

test("save keeps a Lua variable's line that undo passed over", function()
  test.wavesh({}, "v9 = 1\nlua n = 2\nundo\nv6 = n\nsave " .. folder / "work.wsh")
  test.equal(test.wavesh({}, "source " .. folder / "work.wsh" .. "\nexpect v6 = 2\nexpect v9 = 0").status, 0)
end)
