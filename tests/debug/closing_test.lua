-- Closing a handle that the library is still using. The sanitizers catch any use of freed memory here.
local kernels = require "kernels"
local test = require "test"
local wavesh = require "wavesh"

local isa = wavesh.target "gfx1100"
local CODE = "s_nop 0\nv_mov_b32 v0, 1\nv_mov_b32 v1, 2\ns_endpgm"

local function close(handle) local _ <close> = handle end

-- Makes it likely that freed memory is used again, and so that a use of it shows without a sanitizer.
local function churn()
  collectgarbage()
  for _ = 1, 4 do isa:wave():monitor { checks = true } end
end

for _, victim in ipairs { "wave", "monitor", "code", "inst" } do
  test("a wave's hook closes the " .. victim, function()
    local handles, calls = { wave = isa:wave(), code = isa:assemble(CODE) }, 0
    handles.monitor = handles.wave:monitor {
      checks = true,
      hook = function(_, inst)
        calls, handles.inst = calls + 1, inst
        if type(handles[victim]) == "userdata" then close(handles[victim]) end
        churn()
      end,
    }
    handles.wave:run(handles.code)
    test.equal(calls, victim == "monitor" and 1 or 4)
    if victim == "wave" then test.fails("has been closed", handles.wave.get, handles.wave, "v0") end
    if victim == "monitor" then test.fails("has been closed", handles.monitor.findings, handles.monitor) end
    if victim ~= "wave" then test.equal(handles.wave:get("v1", 0), 2) end
  end)
end

local CALLBACKS = {
  hook = function(session, callback) session:hook(callback) end,
  breakpoint = function(session, callback) session:break_at("k+4", callback) end,
  watchpoint = function(session, callback) session:watch({ register = "v1" }, callback) end,
}

for kind, install in pairs(CALLBACKS) do
  for _, victim in ipairs { "session", "module", "buffer", "wave" } do
    test(("a session's %s closes the %s"):format(kind, victim), function()
      local handles, calls = { module = kernels.assemble("gfx1100", CODE) }, 0
      handles.buffer = handles.module:buffer(4)
      local session = handles.module:debug("k", { group_size = 64, args = { handles.buffer }, checks = true })
      handles.session, handles.wave = session, session:wave()
      install(session, function()
        calls = calls + 1
        close(handles[victim])
        churn()
      end)
      if victim == "session" then
        test.fails("has been closed", session.continue, session)
      else
        test.equal(session:continue().reason, "end")
      end
      test.equal(calls > 0, true)
    end)
  end
end

test("a hook that takes itself away is not called again", function()
  local session, calls = kernels.assemble("gfx1100", CODE):debug("k", {}), 0
  session:hook(function()
    calls = calls + 1
    session:hook(nil)
    churn()
  end)
  test.equal({ session:continue().reason, calls }, { "end", 1 })
end)

test("a wave that is closed lasts as long as a snippet runs on it", function()
  local wave = isa:wave()
  local session = wavesh.load_string(CODE, { target = isa }):debug(nil, { wave = wave })
  close(wave)
  churn()
  test.equal({ session:continue().reason, session:wave():get("v1", 0) }, { "end", 2 })
  test.fails("has been closed", wave.get, wave, "v1")
end)

test("closing a session leaves a later one of the same dispatch alone", function()
  local dispatch = kernels.assemble("gfx1100", CODE):dispatch "k"
  local first, second = dispatch:debug(), dispatch:debug()
  close(first)
  test.equal(second:step(2).time, 2)
end)
