-- Arrays, and their CSV, .npy and raw files.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"
local array, csv, npy = wavesh.array, wavesh.csv, wavesh.npy

test("elements are little-endian, and narrow ones are packed from the lowest bit", function()
  test.equal(array.from_values("f16", { 1, -2 }).bytes, "\x00\x3c\x00\xc0")
  test.equal(array.from_values("bf16", { 1.00390625 }).bytes, "\x80\x3f", "a tie goes to even")
  test.equal(array.from_values("fp4", { 1, -6, 0.5 }).bytes, "\xf2\x01")
  test.equal(array.from_values("fp6", { 1, 7.5, -1, 0.125 }).bytes, "\xc8\x87\x06")
  test.equal(array.from_bytes("fp6", "\xc8\x87\x06"):values(), { 1, 7.5, -1, 0.125 })
  test.equal(array.from_bytes("i4", "\x8f\x07"):values(), { -1, -8, 7, 0 })
  test.equal(array.from_bytes("u64", ("\xff"):rep(8)):values(), { 2.0 ^ 64 })
  test.equal(array.from_values("fp8", { 1 }, nil, wavesh.target "gfx942").bytes, "\x40")
end)

test("tables of any depth keep their shape", function()
  local nested = { { { 1, 2 }, { 3, 4 }, { 5, 6 } }, { { 7, 8 }, { 9, 10 }, { 11, 12 } } }
  local cube = array.from_values("i8", array.flatten(nested))
  test.equal({ cube.shape, #cube, cube:rows() }, { { 2, 3, 2 }, 12, nested })
  test.fails("item [2] is not a list of 2", array.flatten, { { 1, 2 }, { 3 } })
  test.fails("item [1][2] is a string", array.flatten, { { 1, "2" } })
end)

test("a value that the type cannot come near is named", function()
  test.fails("element [1][0]: f16 cannot hold 100000", array.from_values, "f16", { 1, 2, 1e5, 4 }, { 2, 2 })
  test.fails("element [0]: 256 does not fit in u8", array.from_values, "u8", { 256 })
  test.fails("whole numbers", array.from_values, "i32", { 0.5 })
  test.fails("3 bytes do not make a whole number of f16", array.from_bytes, "f16", "abc")
end)

local SPELLINGS = {
  plain = "1.5,-2,3\n4,5e-1,6\n",
  ["CRLF, a BOM and no last newline"] = "\u{feff}1.5,-2,3\r\n4,5e-1,6",
  ["numpy.savetxt"] = "# weights\n1.500000000000000000e+00 -2.0e+00 3.0\n4.0  5.0e-01 6.0\n",
  tabs = "1.5\t-2\t3\n\n4\t.5\t6\n\t\t\n",
  ["semicolons and decimal commas"] = "sep=;\n1,5;-2;3\n4;0,5;6\n",
  ["quoted decimal commas"] = '"1,5",-2,3\n4,"0,5","6"\n',
  ["a title and a header"] = "Layer 3 weights,,\n\nx,y,z\n1.5, -2, 3,\n4, 0.5, +6,\n",
  ["pandas with its index"] = ",0,1,2\n0,1.5,-2,3\n1,4,0.5,6\n",
  ["pandas with a line break and quotes in a heading"] = ',"x\n(m)","""y"", z",w\n7,1.5,-2,3\n9,4,0.5,6\n',
  ["R's write.csv"] = '"","V1","V2","V3"\n"1",1.5,-2,3\n"2",4,0.5,6\n',
  ["row numbers under #"] = "#,x,y,z\n1,1.5,-2,3\n2,4,0.5,6\n",
  ["a tab after each comma"] = "1.5,\t-2,\t3\n4,\t0.5,\t6\n",
  Markdown = "|   | x | y | z |\n|---|---|---|---|\n| 0 | 1.5 | -2 | 3 |\n| 1 | 4 | 0.5 | 6 |\n",
  ["a Markdown fence"] = "```csv\n1.5,-2,3\n4,0.5,6\n```\n",
  ["labelled rows"] = "name,x,y,z\nfirst,1.5,-2,3\nsecond,4,0.5,6\n",
}
for _, name in ipairs(wavesh.list.sorted_keys(SPELLINGS)) do
  test("CSV: " .. name, function()
    test.equal(csv.decode(SPELLINGS[name]):rows(), { { 1.5, -2, 3 }, { 4, 0.5, 6 } })
  end)
end

test("CSV: a first row that counts up is a header only where that is plain", function()
  test.equal(csv.decode("a,1,2,3\nb,4,5,6\n"):rows(), { { 1, 2, 3 }, { 4, 5, 6 } })
  test.equal(csv.decode(",1,2,3\n,4,5,6\n"):rows(), { { 1, 2, 3 }, { 4, 5, 6 } })
  test.equal(csv.decode("0,1,2\n3,4,5\n"):rows(), { { 0, 1, 2 }, { 3, 4, 5 } })
  local unnamed_columns = "0,1,2\n0.5,1.5,2.5\n" -- DataFrame.to_csv(index=False)
  test.equal(csv.decode(unnamed_columns, { shape = { 1, 3 } }):values(), { 0.5, 1.5, 2.5 })
  test.equal(csv.decode(unnamed_columns, { shape = { 2, 3 } }):values(), { 0, 1, 2, 0.5, 1.5, 2.5 })
  test.fails("may be numbers or a header", csv.decode, unnamed_columns)
  test.fails("'n/a' in column 1 is a missing value", csv.decode, "n/a,1,2\n3,4,5\n")
  test.equal(csv.decode("sep=;\n1,5\n2,25\n"):values(), { 1.5, 2.25 })
end)

test("CSV says what it skipped", function()
  test.equal(csv.decode("# a comment\n1,2\n\n3,4\n").skipped, nil)
  local found = csv.decode "Weights\nname,x\na,1\n,\nb,2\n"
  test.equal(found:values(), { 1, 2 })
  test.equal(found.skipped, "line 1 ('Weights'), line 2 ('name,x'), the labels in column 1 and empty rows or columns")
  test.equal(csv.decode("Weights\n1.5,2\n"):values(), { 1.5, 2 })
  test.equal(csv.decode("Weights\n1,2\n", { shape = { 2 } }):values(), { 1, 2 })
end)

test("CSV that could be misread is refused", function()
  test.fails("'(2)' in column 1 is not a number", csv.decode, "(2),3\n(4),5\n")
  test.fails("'7' in column 1 is a number", csv.decode, "a,5\nb,5\nc,5\n7,5\n")
  test.fails("column 3 is empty", csv.decode, "x,y,z\n1,2,\n3,4,\n")
  test.fails("column 1 is empty", csv.decode, "x,y\n,2\n,4\n")
  test.fails("column 1 is empty", csv.decode, 'x\n1.5\n""\n2.5\n')
  test.fails("'1e999' in column 1 is too large", csv.decode, "1e999\n")
  test.fails("may be a number or the bits of one", csv.decode, "0x3c00\n", { type = "f16" })
  test.fails("does not fit in u64", csv.decode, "-1\n", { type = "u64" })
  test.fails("'x' in column 3 is not a number", csv.decode, "1,2,x\n4,5,6\n")
  test.fails("'4' in column 1 is a number, but line 1 starts with 'l'", csv.decode, "l,5,7\n4,5,6\n")
  test.fails("'#DIV/0!' in column 1", csv.decode, "#DIV/0!\n4\n")
  test.fails("column 2 is empty", csv.decode, "1,,3\n")
  test.fails("this row has 2 numbers, but line 1 has 3", csv.decode, "1,2,3\n4,5\n")
  test.fails("'1,234' in column 1 may be a fraction or a number of thousands", csv.decode, "1,234;5\n")
  test.fails("'1.234,5' in column 2", csv.decode, "0,5;1.234,5\n")
  test.fails("'1.500' in column 2", csv.decode, "0,5;1.500\n")
  test.fails("'NA' in column 1 is a missing value", csv.decode, '"x"\nNA\n1.5\n')
  test.fails("'bf800000' in column 1 is not a number", csv.decode, "bf800000\n40000000\n")
  test.fails("'-' in column 1", csv.decode, "-\n2\n")
  test.fails("may be numbers or a header", csv.decode, "0\n1.5\n2.5\n") -- Series.to_csv(index=False)
  test.fails("decimal or thousands mark", csv.decode, "1,000\n2,500\n")
  for _, content in ipairs { "Wert\n1,5\n2,25\n", '"V1" "V2"\n"1" 1.5 2.5\n', "     a    b\n7  1.5  2.5\n" } do
    test.fails("may be a title, or a header", csv.decode, content)
  end
  test.fails("the total of those above it", csv.decode, "a,1\nb,2\nTotal,3\n")
  test.fails("column 1 is empty", csv.decode, 'x\n""\n2.5\n')
  test.fails("UTF-16", csv.decode, "\xff\xfe1\0,\0002\0")
  test.fails("no numbers", csv.decode, "a,b\n")
end)

test("CSV keeps 64-bit integers, signed zeros and the values that are no number", function()
  test.equal(csv.decode("9007199254740993,0x10\n"):values(), { 9007199254740993, 16 })
  test.equal(csv.decode("18446744073709551615", { type = "u64" }).bytes, ("\xff"):rep(8))
  test.equal(csv.decode("-0,Inf,-inf,NaN", { type = "f16" }).bytes, "\x00\x80\x00\x7c\x00\xfc\x00\x7e")
  test.equal(csv.encode(array.from_values("f32", { 0.1, -0.0, math.huge, 3 }, { 2, 2 })), "0.1,-0.0\ninf,3.0\n")
end)

local function npy_file(dtype, order, shape, data)
  local header = ("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }"):format(dtype, order, shape)
  return "\x93NUMPY\1\0\x76\0" .. header .. (" "):rep(117 - #header) .. "\n" .. data
end

test(".npy is written as numpy.save writes it", function()
  local want = npy_file("<i2", "False", "(2, 3)", string.pack("<i2i2i2i2i2i2", 1, 2, 3, 4, 5, -6))
  test.equal(npy.encode(array.from_values("i16", { 1, 2, 3, 4, 5, -6 }, { 2, 3 })), want)
  test.equal(npy.encode(array.from_values("bf16", { 1.5 })), npy_file("<f4", "False", "(1,)", string.pack("<f", 1.5)))
  test.equal(npy.encode(array.from_values("u4", { 15 })), npy_file("|u1", "False", "(1,)", "\15"))
end)

test(".npy is read in either byte order and either order of axes", function()
  local columns_first = npy_file(">i2", "True", "(2, 3)", string.pack(">i2i2i2i2i2i2", 1, 4, 2, 5, 3, -6))
  test.equal(npy.decode(columns_first):rows(), { { 1, 2, 3 }, { 4, 5, -6 } })
  test.equal(npy.decode(npy_file("<f8", "False", "()", string.pack("<d", 0.1)), { type = "f16" }).bytes, "\x66\x2e")
  test.equal(npy.decode(npy_file("<f4", "False", "(1,)", "\1\0\x80\x7f"), { type = "f32" }).bytes, "\1\0\x80\x7f")
  test.equal(npy.decode(npy_file("<V2", "False", "(1,)", "\xc0\x3f"), { type = "bf16" }):values(), { 1.5 })
  local terse_header = string.pack("<s4", "{'shape':(1,),'fortran_order':False,'descr':'|b1'}")
  test.equal(npy.decode("\x93NUMPY\2\0" .. terse_header .. "\1"):values(), { 1 })
end)

test(".npy of ml_dtypes: float8_e5m2 is known, and narrower types take a byte each", function()
  local function one_and_minus_one(dtype, data, name)
    test.equal(npy.decode(npy_file(dtype, "False", "(2,)", data), { type = name }):values(), { 1, -1 }, name)
  end
  one_and_minus_one("<f1", "\x3c\xbc", "fp8")
  one_and_minus_one("<V1", "\x38\xb8", "fp8_ocp")
  one_and_minus_one("<V1", "\x40\xc0", "fp8_fnuz")
  for _, options in ipairs { { type = "fp8" }, { type = "bf8" }, { expected = { type = "fp8_ocp" } } } do
    test.fails("the file's exact type", npy.decode, npy_file("<V1", "False", "(1,)", "\x38"), options)
  end
  one_and_minus_one("<V1", "\x08\x28", "fp6")
  one_and_minus_one("<V1", "\x02\x0a", "fp4")
  one_and_minus_one("<V1", "\x01\x0f", "i4")
  test.fails("wider than those of fp4", npy.decode, npy_file("<V1", "False", "(1,)", "\x38"), { type = "fp4" })
end)

test(".npy integers that may be the bits of a small float are refused", function()
  local function decode(dtype, data, options) return npy.decode(npy_file(dtype, "False", "(1,)", data), options) end
  test.fails("u8 such as 56 may be numbers, or the bits of fp8_ocp", decode, "|u1", "\x38", { type = "fp8_ocp" })
  test.fails("or the bits of e8m0", decode, "|u1", "\x7f", { expected = { type = "e8m0" } })
  test.fails("or the bits of bf16", decode, "<i2", "\x80\xbf", { expected = { type = "bf16" } })
  test.equal(decode("|u1", "\3", { type = "fp8_ocp" }):values(), { 3 })
  test.equal(decode("|u1", "\x38", { type = "bf16" }):values(), { 56 })
end)

test(".npy that cannot be read says why", function()
  test.fails("takes 24 bytes, but 3 follow", npy.decode, npy_file("<f4", "False", "(2, 3)", "abc"))
  test.fails("dtype 'c8'", npy.decode, npy_file("<c8", "False", "(0,)", ""))
  test.fails("does not say what its 16-bit elements are", npy.decode, npy_file("<V2", "False", "(1,)", "ab"))
  test.fails("larger than any file", npy.decode, npy_file("<f4", "False", "(4294967296, 4294967296)", ""))
  test.fails("ends inside its header", npy.decode, "\x93NUMPY\1\0\x76\0{")
  test.fails(".npz archive", npy.decode, "PK\3\4")
end)

test("each kind of file gives back what was written", function()
  local folder <close> = process.folder()
  local original = array.from_values("bf16", { 0.1, -3, 1e30, 1e-40, 0, 7 }, { 3, 2 })
  for _, name in ipairs { "a.csv", "a.tsv", "a.NPY", "a.bin" } do
    array.write(folder / name, original)
    test.equal(array.read(folder / name, { type = "bf16", shape = { 3, 2 } }), original, name)
  end
  test.fails("a.csv: it holds 3 x 2, not 5", array.read, folder / "a.csv", { shape = { 5 } })
  test.fails("b.csv:2: 'x'", array.read, process.write(folder / "b.csv", "1\nx\n"))
  test.contains(process.read(folder / "a.tsv"), "0.0\t7.0\n")
  test.fails("raw bytes need a type", array.read, folder / "a.bin")
  test.fails("does not tell the format", array.read, process.write(folder / "c.dat", "1 2\n"), { type = "f32" })
  test.fails("does not tell the format", array.write, folder / "a.xlsx", original)
end)

test("a short last row does not turn the commas above it into decimal ones", function()
  test.fails("1 number, but line 1 has 2", wavesh.csv.decode, "1,2\n3,4\n5\n")
end)
