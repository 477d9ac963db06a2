-- A teacher's own lessons: writing them, handing them out, and grading a class.
local learn = require "learn"
local process = require "process"
local test = require "test"

local function put(folder, path, content)
  process.output { "mkdir", "-p", (folder / path):match "^(.*)/" }
  return process.write(folder / path, content)
end

local function lesson_of(exercise, title)
  return ('return { title = "%s", target = "gfx1100", text = "", exercises = { { task = "", %s } } }')
    :format(title or "", exercise)
end

-- What each answer is told.
local function verdicts(exercise, answers, path)
  local folder <close> = process.folder()
  local lesson, told = put(folder, "mine.lua", lesson_of('name = "a", ' .. exercise)), {}
  for index, answer in ipairs(answers) do
    local command = { "env", "PATH=" .. (path or os.getenv "PATH"), "XDG_STATE_HOME=" .. folder.path,
      os.getenv "WAVESH", "learn", lesson }
    local result = process.run(command, "answer " .. answer)
    told[index] = result.out:gsub("%s+", " "):match "solution%. (.*)" or result.err
  end
  return table.unpack(told)
end

local SUM = 'inputs = { v1 = "f32", v2 = "f32" }, outputs = { v0 = "f32" }, solution = "v_add_f32 v0, v1, v2"'
local IN_F16 = "v_cvt_f16_f32 v1.l, v1 then v_cvt_f16_f32 v2.l, v2 then v_add_f16 v0.l, v1.l, v2.l then "
  .. "v_cvt_f32_f16 v0, v0.l"

test("a right answer is proved, and one that no search would catch is refuted", function()
  test.needs "z3"
  local copy = 'inputs = { v1 = "u32" }, outputs = { v0 = "u32" }, solution = "v_mov_b32 v0, v1"'
  local right, wrong = verdicts(copy, { "v_or_b32 v0, v1, v1",
    "v_xor_b32 v2, 0x12345678, v1 then v_cmp_ne_u32 vcc_lo, 0x11111111, v2 then v_cndmask_b32 v0, 0, v1, vcc_lo" })
  test.contains(right, "proved")
  test.contains(wrong, ("v1[0] = u32(%d)"):format(0x12345678 ~ 0x11111111))
  test.contains(verdicts(SUM, { "v_add_f32 v0, v2, v1" }), "proved")
end)

test("without a solver or a proof, the search tries constants and full precision", function()
  local loop = "s_mov_b32 s0, 1 then again: s_sub_u32 s0, s0, 1 then s_cbranch_scc0 again then "
  local is_it = 'inputs = { v1 = "u32" }, outputs = { v0 = "u32" }, '
    .. 'solution = "v_cmp_eq_u32 vcc_lo, 424242, v1\\nv_cndmask_b32 v0, 0, 1, vcc_lo"'
  test.contains(verdicts(is_it, { loop .. "v_mov_b32 v0, 0" }, "/nowhere"), "u32(424242)")
  local wrong, right = verdicts(SUM, { loop .. IN_F16, loop .. "v_add_f32 v0, v2, v1" }, "/nowhere")
  test.contains(wrong, "Not yet")
  test.contains(right, "could not be proved")
end)

test("an answer need only be right within the inputs' range", function()
  test.needs "z3"
  local function copy(range)
    return ('inputs = { v1 = %s }, outputs = { v0 = "b32" }, solution = "v_mov_b32 v0, v1"'):format(range)
  end
  for _, case in ipairs {
    { '{ "u32", 0, 255 }', '{ "u32", 0, 256 }', "v_and_b32 v0, 0xff, v1" },
    { '{ "i32", -128, 127 }', '{ "i32", -129, 127 }', "v_bfe_i32 v0, v1, 0, 8" },
    { '{ "f32", -2, 0.5 }', '{ "f32", -2.0000003, 0.5 }', "v_max_f32 v0, -2.0, v1" },
    { '{ "f32", 0.001, 9 }', '{ "f32", 0, 9 }', "v_and_b32 v0, 0x7fffffff, v1" },
    { '{ "u16x2", 0, 15 }', '{ "u16x2", 0, 16 }', "v_and_b32 v0, 0xf000f, v1" },
  } do
    test.contains(verdicts(copy(case[1]), { case[3] }), "proved")
    test.contains(verdicts(copy(case[2]), { case[3] }), "Not yet")
  end
end)

test("a tolerance is for floats alone", function()
  local function exercise(output, ulps)
    return ('inputs = { v1 = { "f32", 1, 2 } }, outputs = { v0 = "%s" }, ulps = %d, solution = "v_mul_f32 v0, 2.0, v1"')
      :format(output, ulps)
  end
  local two_more = "v_mul_f32 v0, 2.0, v1 then v_add_nc_u32 v0, 2, v0"
  test.contains(verdicts(exercise("f32", 2), { two_more }), "Right.")
  test.contains(verdicts(exercise("f32", 1), { two_more }), "Not yet")
  test.contains(verdicts(exercise("u32", 2), { two_more }), "Not yet")
end)

local HOMEWORK = lesson_of('name = "twice", inputs = { v1 = "u32" }, outputs = { v0 = "u32" }, points = 3, '
  .. "cases = { { inputs = { v1 = 21 }, outputs = { v0 = 42 } } }", "Doubling")

test("homework is judged by its cases until the solutions are there", function()
  local folder <close> = process.folder()
  local lesson = put(folder, "week/1-double.lua", HOMEWORK)
  local result = learn(folder, { lesson }, { "solution", "answer v_mov_b32 v0, v1", "answer v_mov_b32 v0, 42" })
  test.contains(result.err, "without its solution")
  test.contains(result.flat, "is u32(21), and should be u32(42)")
  test.contains(result.flat, "Right so far.")

  put(folder, "class/a/twice.s", "v_mov_b32 v0, 42")
  put(folder, "class/b/twice.s", "v_lshlrev_b32 v0, 1, v1")
  local grading = { folder / "week", "--grade", folder / "class", "--format", "csv" }
  test.contains(learn(folder, grading).err, "solutions/twice.s")
  put(folder, "week/solutions/twice.s", "v_add_nc_u32 v0, v1, v1")
  local marks = learn(folder, grading).out
  test.contains(marks, "a,double,twice,wrong,0,")
  test.contains(marks, "b,double,twice,right,3,")
end)

test("a folder of lessons is a course, in the order of their numbers", function()
  local folder <close> = process.folder()
  put(folder, "term/10-last.lua", lesson_of('name = "sum", ' .. SUM, "Sums"))
  put(folder, "term/2-lanes.lua", HOMEWORK)
  local result = learn(folder, { folder / "term", "1" }, { "answer v_mov_b32 v0, 42", "lesson 2" })
  test.contains(result.flat, "Type lesson 2 for the next. Sums")
  test.contains(learn(folder, { folder / "term/" }).flat, "1 lanes Doubling 1/1 2 last Sums 0/1")
  test.contains(learn(folder, {}).flat, "EXEC 0/2")
  test.contains(learn(folder, { "1" }, { "lesson " .. folder / "term" }).flat, "Exercise 1 of 1: sum")
  put(folder, "term/3-again.lua", HOMEWORK)
  test.contains(learn(folder, { folder / "term" }).err, "both have an exercise 'twice'")
end)

test("grading follows no link, and names all that it ignores", function()
  local folder <close> = process.folder()
  local ignored = { "notes.txt", "a/.halve.s", "a/HALVE.s", "a/widen.s" }
  for _, path in ipairs { "a/halve.s", "a/old/halve.s", "b/.keep", table.unpack(ignored) } do
    put(folder, "class/" .. path, "v_mul_f32 v0, 0.5, v1")
  end
  process.output { "ln", "-s", "../a/halve.s", folder / "class/b/halve.s" }
  process.output { "ln", "-s", "a", folder / "class/c" }
  local result = learn(folder, { "constants", "--grade", folder / "class", "--format", "csv" })
  test.equal(result.out, "student,lesson,exercise,result,reason\na,constants,halve,right,\n"
    .. "a,constants,triple,missing,\nb,constants,halve,missing,\nb,constants,triple,missing,\n")
  for _, path in ipairs { "a/old", "b/halve.s", "c", table.unpack(ignored) } do
    test.contains(result.err, "class/" .. path .. " is ignored")
  end
end)

test("a teacher's lesson grades a folder", function()
  local folder <close> = process.folder()
  local lesson = process.write(folder / "mine.lua", [[
    return { title = "Negation", target = "gfx942", text = "Flip the sign.", exercises = {
      { name = "negate", task = "v0 = -v1", inputs = { v1 = "f32" }, outputs = { v0 = "f32" },
        solution = "v_mul_f32 v0, -1.0, v1" } } }]])
  local answers = {
    a = "\u{feff}; mine\r\n\tv_xor_b32 v0, 0x80000000, v1",
    b = "v_mov_b32 v0, v1\n",
    c = "os.exit(0)",
    d = "spin: s_branch spin",
    e = '.include "other.s"',
    ["=f"] = false,
    g = ".text\nv_mov_b32 v2, v1 then v_sub_f32 v0, 0, v2 ; and then stop\ns_endpgm\n",
  }
  for student, answer in pairs(answers) do
    process.output { "mkdir", "-p", folder / ("class/" .. student) }
    if answer then process.write(folder / ("class/" .. student .. "/negate.s"), answer) end
  end
  local out = learn(folder, { lesson, "--grade", folder / "class", "--format", "csv" }).out
  for _, row in ipairs { "a,mine,negate,right", "b,mine,negate,wrong", "c,mine,negate,wrong", "d,mine,negate,wrong",
    "line 1: this source may not read files", "g,mine,negate,right", "'=f,mine,negate,missing" } do
    test.contains(out, row)
  end
end)

for keys, complaint in pairs {
  ["max_instructions = 1"] = "unknown key 'max_instructions'",
  ["hints = 'mask'"] = "hints must be a table",
  ["inputs = {}"] = "reads v1, which is not among the inputs",
  ["inputs = { v1 = 'float' }"] = "unknown type 'float'",
  ["outputs = { v5 = 'f32' }"] = "does nothing passes",
  ["solution = 'v_mull_f32 v0, v1, v1'"] = "exercise square: unknown instruction",
  ["most_bytes = 2"] = "the solution fails",
  ["inputs = { v1 = { 'f32', 2, 1 } }"] = "no range that can be read",
  ["inputs = { v1 = { 'u8', 1, 300 } }"] = "300",
  ["ulps = 0.5"] = "whole number",
  ["most_bytes = 1.5"] = "most_bytes must be a whole number",
  ["points = 0 / 0"] = "points must be finite",
  ["hints = { {} }"] = "each hint must be a string",
  ["inputs = { ['s[0:1]'] = 'buffer' }, cases = { { inputs = { ['s[0:1]'] = 7 } } }"] = "a list of at most 64 dwords",
  ["outputs = { ['s[0:1]'] = 'buffer' }, cases = { { inputs = {}, outputs = { ['s[0:1]'] = { -1 } } } }"] = "dwords",
  ["cases = { { inputs = { v7 = 1 } } }"] = "a case sets v7",
  ["cases = { { inputs = { v1 = 3 }, outputs = { v0 = 6 } } }"] = "v0[0] is f32(9.0), and should be f32(6.0)",
  ["name = '../square'"] = "cannot name an exercise",
} do
  test("a lesson with " .. keys .. " is refused when it is loaded", function()
    local folder <close> = process.folder()
    local lesson = process.write(folder / "mine.lua", ([[
      return { title = "", target = "gfx942", text = "", exercises = {
        { name = "square", task = "", inputs = { v1 = "f32" }, outputs = { v0 = "f32" },
          solution = "v_mul_f32 v0, v1, v1", %s } } }]]):format(keys))
    test.contains(learn(folder, { lesson }).err, complaint)
  end)
end

test("a file in other letters is found, and one that is named for nothing is reported", function()
  local folder <close> = process.folder()
  process.output { "mkdir", "-p", folder / "class/a" }
  process.write(folder / "class/a/Halve.S", "v_mul_f32 v0, 0.5, v1")
  process.write(folder / "class/a/tripel.s", "v_nop")
  local result = learn(folder, { "constants", "--grade", folder / "class" })
  test.contains(result.flat, "halve right")
  test.contains(result.flat, "student right wrong missing a 1 0 1")
  test.contains(result.err, "tripel.s is ignored: its name matches no exercise")
end)
