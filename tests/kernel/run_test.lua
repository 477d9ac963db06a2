-- wavesh run, and buffers at the prompt.
local json = require "dkjson"
local kernels = require "kernels"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local REDUCTION, TRANSPOSE = test.source .. "/examples/reduction.s", test.source .. "/examples/transpose.s"

local function succeeds(arguments, input)
  local result = test.wavesh(arguments, input)
  test.equal(result.status, 0, result.err)
  return result.out
end

local function fails(status, part, arguments)
  local result = test.wavesh(arguments)
  test.contains(result.err, part)
  test.equal(result.status, status)
end

test("arguments by position or by name, and buffers from expressions", function()
  for _, arguments in ipairs {
    { "reduce", "i32[1000]:i", "i32[1]", "1000" },
    { "count=u32(1000)", "total=[1]", "values=[1000]:i" },
    { "i32[10,100]:row*100+col", "count=10*100", "i32:{0}" },
  } do
    local result = json.decode(succeeds { "run", "--json", "-g", "4", REDUCTION, table.unpack(arguments) })
    test.equal({ #result.buffers, result.buffers[1].name, result.buffers[1].values }, { 1, "total", { 499500 } })
  end
end)

test("buffers from and to .npy, CSV and raw files", function()
  local folder <close> = process.folder()
  local values, transposed = {}, {}
  for index = 0, 16 * 32 - 1 do
    values[index + 1], transposed[index % 32 * 16 + index // 32 + 1] = index / 2, index / 2
  end
  for _, ending in ipairs { "npy", "csv", "bin" } do
    local from, to = folder / ("from." .. ending), folder / ("to." .. ending)
    wavesh.array.write(from, wavesh.array.from_values("f32", values, { 16, 32 }))
    succeeds { "run", TRANSPOSE, "f32:" .. from, "to=f32[32,16]", "16", "32", "-g", "2", "-s", "16,16",
      "-o", "to=" .. to }
    test.equal(wavesh.array.read(to, { type = "f32" }):values(), transposed)
  end
end)

test("a snippet runs as one wave, with registers and buffers", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "snippet.s",
    "v_lshlrev_b32 v1, 2, v0\nv_mov_b32 v2, 42\nglobal_store_dword v1, v0, s[0:1]")
  local out = succeeds { "run", "-t", "gfx942", path, "x=u32[64]", "v0=63-lane", "s[0:1]=x" }
  test.contains(out, "v2 = 0x0000002a")
  test.contains(out, "48: 48 49 50 51")
  fails(1, "lane 0 stores 4 bytes at 0x0", { "run", "-t", "gfx942", path })
  fails(1, "target", { "run", path })
end)

test("structures, words and signs among the arguments", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "k.o", kernels.compile("gfx1100", [[
    typedef struct { char a; double b; short c; } triple;
    kernel void k(global double *out, triple t, global int *none, int n) { *out = t.a + t.b + t.c + !none + n; }
  ]]))
  test.contains(succeeds { "run", path, "[1]", "{i8(-1), f64(0.5), i16(20)}", "null", "true" }, "21.5")
  local ONE = "{i8(0),f64(1),i16(0)}"
  test.contains(test.wavesh { "run", path, "[1]", ONE, "null", "3000000000" }.err, "is -1294967296")
  test.contains(succeeds { "run", path, "[1]:2", ONE, "null", "0" }, "No buffer changed")
  fails(1, "needs a type", { "run", path, "[1]", "{1,2,3}", "null", "0" })
  fails(1, "built for wave32, not wave64", { "run", "--wave", "64", path })
end)

test("the checks are on unless turned off", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "hasty.s", (process.read(REDUCTION):gsub("s_waitcnt vmcnt%(0%)", "")))
  fails(1, "vmcnt(0)", { "run", path, "[8]:i", "[1]", "8" })
  test.contains(succeeds { "run", "--no-checks", path, "[8]:i", "[1]", "8" }, "28")
end)

test("mistakes are explained", function()
  fails(1, "it is reduce(int* values, int* total, uint count)", { "run", REDUCTION, "[8]" })
  fails(1, "that is offset 32 of values, which has 32 bytes", { "run", REDUCTION, "[8]", "[1]", "9" })
  fails(1, "the kernels are reduce", { "run", REDUCTION, "add" })
  fails(1, "'j' is not defined", { "run", REDUCTION, "[8]:j", "[1]", "8" })
  fails(1, "put it first, as in f32[8]", { "run", TRANSPOSE, "[8]" })
  fails(1, "at most 4 GiB", { "run", REDUCTION, "[99999999999]", "[1]", "8" })
  fails(2, "no argument is a buffer named 'sum'", { "run", REDUCTION, "[8]", "[1]", "8", "-o", "sum=x.npy" })
  fails(2, "not one to three sizes", { "run", REDUCTION, "-g", "0" })
end)

local SET_UP = "buffer x = u32[32]: 10 * i\ns[0:1] = x\nv0 = 4 * lane\n"

test("instructions at the prompt use buffers, and undo takes a store back", function()
  local out = succeeds({ "-t", "gfx1100" }, SET_UP .. [[
    s[4:7] = descriptor(x)
    buffer_load_b32 v1, v0, s[4:7], 0 offen offset:4
    s_waitcnt 0
    expect v1[2] = 30
    expect v1[31] = 0
    global_store_b32 v0, v0, s[0:1]
    expect wave:read(x + 4, 1) == "\4"
    undo
    expect wave:read(x + 4, 1) == "\10"
    reset
    expect x == nil
  ]])
  test.contains(out, "x = u32[32], changed in 1-31")
end)

test("a buffer is changed where it is, and undo takes that back", function()
  succeeds({ "-t", "gfx1100" }, SET_UP .. [[
    buffer x[2] = 7
    expect wave:read(wave:get "s[0:1]" + 7, 2) == "\0\7"
    buffer x = u8[128]: 3
    expect wave:read(wave:get "s[0:1]" + 7, 2) == "\3\3"
    undo
    expect wave:read(x + 7, 2) == "\0\7"
  ]])
  fails(1, "x has only 4 elements", { "-c", "buffer x = f32[4]", "-c", "buffer x[4] = 1" })
end)

test("explain shows the address, and an atomic's operands as they were", function()
  local out = succeeds({ "-t", "gfx1100" },
    SET_UP .. "v1 = 5\nv0 = 0\nglobal_atomic_add_u32 v2, v0, v1, s[0:1] offset:8 glc\nexplain")
  test.contains(out, "offset 8 of x")
  test.contains(out, "= 25")
end)

test("a buffer cannot take a name that means something else", function()
  fails(1, "it is a register", { "-c", "buffer v1 = f32[4]" })
  fails(1, "it is in use", { "-c", "buffer print = f32[4]" })
  fails(1, "there is no buffer named 'y'", { "-c", "buffer y" })
end)
