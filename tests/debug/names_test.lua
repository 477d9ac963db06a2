-- C++ names, demangled wherever they are shown and typed.
local kernels = require "kernels"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

test("a name has three forms, and one that is not mangled stays", function()
  local function forms(name)
    return { wavesh.demangle(name, "plain"), wavesh.demangle(name), wavesh.demangle(name, "signature") }
  end
  test.equal(forms "_ZN4blas5scaleIfEEvPKT_i",
    { "scale", "blas::scale<float>", "blas::scale<float>(float const*, int)" })
  test.equal(wavesh.demangle "_ZN4blas5tableE", "blas::table")
  test.equal(wavesh.demangle "_ZZ1fiE5count", "f(int)::count")
  test.equal(forms "_Zloop", { "_Zloop", "_Zloop", "_Zloop" })
end)

test("breakpoints take them, and stops, backtraces, listings and faults show them", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "k.o", kernels.compile("gfx900", [[
    namespace blas {
    __attribute__((noinline)) int get(global int *x) { return *x; }
    __attribute__((noinline)) int get(global char *x) { return *x; }
    }
    kernel void k(global int *x) { x[0] = blas::get(x) + blas::get((global char *)x + 4); }
  ]], "-cl-std=clc++"))
  local result = test.wavesh({}, table.concat({ ("debug %s i32[1]"):format(path), "break blas::get",
    "continue", "backtrace", "delete", "break blas::get(char AS1*)+4", "continue", "continue" }, "\n"))
  for _, part in ipairs { "Breakpoint 1 at blas::get and 1 other place", "#0  blas::get(int AS1*)\n",
    "blas::get(int AS1*):\n", "Breakpoint 2 at blas::get+0x4, wave 0" } do
    test.contains(result.out, part)
  end
  test.contains(result.err, "wave 0 at blas::get+0x4")
  test.equal((result.out .. result.err):find "_ZN", nil)
end)

test("wavesh equiv shows them, and picks a function by one", function()
  local folder <close> = process.folder()
  local body = ".type %s,@function\n%s:\nv_mov_b32 v0, 1\ns_setpc_b64 s[30:31]\n"
  local path = process.write(folder / "a.s", body:format("_ZN1a1fEi", "_ZN1a1fEi") .. body:format("_Z1gv", "_Z1gv"))
  local out = test.wavesh({ "equiv", "-t", "gfx900", "-f", "a::f", path, path }).out
  test.contains(out, "a::f(int)")
  test.contains(out, "1 proved")
end)
