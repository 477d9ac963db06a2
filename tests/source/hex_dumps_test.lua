-- Dumps of memory, as the real tools print them.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local folder <close> = process.folder()

local CODE = string.pack("<I4I4I4I4I4I4", 0x060002f2, 0xcc0f4000, 0x18020501, 0xbe8000ff, 0x12345678, 0xbfb00000)

local function random_bytes(seed, count)
  local random, bytes = wavesh.random(seed), {}
  for index = 1, count do bytes[index] = string.char(random(0, 255)) end
  return table.concat(bytes)
end

local CONTENTS = {
  code = CODE,
  ["repeats and a short last line"] = CODE .. ("\0"):rep(104) .. ("\0\0\x80\xbf"):rep(24) .. "tail!",
  ["repeats at the end"] = CODE .. ("\0"):rep(72),
  ["characters that look like hex"] = "0123456789abcdefdeadbeef cafe 12ab cd 12 ; # //|label: <a>: |..:beef",
  ["a last dword"] = random_bytes(1, 64),
  random = random_bytes(2, 333),
}

local function check(command, path, content, address)
  local dump = process.output(command:format(path))
  local hex = assert(wavesh.hex(dump))
  test.equal(hex.bytes, content, dump)
  local section = dump:match "of section '?([.%a]+)"
  test.equal(hex.runs, { { address = address or 0, offset = 0, size = #content, section = section } }, dump)
end

for _, command in ipairs {
  "od -Ax -tx1 %s", "od -Ax -tx1z %s", "od -Ax -tx2 %s", "od -Ax -tx4 %s", "od -Ax -tx4z %s", "od -Ax -tx8 %s",
  "od -x %s", "od -tx1 %s", "od -tx4 %s", "od -Ad -tx4 %s", "od -An -v -tx1 %s", "od -Ax -tx1 -w8 %s",
  "hexdump %s", "hexdump -C %s", "hexdump -x %s", "hexdump -v %s",
  "xxd %s", "xxd -a %s", "xxd -u %s", "xxd -g1 %s", "xxd -g4 %s", "xxd -g8 %s", "xxd -g0 %s", "xxd -c8 %s",
  "xxd -e %s", "xxd -e -g2 %s", "xxd -e -g8 %s", "xxd -p %s",
} do
  test(command:format "FILE" .. " gives every byte", function()
    test.needs(command:match "%a+")
    for _, name in ipairs(wavesh.list.sorted_keys(CONTENTS)) do
      check(command, process.write(folder / "code.bin", CONTENTS[name]), CONTENTS[name])
    end
  end)
end

local function object_of(content)
  test.needs "llvm-objcopy-22"
  local binary, object = process.write(folder / "code.bin", content), folder / "code.o"
  process.output { "llvm-objcopy-22", "-I", "binary", "-O", "elf64-x86-64", binary, object }
  process.output { "llvm-objcopy-22", "--change-section-address", ".data=0x1200", object }
  return object
end

for _, command in ipairs {
  "readelf -x .data %s", "llvm-readelf-22 -x .data %s", "objdump -s %s", "llvm-objdump-22 -s -j .data %s",
  "objdump -s %s | grep '^ '", "readelf -x .data %s | grep 0x", "objdump -D %s",
} do
  test(command:format "FILE" .. " gives every byte at its address", function()
    test.needs(command:match "%S+")
    for name, content in pairs(CONTENTS) do
      local ends_in_dots = command:find "%-D" and name == "repeats at the end" -- which gives no length
      if not ends_in_dots then check(command, object_of(content), content, 0x1200) end
    end
  end)
end

test("gdb's x gives every byte, in each size", function()
  test.needs "gdb"
  local command = "gdb -q -batch -ex 'x/24xb 0x1200' -ex 'x/12xh' -ex 'x/6xw' -ex 'x/3xg' %s"
  check(command, object_of(CONTENTS.random), CONTENTS.random:sub(1, 96), 0x1200)
end)

test("gdb's symbols may hold anything, and a gap starts another run", function()
  local hex = assert(wavesh.hex [[
(gdb) x/3xw $pc
0x7ff0 <ns::sum<int>::operator()(int; #)>:	0x060002f2	0xcc0f4000
0x7ff8 <ns::sum<int>::operator()(int; #)+8>:    0x18020501
(gdb) x/3xw 0x9000
0x9000:	0xbe8000ff	0x12345678	0xbfb00000
]])
  test.equal(hex.bytes, CODE)
  test.equal(hex.runs, { { address = 0x7ff0, offset = 0, size = 12 }, { address = 0x9000, offset = 12, size = 12 } })
end)

for _, command in ipairs { "od", "od -b", "od -Ax", "od -tu4", "od -c", "hexdump -d", "xxd -b", "od -An -tx4" } do
  test(command .. " is refused", function()
    test.needs(command:match "%a+")
    local path = process.write(folder / "code.bin", CONTENTS["repeats at the end"])
    test.equal(wavesh.hex(process.output(command .. " " .. path)), nil)
  end)
end

for text, cause in pairs {
  ["0x10:\t0x060002f2\t0xcc0f4O00"] = "'0xcc0f4O00' is not hex",
  ["0x10:\t100664050\t-871415808"] = "not in hex",
  ["0x10:\t10066405\t40278553"] = "not in hex",
  ["0000000 0000 bf80 0000 bf80 0000 bf80 0000 bf80\n*\n0000100"] = "octal, decimal and hex",
  ["000000 00 00 80 bf\n*"] = "length is unknown",
  ["000000 00 00 80 bf\n*\n00000a"] = "whole number of lines",
  ["000000 00 00 80 bf\n*\nfffffffff0"] = "at most 256 MiB",
} do
  test("refuses " .. text:gsub("%s", " "), function() test.contains(select(2, wavesh.hex(text)), cause) end)
end

test("dis lists each run at its address", function()
  local out = test.wavesh({ "dis", "-t", "gfx1100" }, "0x100:\t0xbf800000\n0x200:\t0xbfb00000\n").out
  test.contains(out, "// 000000000100: BF800000")
  test.contains(out, "// 000000000200: BFB00000")
end)

test("where xxd's characters do not show its order, dis takes the one that decodes, and says so", function()
  for words, option in pairs { ["000080bf 0000b0bf"] = "-g4", ["bf800000 bfb00000"] = "-e" } do
    local run = test.wavesh({ "dis", "-t", "gfx1100" }, ("00000000: %s  ........\n"):format(words))
    test.contains(run.out, "s_endpgm")
    test.contains(run.err, "xxd " .. option)
  end
end)

test("the size that ends a dump takes padding only from that dump", function()
  test.equal(wavesh.hex("0000000 0012\n0000001\n(then repeated 2 times)").bytes, "\x12\x12\x12")
  local sections = wavesh.hex "Contents of section a:\n 1000 01020304\nContents of section b:\n 1003\n"
  test.equal(sections.bytes, "\1\2\3\4")
  test.equal(sections.runs, { { address = 0x1000, offset = 0, size = 4, section = "a" } })
end)

test("dumps that follow one another are each read in their own radix", function()
  local line = " 0000 0000 0000 0000 0000 0000 0000 0000\n"
  local octal = ("0000000%s0000020%s0000040\n"):format(line, line)
  local hex = ("0000000%s0000010%s0000020\n"):format(line, line)
  local read = assert(wavesh.hex((octal .. hex):rep(10000)))
  test.equal({ #read.runs, #read.bytes }, { 20000, 20000 * 32 })
end)
