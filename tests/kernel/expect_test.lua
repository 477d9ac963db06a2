-- wavesh run --expect, and the comparison of arrays that it rests on.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local from, INF, NAN = wavesh.array.from_values, math.huge, wavesh.value.constants.nan

test("an element agrees within any of the tolerances", function()
  for index, case in ipairs {
    { true, "f32", 1, "f32", 1 }, { true, "f32", -0.0, "f64", 0 }, { true, "f16", NAN, "f32", -NAN },
    { true, "f16", 0.1, "f64", 0.1 }, { true, "f16", INF, "f32", 1e6 }, { true, "bf16", -INF, "f32", -INF },
    { false, "f32", NAN, "f32", 1, { absolute = INF } }, { false, "f32", 1, "f32", INF, { relative = 1 } },
    { false, "f32", INF, "f32", -INF }, { false, "fp4", 6, "f32", 100 }, { false, "u8", 1, "f32", NAN },
    { false, "f16", 1 + 2 / 1024, "f16", 1, { ulps = 1 } }, { true, "f16", 1 + 2 / 1024, "f16", 1, { ulps = 2 } },
    { true, "f16", -2 ^ -24, "f16", 2 ^ -24, { ulps = 2 } }, { false, "f16", -2 ^ -24, "f16", 2 ^ -24, { ulps = 1 } },
    { true, "f32", 103, "f32", 100, { absolute = 1, relative = 0.02 } },
    { false, "f32", 103.5, "f32", 100, { absolute = 1, relative = 0.02 } },
    { false, "i64", math.maxinteger, "i64", math.maxinteger - 1 }, { false, "i8", -1, "u8", 255 },
    { true, "i4", -3, "f32", -3 }, { true, "i32", 7, "i32", 9, { absolute = 2 } },
  } do
    local agrees, name, found, expected_name, expected, tolerance = table.unpack(case)
    local wrong = from(name, { found }):compare(from(expected_name, { expected }), tolerance)
    test.equal(not wrong, agrees, "case " .. index)
  end
  test.equal(from("fp6", { 1, 2, 3, 4, 6 }):compare(from("i32", { 1, 3, 3, 9, 6 })),
    { count = 2, first = 1, worst = 3, distance = 5.0 })
end)

-- Each of its work-items stores 4 * (its number + its opposite's).
local function run(...)
  return test.wavesh { "run", test.source .. "/examples/neighbours.s", "-s", "64", "--no-checks", ... }
end

local function right(index) return 4 * (index + (index ~ 32)) end

test("each format of file is compared, and a wrong element leads to its store", function()
  local folder <close> = process.folder()
  local values = {}
  for index = 0, 63 do values[index + 1] = right(index) end
  for _, name in ipairs { "a.npy", "a.csv", "a.bin" } do
    values[38] = right(37)
    wavesh.array.write(folder / name, from("u32", values, { 8, 8 }))
    local agreed = run("out=u32[8,8]", "--expect", "out=" .. folder / name)
    test.equal(agreed.status, 0, agreed.err)
    test.contains(agreed.out, "out agrees")
    values[38] = right(37) + 2
    wavesh.array.write(folder / name, from("u32", values, { 8, 8 }))
    local result = run("out=u32[8,8]", "-e", "1=" .. folder / name)
    test.equal(result.status, 1)
    test.contains(result.out, "out[4][5] is 168, not 170")
    test.equal(run("out=u32[8,8]", "-e", "out=" .. folder / name, "--atol", "2").status, 0)
    local command = result.out:match "\n  wavesh (.*)\n":gsub(" %-i ", " ")
    local stop = process.output(os.getenv "WAVESH" .. " " .. command)
    test.contains(stop, "neighbours.s:20, wave 1 of group 0")
  end
end)

test("an element that nothing wrote is said to be so, also as JSON", function()
  local expected = "out=u32[65]:4*(i+(i~32))"
  test.contains(run("out=u32[65]", "-e", expected).out, "out[64] is 0, not 640\nNo instruction wrote it")
  local comparison = wavesh.json.decode(run("out=u32[65]", "-e", expected, "--json").out).comparisons[1]
  test.equal({ comparison.wrong, comparison.first.index, comparison.trail.origin }, { 1, 64, "given" })
end)

test("the search for the cause starts from the first inputs, in a snippet too", function()
  local words = { "run", "-t", "gfx900", "-", "x=u32[1]:5", "s[0:1]=x", "v0=0", "v1=2", "-e", "x=u32:{8}" }
  local result = test.wavesh(words, [[
    global_load_dword v2, v0, s[0:1]
    s_waitcnt 0
    v_add_u32 v1, v1, v2
    global_store_dword v0, v1, s[0:1]
  ]])
  test.contains(result.out, "x[0] is 7, not 8")
  test.contains(result.out, "The instruction at time 2 made it")
end)

test("what cannot be compared is refused before the run", function()
  test.contains(run("out=u32[64]", "-e", "out=u32[63]").err, "holds 63 elements, but out has 64")
  test.contains(run("out=u32[4,16]", "-e", "out=u32[16,4]").err, "holds 16 x 4 elements, but out has 4 x 16")
  local folder <close> = process.folder()
  wavesh.array.write(folder / "bits.npy", from("u16", { 0x3f80 }))
  test.contains(run("out=bf16[1]", "-e", "out=" .. folder / "bits.npy").err, "or the bits of bf16")
  test.contains(run("out=u32[64]", "--rtol", "1e-3").err, "--rtol needs --expect")
  test.contains(run("out=u32[64]", "-e", "out=u32[64]", "--atol=-1").err, "from 0 up")
end)

test("floats that differ without a tolerance get a hint", function()
  local function notes(...)
    return test.wavesh({ "run", "-t", "gfx900", "-", "x=f32[1]:1", "-e", "x=f32:{1.5}", ... }, "s_nop 0").err
  end
  test.contains(notes(), "the comparison was exact")
  test.equal(notes "--ulps=1", "")
end)
