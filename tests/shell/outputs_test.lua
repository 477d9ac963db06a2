-- No output costs the user a file, and no data is run as a script.
local process = require "process"
local test = require "test"

local STORE = "v_mov_b32 v1, 5\nglobal_store_b32 v0, v1, s[0:1]\ns_endpgm\n"
local RUN = '"$WAVESH" run -t gfx1100 --no-checks k.s "s[0:1]=0" x=u32:x.csv "s[0:1]=x" '

local FILES = {
  ["k.s"] = STORE,
  ["outer.s"] = '.include "k.s"\n.incbin "data.bin"\n',
  ["data.bin"] = "\0\0\0\0",
  ["x.csv"] = "1\n",
  ["self.wsh"] = "diagram --format text -o self.wsh s_nop 0\n",
}

local function in_folder(command)
  local folder <close> = process.folder()
  for name, content in pairs(FILES) do process.write(folder / name, content) end
  local run = process.run(("cd %s && ln -s k.s soft.s && ln x.csv hard.csv && %s"):format(folder.path, command))
  for name, content in pairs(FILES) do test.equal(process.read(folder / name), content, name) end
  test.equal(process.run(("ls %s | grep part"):format(folder.path)).out, "")
  return run
end

for _, command in ipairs {
  '"$WAVESH" asm -t gfx1100 k.s -o ./k.s',
  '"$WAVESH" asm -t gfx1100 k.s -o soft.s',
  '"$WAVESH" asm -t gfx1100 -o k.s < k.s',
  '"$WAVESH" asm -t gfx1100 outer.s -o k.s',
  '"$WAVESH" run -t gfx1100 outer.s "x=u32[1]" -o x=data.bin',
  RUN .. "-o x=x.csv",
  RUN .. "-o x=hard.csv",
  '"$WAVESH" self.wsh',
  '"$WAVESH" < self.wsh',
} do
  test("an input is not replaced: " .. command, function()
    local run = in_folder(command)
    test.contains(run.err, "which is being read")
    test.equal(run.status, 1)
  end)
end

for command, cause in pairs {
  [RUN .. "-o x=a.npy -o x=./a.npy"] = "the same file",
  [RUN .. "-o x=a.npy -o x=absent/b.npy"] = "cannot write absent/b.npy",
  [RUN .. "-o x=a.npy -o x=b.npz"] = "does not tell the format",
  ['"$WAVESH" asm -t gfx1100 k.s -o a.npy -o b.bin'] = "given twice",
  ['"$WAVESH" -c "buffer x = u32[1] --save a.npy"'] = "a line of its own",
} do
  test("refused before anything runs: " .. cause, function()
    local run = in_folder(command .. "; ls a.npy")
    test.contains(run.err, cause)
    test.equal(run.out, "")
  end)
end

test("every output is written, even when another fails", function()
  test.contains(in_folder(RUN .. "-o x=a.csv -o x=b.txt && cat a.csv b.txt").out, "5\n5\n")
  local run = in_folder(RUN .. "-o x=/dev/full -o x=b.txt || cat b.txt")
  test.contains(run.err, "cannot write /dev/full")
  test.contains(run.out, "\n5\n")
end)

test("a later command may replace what an earlier one read", function()
  local lines = "-c 'buffer x = u32:y.csv' -c 'buffer x[0] = 2' -c 'buffer x --save y.csv'"
  test.equal(in_folder(('cp x.csv y.csv && "$WAVESH" %s >/dev/null && cat y.csv'):format(lines)).out, "2\n")
end)

for _, signal in ipairs { "INT", "TERM", "HUP", "PIPE", "USR1" } do
  test("SIG" .. signal .. " leaves the old file, and no part of the new", function()
    local send = ("io.popen('kill -%s ' .. os.getenv 'SELF'):close()"):format(signal)
    local lua = ("require('wavesh').file.write('x.csv', function() %s end)"):format(send)
    local command = ("SELF=$$ exec env --default-signal \"$WAVESH\" -c %s"):format(process.quote("lua " .. lua))
    local run = in_folder(("sh -c %s; echo $?"):format(process.quote(command)))
    test.equal(tonumber(run.out) > 128, signal ~= "INT", run.err)
  end)
end

test("only a file that says it is a script runs as one", function()
  local function runs(name, first_line)
    local script = ("printf '%%s\\n' '%s' '= 6 * 7' > %s"):format(first_line, name)
    return in_folder(('%s; "$WAVESH" ./%s'):format(script, name)).out:find "42" ~= nil
  end
  test.equal({ runs("a.WSH", ""), runs("a", "#!/usr/bin/env wavesh"), runs("a.txt", "# wavesh script, version 1") },
    { true, true, true })
  assert(not (runs("a.isa", "") or runs("a.log", "") or runs("a", "") or runs("a.txt", "#!")))
end)

test("the shell says what a table's reader skipped", function()
  test.contains(in_folder [[printf 'w\n1.5\n' > w.csv; "$WAVESH" -c 'buffer w = f32:w.csv']].err,
    "note: w.csv: skipped line 1 ('w')")
end)
