-- Code object v2, generic processors, and the files that hold several code objects.
local kernels = require "kernels"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local function version2()
  test.needs "llvm-mc-22"
  local source = process.read(test.source .. "/tests/kernel/version2.s")
  local object = process.output("llvm-mc-22 -triple=amdgcn--mesa3d -mcpu=gfx803 -filetype=obj", source)
  return object:sub(1, 7) .. "\64\0" .. object:sub(10)
end

local function without_flags(object) return object:sub(1, 48) .. "\0\0\0\0" .. object:sub(53) end

test("a kernel of code object v2 runs by its header and its metadata", function()
  local object = version2()
  for _, bytes in ipairs { object, kernels.link(object), without_flags(object) } do
    local module = wavesh.load_string(bytes)
    local out, kernel = module:buffer(4), module:kernel "scale"
    test.equal(module.target.name, "gfx803")
    test.equal({ kernel.max_group_size, kernel.required_group_size }, { 128, { 2, 1, 1 } })
    test.equal(kernel.parameters, {
      { name = "factor", type = "i32", kind = "value", offset = 0, size = 4 },
      { name = "out", type = "int*", kind = "buffer", offset = 8, size = 8 },
      { name = "tile", kind = "lds", offset = 16, size = 4 },
    })
    module:launch("scale", { groups = 3, threads = 1, args = { factor = 100, out = out, tile = 4 } })
    test.equal(kernels.words(out), { 216 })
    test.equal(module:launch("idle").steps, 1)
  end
end)

test("dis leaves the headers of code object v2 out", function()
  local result = test.wavesh({ "dis" }, version2())
  test.equal({ result.status, result.err }, { 0, "" })
  test.equal({ result.out:match "idle:%s+(%S+).*scale:%s+(%S+)" }, { "s_endpgm", "s_load_dword" })
end)

local function storing(name, value)
  return ("constant int table[] = {%d, 0}; volatile global int variable; "
    .. "kernel void %s(global int *out, int i) { variable = table[i]; *out = variable; }"):format(value, name)
end

local function load(bytes, target) return (wavesh.load_string(bytes, { target = target })) end

local function result_of(module, name)
  local out = module:buffer(4)
  local result = module:launch(name, { group_size = 1, args = { out, 0 } })
  return kernels.words(out)[1], result
end

-- AMDGPUUsage, "AMDGPU Generic Processors".
for generic, case in pairs {
  ["gfx9-generic"] = { "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c", "gfx908" },
  ["gfx9-4-generic"] = { "gfx942 gfx950", "gfx90a" },
  ["gfx10-1-generic"] = { "gfx1010 gfx1011 gfx1012 gfx1013", "gfx1030" },
  ["gfx10-3-generic"] = { "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036", "gfx1010" },
  ["gfx11-generic"] = { "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153", "gfx1200" },
  ["gfx12-generic"] = { "gfx1200 gfx1201", "gfx1250" },
} do
  test(generic .. " runs on its members, and on no other", function()
    for _, flags in ipairs { "", "-S" } do
      local file = kernels.compile(generic, storing("k", 7), flags)
      for member in case[1]:gmatch "%S+" do
        local module = wavesh.load_string(file, { target = member })
        test.equal({ module.target.name, (result_of(module)) }, { member, 7 })
      end
      test.fails("is for " .. generic, wavesh.load_string, file, { target = case[2] })
    end
  end)
end

-- `entries` lists pairs of a processor and a kernel's source.
local function bundle(entries, command)
  test.needs "clang-offload-bundler-22"
  local folder <close> = process.folder()
  local inputs, targets = "--input=/dev/null", "host-x86_64-unknown-linux-gnu"
  for index, entry in ipairs(entries) do
    local object = kernels.compile(entry[1], entry[2], "-g")
    inputs = inputs .. " --input=" .. process.write(folder / index, index % 2 == 0 and object or kernels.link(object))
    targets = targets .. ",hipv4-amdgcn-amd-amdhsa--" .. entry[1]
  end
  return process.output(("%s --type=o --output=- %s --targets=%s"):format(command or "clang-offload-bundler-22", inputs,
    targets))
end

test("a bundle's entry for the very processor goes before its generic one", function()
  local bytes = bundle { { "gfx11-generic", storing("k", 1) }, { "gfx1100", storing("k", 2) } }
  test.equal(result_of(load(bytes, "gfx1100")), 2)
  test.equal(result_of(load(bytes, "gfx1151")), 1)
  test.equal(wavesh.list.pluck(wavesh.code_objects(bytes), "target"), { "gfx11-generic", "gfx1100" })
end)

local function host_object(bytes)
  local folder <close> = process.folder()
  local source = '.section .hip_fatbin,"a"\n.p2align 12\n.incbin "%s"\n.byte 0\n'
  return process.output("clang-22 -x assembler -c - -o -", source:format(process.write(folder / "bundle", bytes)))
end

local function archive(objects)
  test.needs "llvm-ar-22"
  local folder <close> = process.folder()
  local command = { "llvm-ar-22", "rc", folder / "library.a" }
  for index, object in ipairs(objects) do table.insert(command, process.write(folder / (index .. ".o"), object)) end
  process.output(command)
  return process.read(folder / "library.a")
end

test("a host's library gives the kernels of all its source files", function()
  local compress = "COMPRESSED_BUNDLE_FORMAT_VERSION=%d clang-offload-bundler-22 --compress"
  local second = bundle({ { "gfx942", storing("b", 2) } }, compress:format(2))
  local bundles = {
    bundle { { "gfx1100", storing("a", 5) }, { "gfx942", storing("a", 1) } },
    "CCOB\1\0" .. second:sub(7, 8) .. second:sub(13), -- version 1 lacks the total size
    second,
    bundle({ { "gfx942", "\n\n" .. storing("c", 3) } }, compress:format(3)),
    bundle { { "gfx942", storing("a", 4) } },
  }
  local objects = {}
  for index, bytes in ipairs(bundles) do objects[index] = host_object(bytes) end
  for _, file in ipairs { kernels.link(table.unpack(objects)), archive(objects), table.concat(bundles, "\0\0\0") } do
    local module = wavesh.load_string(file, { target = "gfx942" })
    test.equal(wavesh.list.pluck(module.kernels, "name"), { "a", "b", "b#2", "c", "a#2" })
    for name, wanted in pairs { a = 1, b = 2, c = 3, ["a#2"] = 4 } do test.equal(result_of(module, name), wanted) end
    test.contains(select(2, result_of(module, "a")).warnings[1].note, "#2")
    test.equal(select(2, result_of(module, "c")).warnings, {})
    test.equal(module:line(module:kernel("c").entry).number, 3)
    test.equal(result_of(load(file, "gfx1100")), 5)
    test.fails("it has gfx1100 gfx942", wavesh.load_string, file)
    test.equal(#wavesh.code_objects(file), 6)
  end
  test.equal(result_of(load(objects[4])), 3)
  test.fails("none starts at byte " .. #second, wavesh.load_string, second .. "CCO")
  test.fails("has no .hip_fatbin", wavesh.load_string, archive { kernels.compile("gfx942", "") })
  for size = 4, #objects[4] - 1, 211 do test.fails("truncated", wavesh.load_string, objects[4]:sub(1, size)) end
end)

test("sections that share their bytes, and so exceed the file, are refused", function()
  -- The section headers are the end of clang's objects. Each but the first is given 20 more times.
  local function with_repeats(object)
    local start, count = string.unpack("<I8", object, 0x29), string.unpack("<I2", object, 0x3d)
    return object:sub(1, 0x3c) .. string.pack("<I2", count + 20 * (count - 1)) .. object:sub(0x3f)
      .. object:sub(start + 65):rep(20)
  end
  local source = storing("k", 1) .. "constant char large[9000] = {1};"
  test.fails("its sections overlap", wavesh.load_string, with_repeats(kernels.compile("gfx942", source)))
  test.fails("damaged", wavesh.load_string, with_repeats(host_object(bundle { { "gfx942", source } })))
end)

test("a HIP library's namesakes go by their C++ names", function()
  test.needs "clang-22"
  local source = [[struct dim3 { unsigned x, y, z; };
    extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, struct stream *);
    template <class T> static __attribute__((global)) void put(T *out, int) { *out = %d; }
    void *address_%d = (void *)put<int>;]]
  local objects = {}
  for value, flags in ipairs { "", "--offload-compress" } do
    local folder <close> = process.folder()
    local command = "clang-22 -x hip -nogpulib -nogpuinc -O2 -fPIC --offload-arch=gfx942 %s -c %s -o -"
    local path = process.write(folder / "put.hip", source:format(value, value))
    objects[value] = process.output(command:format(flags, path))
  end
  local module = load(kernels.link(table.unpack(objects)))
  for name, wanted in pairs { put = 1, ["put<int>"] = 1, ["put#2"] = 2, ["put<int>#2"] = 2 } do
    test.equal(result_of(module, name), wanted)
  end
  test.equal(wavesh.list.pluck(module.kernels, "title"), { "put<int>", "put<int>#2" })
  test.fails("the kernels are put<int>, put<int>#2", module.kernel, module, "put#3")
end)

test("among many kernels, a part of a name finds those that have it", function()
  local source = {}
  for number = 100, 199 do table.insert(source, ("kernel void gemm_%d(void) {}"):format(number)) end
  local module = load(kernels.compile("gfx900", table.concat(source)))
  test.fails("gemm_117, gemm_118 and 81 more", module.kernel, module)
  test.fails("it is part of gemm_177", module.kernel, module, "77")
end)

test("a file that asks for too much is refused by the limit's name", function()
  test.needs "llvm-mc-22"
  for size, message in pairs { [(1 << 30) + 1] = "code and data take", [(1 << 30) - 100] = "metadata take" } do
    local source = ('.section .empty, "ax", @nobits\n.zero %d'):format(size)
    local object = process.output("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj", source)
    test.fails(message .. " more than 1 GiB", wavesh.load_string, object)
  end
end)

test("dis names the sections of a dump that has several", function()
  for _, dump in ipairs {
    "Contents of section .text:\n 0000 000081bf  ....\nContents of section .text.b:\n 0000 000080bf  ....\n",
    "Hex dump of section '.text':\n  0x00000000 000081bf\n"
    .. "Hex dump of section '.text.b':\n  0x00000004 000080bf",
    "Disassembly of section .text:\n\ts_endpgm // 000000000000: BF810000\n"
    .. "Disassembly of section .text.b:\n\ts_nop 0 // 000000000000: BF800000\n",
  } do
    local printed = test.wavesh({ "dis", "-t", "gfx900" }, dump).out
    test.equal({ printed:match "^// (%S+), gfx900.-s_endpgm.*// (%S+), gfx900.-s_nop" }, { ".text", ".text.b" })
  end
end)
