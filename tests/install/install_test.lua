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

test("the C example, built with pkg-config", function()
  local flags = 'PKG_CONFIG_PATH="$PREFIX/lib/pkgconfig" pkg-config --cflags --libs wavesh'
    .. ' --define-variable=libdir="$PREFIX/lib" --define-variable=includedir="$PREFIX/include"'
  installed(('$CC $CFLAGS "$WAVESH_SOURCE/examples/c_api.c" $(%s) -o c_api'):format(flags))
  test.contains(installed 'LD_LIBRARY_PATH="$PREFIX/lib" ./c_api', "v0 = 0x45004500")
end)

test("the library exports its API and nothing else", function()
  local headers = installed 'cat "$PREFIX"/include/wavesh/*.h'
  local symbols = installed 'nm -D --defined-only "$PREFIX/lib/libwavesh.so"'
  local declared, exported = {}, {}
  for name in headers:gmatch "\nWSH_API [^(]-([%w_]+)%(" do declared[name] = true end
  for name in symbols:gmatch " T ([%w_]+)" do exported[name] = true end
  test.equal(exported, declared)
end)

test("make uninstall leaves no file", function()
  make "uninstall"
  test.equal(process.output { "find", prefix, "!", "-type", "d" }, "")
end)
