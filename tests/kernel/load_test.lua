-- Loading code objects, bundles and assembly, and refusing what is none of them.
local kernels = require "kernels"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local SOURCE = [[
constant int table[4] = {10, 20, 30, 40};
global int counter = 5;
global int *global pointer = &counter;
__attribute__((noinline)) int look_up(int index) { return table[index & 3] + *pointer; }
kernel void k(global int *out, int index) {
    out[0] = look_up(index);
    counter++;
}
]]

local function first_word(module)
  local out = module:buffer(4)
  module:launch("k", { group_size = 1, args = { out, 2 } })
  return kernels.words(out)[1]
end

for _, flags in ipairs { "-mcode-object-version=4", "-mcode-object-version=5 -O0", "-fvisibility=default -fPIC" } do
  test("data, pointers and calls are relocated: " .. flags, function()
    local object = kernels.compile("gfx900", SOURCE, flags)
    for _, bytes in ipairs { object, kernels.link(object), kernels.compile("gfx900", SOURCE, flags .. " -S") } do
      local module = wavesh.load_string(bytes)
      test.equal({ first_word(module), first_word(module) }, { 35, 36 })
    end
  end)
end

test("version 3 differs from 4 only in its header, and 7 is refused", function()
  local object = kernels.compile("gfx900", SOURCE, "-mcode-object-version=4")
  local function as_version(version) return object:sub(1, 8) .. string.char(version - 2) .. object:sub(10) end
  test.equal(first_word(wavesh.load_string(as_version(3))), 35)
  test.fails("code object v7; wavesh reads v2 to v6", wavesh.load_string, as_version(7))
end)

test("each linked object keeps its kernels' parameters", function()
  local source = "kernel void other(local short *tile, double scale) {}"
  local other = kernels.compile("gfx1100", source, "-cl-kernel-arg-info")
  local module = wavesh.load_string(kernels.link(kernels.compile("gfx1100", SOURCE), other))
  test.equal(module:kernel("other").parameters, {
    { name = "tile", type = "short*", kind = "lds", offset = 0, size = 4 },
    { name = "scale", type = "double", kind = "value", offset = 8, size = 8 },
  })
  test.equal(#module:kernel("k").parameters, 2)
  test.fails("there are 2 kernels", module.kernel, module)
  test.fails("the kernels are k, other", module.kernel, module, "saxpy")
end)

local function load_hip(source)
  test.needs("clang-22", "ld.lld-22", "clang-offload-bundler-22")
  local command = "clang-22 -x hip --offload-arch=gfx942 -O0 --cuda-device-only -nogpulib -nogpuinc -c - -o -"
  return (wavesh.load_string(process.output(command, "#define KERNEL __attribute__((global))\n" .. source)))
end

test("a HIP kernel is found by its plain name, and has the types that its full one tells", function()
  local module = load_hip [[
    KERNEL void k(int *out, float index) { *out = 33 + index; }
    struct pair { int a, b; };
    namespace blas {
      template <class T, int N> KERNEL void scale(const T *x, T *y, T by, pair p, pair *q, const T *z, bool b) {}
      using half = _Float16;
      template KERNEL void scale<half, -3>(const half *, half *, half, pair, pair *, const half *, bool);
    }
    KERNEL void twice(double *, double *, unsigned long) {}
    KERNEL void twice(void (*)(int), float) {}
  ]]
  local function types(name) return wavesh.list.pluck(module:kernel(name).parameters, "type") end
  test.equal(first_word(module), 35)
  test.equal(types "scale", { "_Float16 const*", "_Float16*", "_Float16", "pair", "pair*", "_Float16 const*", "bool" })
  test.equal(wavesh.launch.element_type(module:kernel("blas::scale<_Float16, -3>").parameters[1]), "f16")
  test.equal(types "_Z5twicePdS_m", { "double*", "double*", "unsigned long" })
  test.equal(types "twice(void (*)(int), float)", { "void (*)(int)", "float" })
  test.fails("2 kernels are named 'twice'", module.kernel, module, "twice")
  test.fails("blas::scale<_Float16, -3>", module.kernel, module, "scael")
end)

test("a listing shows the literals that run", function()
  local module = wavesh.load_string(kernels.compile("gfx1100", SOURCE))
  test.fails("no instruction matches", wavesh.code.locate, module, module.target, [[/^s_add_u32.*lit\(0x0\)/]])
end)

test("lines come from DWARF", function()
  local object = kernels.compile("gfx1100", SOURCE, "-g")
  for _, bytes in ipairs { object, kernels.link(object) } do
    local module = wavesh.load_string(bytes)
    test.equal(module:line(module:symbol("look_up").address).number, 4)
    test.equal(module:lines()[1].file:sub(1, 1), "/")
    test.equal(module:symbol(module:kernel().entry + 4).name, "k")
  end
end)

test("a call to what the file does not define is explained", function()
  local source = "void missing(void); kernel void k(void) { missing(); }"
  local module = wavesh.load_string(kernels.compile("gfx1100", source))
  test.fails("does not define missing", module.launch, module, "k")
end)

test("a variable in LDS that only DWARF names is not reported as undefined", function()
  local source = "kernel void k(global int *out, int i) { local int t[64]; t[__builtin_amdgcn_workitem_id_x()] = 1; "
    .. "out[0] = t[i]; }"
  local module = wavesh.load_string(kernels.compile("gfx1030", source, "-g -w"))
  test.equal(module:launch("k", { args = { module:buffer(4), 0 } }).warnings, {})
end)

test("bundles, plain and compressed", function()
  test.needs "clang-offload-bundler-22"
  local folder <close> = process.folder()
  for _, target in ipairs { "gfx900", "gfx1100" } do process.write(folder / target, kernels.compile(target, SOURCE)) end
  for _, flags in ipairs { "", "--compress" } do
    process.output(("cd %s && clang-offload-bundler-22 --type=o %s --output=bundle --input=/dev/null --input=gfx900 "
      .. "--input=gfx1100 --targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx900:xnack-,"
      .. "hipv4-amdgcn-amd-amdhsa--gfx1100"):format(folder.path, flags))
    local bytes = process.read(folder / "bundle")
    for _, target in ipairs { "gfx900", "gfx1100" } do
      test.equal(first_word(wavesh.load(folder / "bundle", { target = target })), 35)
    end
    test.fails("it has gfx900 gfx1100", wavesh.load_string, bytes)
    test.fails("no code for gfx942", wavesh.load_string, bytes, { target = "gfx942" })
    for size = 24, #bytes - 1, 97 do
      test.fails("truncated", wavesh.load_string, bytes:sub(1, size), { target = "gfx1100" })
    end
  end
end)

test("a code object cut anywhere is called truncated", function()
  local linked = kernels.link(kernels.compile("gfx900", SOURCE))
  for size = 4, #linked - 1, 13 do test.fails("truncated", wavesh.load_string, linked:sub(1, size)) end
end)

test("foreign files are named as such", function()
  test.fails("not for an AMD GPU", wavesh.load, os.getenv "WAVESH")
  test.fails("not a code object, an offload bundle or assembly", wavesh.load_string, "\x89PNG\r\n\x1a\n\0\0")
  test.fails("LLVM bitcode", wavesh.load_string, "BC\xc0\xde")
  test.fails("empty", wavesh.load_string, "")
  test.fails("No such file", wavesh.load, "/nonexistent.hsaco")
end)

test("names from a file are printable", function()
  local object = kernels.compile("gfx900", "kernel void abcdef(void) {}"):gsub("abcdef", "a\27[2J\xff")
  test.equal(wavesh.load_string(object):kernel().name, "a\\x1b[2J\\xff")
end)

test("assembly gives the same with CRLF, a byte-order mark and no last newline", function()
  local source = process.read(test.source .. "/examples/reduction.s")
  local saved = wavesh.load_string("\u{feff}" .. source:gsub("\n$", ""):gsub("\n", "\r\n"))
  test.equal(saved:kernel(), wavesh.load_string(source):kernel())
  test.equal(saved:kernel().parameters[3].name, "count")
  test.fails("line 60: the metadata is not valid YAML", wavesh.load_string, (source:gsub("%.name: total,", "]")))
end)

test("compressed debug sections give the same lines", function()
  local statements = {}
  for index = 1, 200 do statements[index] = ("out[%d] = %d;"):format(index, index) end
  local source = "kernel void k(volatile global int *out) {\n" .. table.concat(statements, "\n") .. "}"
  for _, finish in ipairs { tostring, kernels.link } do
    local wanted = wavesh.load_string(finish(kernels.compile("gfx1100", source, "-g"))):lines()
    test.equal(#wanted > 200, true)
    for _, flags in ipairs { "-g -gz=zlib", "-g -gz=zstd", "-gdwarf-4 -gz=zstd" } do
      local lines = wavesh.load_string(finish(kernels.compile("gfx1100", source, flags))):lines()
      test.equal({ #lines, lines[100].number }, { #wanted, wanted[100].number }, flags)
    end
  end
  local object = kernels.compile("gfx1100", source, "-g -gz=zstd")
  test.fails("a compressed section cannot be unpacked", wavesh.load_string, (object:gsub("%(\xb5\x2f\xfd", "none")))
end)

test("a launch names the symbols that the file uses and does not define, unless they are weak", function()
  local function warning(names, finish)
    local source = "extern global int " .. names:gsub("%a", ", %0"):sub(3) .. "; extern global int maybe "
      .. "__attribute__((weak)); kernel void k(global int *global *out) { out[0] = &maybe; "
      .. names:gsub("%a", "*++out = &%0; ") .. "}"
    local module = wavesh.load_string(finish(kernels.compile("gfx1030", source, "-fvisibility=default")))
    return module:launch("k", { args = { module:buffer(64) } }).warnings[1].message
  end
  test.equal(warning("a", tostring), "the file does not define a, so its address is 0")
  test.equal(warning("a", kernels.link), "the file does not define a, so its address is 0")
  test.equal((warning("abcdef", tostring):gsub("%f[%a]%a%f[%A]", "x")),
    "the file does not define x, x, x, x and others, so their addresses are 0")
end)
