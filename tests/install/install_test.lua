-- What `make install` puts in place works by itself, from a folder that has nothing else.
local process = require "process"
local test = require "test"

local folder <close> = process.folder()
local prefix = folder / "prefix"

local function installed(command, input)
  local setting = ('cd %s && PREFIX=%s && unset LUA_PATH && PATH="$PREFIX/bin:$PATH" XDG_STATE_HOME="$PWD/state"')
  return process.output(setting:format(folder.path, prefix) .. " && export XDG_STATE_HOME && " .. command, input)
end

local function make(goal)
  local places = {
    bindir = "bin", libdir = "lib", includedir = "include", datarootdir = "share", datadir = "share",
    mandir = "share/man", docdir = "share/doc",
  }
  local command = { "env", "-u", "MAKEFLAGS", "make", "-s", "-C", test.build, goal, "DESTDIR=" }
  for name, place in pairs(places) do command[#command + 1] = ("%s=%s/%s"):format(name, prefix, place) end
  process.output(command)
end

test("make install", function() make "install" end)

test("the shell", function()
  test.contains(installed("wavesh -t gfx1100", "v1 = f32(2)\nv_add_f32 v0, 1.0, v1\n"), "0x40400000")
end)

test("the lessons", function() test.contains(installed "wavesh learn", "op_sel") end)

if not test.sanitized then -- a sanitized module would need a sanitized interpreter
  test("the module, in the stock interpreter", function()
    local script = 'print(require "wavesh".target "gfx1100":encode "s_endpgm".hex)'
    test.equal(installed('LUA_CPATH="$PREFIX/lib/lua/5.4/?.so" "$LUA" -', script), "bfb00000\n")
  end)
end

local function run_example(name, library, arguments)
  local flags = 'PKG_CONFIG_PATH="$PREFIX/lib/pkgconfig" pkg-config --cflags --libs ' .. library
    .. ' --define-variable=libdir="$PREFIX/lib" --define-variable=includedir="$PREFIX/include"'
  installed(('$CC $CFLAGS "$WAVESH_SOURCE/examples/%s.c" $(%s) -o example'):format(name, flags))
  return installed('LD_LIBRARY_PATH="$PREFIX/lib" ./example ' .. (arguments or ""))
end

test("the C examples, built with pkg-config", function()
  test.contains(run_example("c_api", "wavesh"), "v0 = 0x45004500")
  test.equal(run_example("review_diff", "wavesh-files", '"$WAVESH_SOURCE/examples/fold.diff"'),
    "add_shl: proved\ntop_byte: refuted\n")
end)

test("the libraries export their API and nothing else", function()
  local headers = installed 'cat "$PREFIX"/include/wavesh/*.h'
  local symbols = installed 'nm -D --defined-only "$PREFIX/lib/libwavesh.so" "$PREFIX/lib/libwavesh-files.so"'
  local declared, exported = { luaopen_wavesh = true }, {}
  for name in headers:gmatch "\nWSH_API [^(]-([%w_]+)%(" do declared[name] = true end
  for name in symbols:gmatch " T ([%w_]+)" do exported[name] = true end
  test.equal(exported, declared)
end)

test("make uninstall leaves no file", function()
  make "uninstall"
  test.equal(process.output { "find", prefix, "!", "-type", "d" }, "")
end)
