-- printf and assert, from kernels that clang has linked with ROCm's own device libraries.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

-- Debian's may be older than the processor, which matters to none of what is used here.
local function libraries(target, version)
  test.needs("clang-22", "ld.lld-22")
  local folder = process.run("dpkg-query -L rocm-device-libs").out:match "([^\n]*)/ockl%.bc"
  if not folder then test.skip "rocm-device-libs is not installed" end
  local is_wave64, flags = wavesh.target(target).wave_size == 64, ""
  for _, name in ipairs { "opencl", "ockl", "oclc_abi_version_" .. version .. "00",
    "oclc_isa_version_" .. (is_wave64 and "900" or "1030"),
    "oclc_wavefrontsize64_" .. (is_wave64 and "on" or "off") } do
    flags = ("%s -Xclang -mlink-builtin-bitcode -Xclang %s/%s.bc"):format(flags, folder, name)
  end
  return ("-w -nogpulib -mcode-object-version=%d %s"):format(version, flags)
end

-- The libraries come in a second step: old ones define a printf, which would keep LLVM from lowering the calls.
local function opencl(target, source, version)
  local function clang(flags, input)
    local command = "clang-22 -O2 --target=amdgcn-amd-amdhsa -mcpu=%s -nogpulib -mcode-object-version=%d %s -c - -o -"
    return process.output(command:format(target, version, flags), input)
  end
  return clang("-x ir " .. libraries(target, version), clang("-x cl -cl-std=CL2.0 -emit-llvm", source))
end

-- assert sends its text as HIP's headers have it do.
local HIP = [[
#define device __attribute__((device))
#define kernel __attribute__((global))
#define ITEM __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
extern "C" device int printf(const char *, ...);
extern "C" device long __ockl_fprintf_stderr_begin();
extern "C" device long __ockl_fprintf_append_string_n(long, const char *, long, int);
#define SEND(message, text, is_last) __ockl_fprintf_append_string_n(message, text, sizeof text, is_last)
#define assert(condition) \
  if (!(condition)) { \
    SEND(SEND(__ockl_fprintf_stderr_begin(), "k.hip:7: Device-side assertion `%s' failed.\n", 0), #condition, 1); \
    __builtin_trap(); \
  }
]]

local function hip(target, source, flags)
  local command = "clang-22 -x hip --offload-arch=%s --cuda-device-only --no-gpu-bundle-output -nogpuinc -O1 %s %s "
    .. "-S - -o -"
  return process.output(command:format(target, libraries(target, 5), flags or ""), HIP .. source)
end

local function launch(code, options)
  local module = wavesh.load_string(code)
  local args = {}
  for index, value in ipairs(options.args or {}) do
    args[index] = type(value) == "string" and module:buffer(value) or value
  end
  options.args = args
  return module:launch(nil, options), args
end

test("OpenCL's scalars, strings and vectors, in code objects v4 and v5", function()
  local source = [[
    kernel void k(int i, float x) {
      printf("a: %d %hhd %hu %ld %#x|%-6.2f|%e %c %5s|%.2s|%s|%%\t%p\n", i, (char)(i - 200), (short)i, (long)i << 40,
             i, x, x * 0.1, 'c', "hi", "there", "", (global void *)0x40);
      printf("%.1v4hlf %v3hld %v2hhd %#v4hhx %v2lg\n", (float4)(x, 1, 2, 3), (int3)(i, 5, 6), (char2)(i, 7),
             (uchar4)(i), (double2)(x, 0.1));
      printf("plain\n");
    }]]
  for target, version in pairs { gfx900 = 4, gfx1100 = 5 } do
    test.equal(launch(opencl(target, source, version), { group_size = 1, args = { -3, 2.5 } }).printed.stdout,
      "a: -3 53 65533 -3298534883328 0xfffffffd|2.50  |2.500000e-01 c    hi|th||%\t0x40\n"
      .. "2.5,1.0,2.0,3.0 -3,5,6 -3,7 0xfd,0xfd,0xfd,0xfd 2.5,0.1\nplain\n")
  end
end)

local EACH = [[kernel void k(int *count) {
  count[ITEM] = printf("%d.%d %s %*.1f %lld\n", GROUP, ITEM,
                       ITEM & 1 ? "odd" : "a string that is longer than the 56 bytes of one hostcall's piece",
                       6, ITEM / 2.0, -1LL << 40);
}]]

local function line_of(group, item)
  local word = item & 1 == 1 and "odd" or "a string that is longer than the 56 bytes of one hostcall's piece"
  return ("%d.%d %s %6.1f %d\n"):format(group, item, word, item / 2, -1 << 40)
end

for _, kind in ipairs { "hostcall", "buffered" } do
  test("HIP's " .. kind .. " printf gives each line once, whatever the threads and the checks", function()
    local code = hip(kind == "hostcall" and "gfx1100" or "gfx942", EACH, "-mprintf-kind=" .. kind)
    local function run(threads, checks)
      local counts = ("\0"):rep(280)
      return launch(code, { groups = 3, group_size = 70, args = { counts }, threads = threads, checks = checks })
    end
    local first, args = run(1)
    local want, got = {}, wavesh.text.lines(first.printed.stdout)
    for index = 0, 209 do want[index + 1] = line_of(index // 70, index % 70):sub(1, -2) end
    for index, line in ipairs(got) do test.equal(tonumber(line:match "^%d"), (index - 1) // 70) end
    table.sort(want)
    table.sort(got)
    test.equal(got, want)
    local checked = run(4, true)
    test.equal({ run(4).printed, checked.printed, checked.findings }, { first.printed, first.printed, {} })
    if kind == "hostcall" then test.equal(string.unpack("<i4", args[1]:bytes(), 5), #line_of(2, 1)) end
  end)

  test("a format that means nothing is text, in " .. kind .. " printf", function()
    local module = wavesh.load_string(hip("gfx900", "kernel void k(char *format) { printf(format, 65, 66); }",
      "-mprintf-kind=" .. kind))
    for format, want in pairs {
      ["%n%c %d"] = "B %d", ["%2$d %m %"] = "%2$d %m %", ["%99999999999d %d"] = "%99999999999d 66",
      ["%s %s %s"] = "A B %s", ["%.*d"] = ("0"):rep(63) .. "66", ["%----++++3d|%v99d"] = "+65|%v99d",
    } do
      test.equal(module:launch(nil, { group_size = 1, args = { module:buffer(format .. "\0") } }).printed.stdout, want)
    end
  end)
end

test("a failed assert says where, and fails the run", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "k.s", hip("gfx900", [[
    namespace demo {
    template <class T> kernel void check(T n) { if (!ITEM) printf("in %d\n", GROUP); assert(GROUP * 64 + ITEM < n); }
    }
    template kernel void demo::check<int>(int);]]))
  local result = test.wavesh { "run", path, "100", "-g", "3" }
  test.equal(result.status, 1)
  test.contains(result.out, "in 0\nin 1\ndemo::check<int> on gfx900")
  test.contains(result.err, "k.hip:7: Device-side assertion `GROUP * 64 + ITEM < n' failed. (28 times)")
  test.contains(result.err, "group 1,0,0 wave 0 at ")
  test.contains(result.err, "lane 36 said: k.hip:7")
  test.equal(test.wavesh({ "run", path, "192", "-g", "3" }).status, 0)
end)

test("going back takes the output back, and a replay prints it once", function()
  local module = wavesh.load_string(hip("gfx900", [[kernel void k() { printf("one\n"); printf("two\n"); }]]))
  local session = module:debug(nil, { group_size = 1, groups = 2 })
  session:go_to_group(1)
  local function text() return session.dispatch:output().stdout end
  test.equal(text(), "one\ntwo\n")
  session:go_to_time(0)
  test.equal(text(), "")
  session:continue()
  test.equal(text(), "one\ntwo\none\ntwo\n")
end)

test("what was printed before a fault is shown, and a full buffer is told of", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "k.o", opencl("gfx900", [[
    kernel void k(global int *x, int n) { for (int i = 0; i < n; i++) printf("%4000d\n", i); *x = 1; }]], 5))
  local result = test.wavesh { "run", path, "null", "1", "-s", "1" }
  test.contains(result.out, "  0\n")
  test.contains(result.err, "may lack arguments")
  local flooded = launch(process.read(path), { group_size = 1, args = { "1234", 5000 } })
  test.contains(flooded.printed.warning.message, "is lost")
end)
