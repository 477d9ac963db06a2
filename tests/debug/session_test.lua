-- Sessions in the Lua module. Going back is checked against a record that a hook made of a plain forward run.
local test = require "test"
local wavesh = require "wavesh"

-- Each work-item adds its neighbour wave's number to its own `rounds` times, through LDS and a call, and stores
-- the sum in every round.
local SOURCE = [[
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
mix:
    s_load_b64 s[4:5], s[0:1], 0
    s_load_b32 s6, s[0:1], 8
    v_lshlrev_b32 v1, 2, v0
    v_xor_b32 v2, 128, v1
    v_lshl_add_u32 v5, s2, 8, v1
    v_mov_b32 v3, v0
    s_waitcnt lgkmcnt(0)
round:
    ds_store_b32 v1, v0
    s_waitcnt lgkmcnt(0)
meet:
    s_barrier
    ds_load_b32 v4, v2
    s_waitcnt lgkmcnt(0)
    s_barrier
call:
    s_call_b64 s[8:9], add
keep:
    global_store_b32 v5, v3, s[4:5]
    s_sub_u32 s6, s6, 1
    s_cmp_lg_u32 s6, 0
    s_cbranch_scc1 round
done:
    s_endpgm
add:
    v_add_nc_u32 v3, v3, v4
    s_setpc_b64 s[8:9]
.rodata
.p2align 6
.amdhsa_kernel mix
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_kernarg_size 12
    .amdhsa_group_segment_fixed_size 256
    .amdhsa_wavefront_size32 1
    .amdhsa_next_free_vgpr 6
    .amdhsa_next_free_sgpr 10
.end_amdhsa_kernel
]]

local module = wavesh.load_string(SOURCE)
local function at(label) return module:symbol(label).address end
local function sum(item, rounds) return item + rounds * (item ~ 32) end

local function start(rounds, options)
  options = options or {}
  options.groups = options.groups or 3
  local output = module:buffer(256 * options.groups)
  options.group_size, options.args, options.checks = 64, { output, rounds }, true
  return module:debug("mix", options), output
end

local function where(stop) return { stop.reason, stop.group, stop.wave, stop.pc } end

test("continue runs to the end, with the right result and no finding", function()
  local session, output = start(2)
  test.equal(session:continue().reason, "end")
  test.equal(string.unpack("<I4", output:bytes(256 * 2 + 4 * 40, 4)), sum(40, 2))
  test.equal(session:findings(), {})
  test.equal(session:step().reason, "end")
end)

test("a breakpoint stops each wave once, at a barrier too", function()
  local session, stops = start(1), {}
  local point = session:break_at "meet"
  for stop in function() return session:continue() end do
    if stop.reason ~= "point" then break end
    test.equal({ stop.point, stop.pc }, { point, at "meet" })
    stops[#stops + 1] = stop.group .. "." .. stop.wave
  end
  test.equal(table.concat(stops, " "), "0.0 0.1 1.0 1.1 2.0 2.1")
end)

test("places have names", function()
  local session = start(1)
  test.equal(session:locate "add+4", { at "add" + 4 })
  test.equal(session:locate(("0x%x"):format(at "keep" - module.base)), { at "keep" })
  test.equal(session:locate "13", { at "meet" })
  test.equal(session:locate [[/^s_barrier$/]], { at "meet", at "call" - 4 })
  test.fails("did you mean round?", session.locate, session, "rount")
  test.fails("no instruction starts", session.locate, session, "keep+4")
  test.fails("no instruction matches", session.locate, session, "/v_wmma/")
  test.fails("no code from line 99", session.locate, session, "99")
end)

test("a condition picks the stop, and its error is the move's", function()
  local session = start(3)
  local point = session:break_at("keep", function(wave, _, number, group)
    return group == 1 and number == 1 and wave:get "s6" == 2
  end)
  test.equal(where(session:continue()), { "point", 1, 1, at "keep" })
  test.equal(session:wave():get("v3", 5), sum(37, 2))
  session:delete(point)
  point = session:break_at("done", function() error "my own" end)
  test.fails("my own", session.continue, session)
  session:delete(point)
  session:break_at("add", function() return session:step() end)
  test.fails("its own session", session.continue, session)
end)

test("step stays with its wave across a barrier, past the other's breakpoints", function()
  local session = start(1)
  session:run_to "meet"
  session:break_at "round"
  test.equal(where(session:step()), { "arrived", 0, 0, at "meet" + 4 })
  assert(session:place(1).steps > 0)
end)

test("next goes over a call, step goes in, and finish comes out", function()
  local session = start(2)
  session:run_to "call"
  test.equal(where(session:next()), { "arrived", 0, 0, at "keep" })
  session:run_to "call"
  test.fails("not inside a call", session.finish, session)
  test.equal({ session:step().pc, session:place().depth }, { at "add", 1 })
  test.equal({ session:finish().pc, session:place().depth }, { at "keep", 0 })
end)

test("the calls that have not returned are listed, after going back too", function()
  local snippet = wavesh.load_string("s_call_b64 s[0:1], outer\ns_endpgm\nouter: s_call_b64 s[2:3], inner\n"
    .. "s_setpc_b64 s[0:1]\ninner: s_setpc_b64 s[2:3]", { target = "gfx1100" })
  local session, base = snippet:debug(), snippet.base
  for _, calls in ipairs { { base }, { base + 8, base }, { base }, {} } do
    session:step()
    test.equal(session:calls(), calls)
  end
  session:back(2)
  test.equal(session:calls(), { base + 8, base })
end)

test("a wave that has ended can be inspected, and the next step moves on", function()
  local session = start(1)
  session:focus(1)
  test.equal(where(session:step(1000)), { "wave_ended", 0, 1, at "done" })
  test.equal(session:wave():get("v3", 0), sum(32, 1))
  repeat until session:step().group == 1
  test.equal(session:place().steps, 0)
  test.fails("no wave 2", session.focus, session, 2)
end)

test("watchpoints see a lane, global memory and LDS change", function()
  local session, output = start(2)
  session:run_to "round"
  local point = session:watch({ register = "v3", lane = 7 }, function(_, _, number) return number == 0 end)
  local stop = session:continue()
  test.equal({ stop.pc, stop.change }, { at "add" + 4, { offset = 0, lane = 7, old = 7, new = sum(7, 1) } })
  session:delete(point)
  point = session:watch { address = output.address + 256 + 4 * 33, size = 8 }
  stop = session:continue()
  test.equal({ stop.group, stop.wave, stop.change.new }, { 1, 1, sum(33, 1) })
  session:delete(point)
  session:watch { space = "lds", address = 4 * 34 }
  stop = session:continue()
  test.equal({ stop.group, stop.wave, stop.change.new }, { 2, 1, 34 })
  test.fails("lanes 0 to 31", session.watch, session, { register = "v3", lane = 32 })
  assert(not pcall(session.watch, session, { address = 8 }))
end)

-- For each time: the wave that ran then, and the state that it and memory were in.
local function record(rounds, every)
  local moments, time, output = {}, 0, nil
  local session
  session, output = start(rounds, {
    history = false,
    hook = function(wave, inst, number, group)
      time = session:place().time
      if time % every == 0 and inst.mnemonic ~= "s_barrier" then
        moments[#moments + 1] = { time = time, wave = number, group = group, pc = wave.pc, v3 = wave:get "v3",
          memory = output:bytes() }
      end
    end,
  })
  session:continue()
  return moments
end

local function check_moment(session, output, moment)
  test.equal(session:go_to_time(moment.time).time, moment.time)
  test.equal(output:bytes(), moment.memory)
  if session:place().group ~= moment.group then return end -- the last group is still resident
  test.equal({ session:place(moment.wave).pc, session:wave(moment.wave):get "v3" }, { moment.pc, moment.v3 })
end

test("every moment can be reached again, in any order", function()
  local moments, session, output = record(2, 1), start(2)
  session:continue()
  math.randomseed(7)
  for _ = 1, 300 do check_moment(session, output, moments[math.random(#moments)]) end
end)

test("history keeps within its bound, and reaches all of a long run", function()
  local BOUND = 1 << 20
  local moments, session, output = record(12000, 80021), start(12000, { history = BOUND })
  local finish = session:continue().time
  local history = session:history()
  assert(history.size <= BOUND and history.checkpoints > 2 and history.checkpoints < finish >> 16, history.checkpoints)
  for index = #moments, 1, -1 do check_moment(session, output, moments[index]) end
  test.equal(output:bytes(), ("\0"):rep(output.size))
end)

test("back undoes step", function()
  local session, path = start(2), {}
  session:go_to_group(1)
  session:focus(1)
  repeat
    path[#path + 1] = { session:place().pc, session:wave():get "v3" }
  until session:step().reason ~= "arrived"
  for index = #path, 1, -1 do
    test.equal(where(session:back()), { "arrived", 1, 1, path[index][1] })
    test.equal(session:wave():get "v3", path[index][2])
  end
  test.equal(session:back().reason, "wave_start")
  session:step(9)
  test.equal(session:back(4).steps, 5)
  test.equal({ session:back(99).reason, session:place().steps }, { "wave_start", 0 })
end)

test("reverse-continue meets the stops of continue, last first", function()
  local session, stops = start(2), {}
  session:break_at "meet"
  session:break_at "add"
  for stop in function() return session:continue() end do
    if stop.reason ~= "point" then break end
    stops[#stops + 1] = where(stop)
  end
  test.equal(#stops, 24)
  for index = #stops, 1, -1 do test.equal(where(session:reverse_continue()), stops[index]) end
  test.equal(where(session:reverse_continue()), { "start", 0, 0, at "mix" })
end)

test("who names the last write, and leaves the session where it was", function()
  local session, output = start(2)
  session:go_to_group(1)
  test.equal(session:who { register = "v3", lane = 5 }, nil)
  session:run_to "keep"
  local before = session:place()
  test.equal(session:who({ register = "v3", lane = 5 }).address, at "add")
  test.equal(session:who({ register = "s[4:5]" }).address, at "mix")
  local store = session:who { address = output.address + 4 * 40 }
  test.equal({ store.address, store.group, store.wave }, { at "keep", 0, 1 })
  test.equal(session:who({ space = "lds", address = 4 * 40 }).wave, 1)
  test.equal(session:place(), before)
end)

test("who counts only the lanes that were on", function()
  local snippet = wavesh.load_string("v_mov_b32 v1, 0\ns_mov_b32 exec_lo, 2\nv_mov_b32 v1, 0", { target = "gfx1100" })
  local session = snippet:debug()
  test.equal(session:step(3).reason, "end")
  test.equal(session:who({ register = "v1", lane = 0 }).time, 0)
  test.equal(session:who({ register = "v1", lane = 1 }).time, 2)
end)

test("previous gives the wave from before the last instruction", function()
  local session = start(1)
  test.equal(session:previous(), nil)
  session:run_to "add+4"
  local last = session:previous()
  test.equal({ last.inst.mnemonic, last.before:get("v3", 1), session:wave():get("v3", 1) },
    { "v_add_nc_u32", 1, sum(1, 1) })
end)

test("a change by hand is part of history", function()
  local session, output = start(2, { groups = 1 })
  session:run_to "call"
  session:wave():set("v3", 1000, 1)
  session:wave():exec "v_add_nc_u32 v3, 1, v3"
  test.equal(session:place().pc, at "call")
  test.equal(session:who({ register = "v3", lane = 1 }).assigned, true)
  for _ = 1, 2 do
    session:continue()
    test.equal(string.unpack("<I4", output:bytes(4, 4)), 1001 + 2 * 33)
    session:go_to_time(0)
  end
end)

test("a change to memory starts history again", function()
  local session, output = start(2)
  local time = session:run_to("keep").time
  output:write "1234"
  session:step(3)
  test.equal({ session:back(5).reason, session:place().time, output:bytes(0, 4) }, { "start", time, "1234" })
end)

test("after a fault the state can be inspected, and gone back from", function()
  local session = module:debug("mix", { groups = 2, group_size = 64, args = { module:buffer(256), 1 } })
  local stop = session:continue()
  test.equal({ stop.reason, stop.group, stop.pc, stop.fault.status }, { "fault", 1, at "keep", "fault" })
  test.equal(session:who({ register = "v5", lane = 0 }).text, "v_lshl_add_u32 v5, s2, 8, v1")
  test.equal(session:continue().reason, "fault")
  test.equal(session:back().pc, at "add" + 4)
end)

test("the step limit stops a run", function()
  test.equal(start(1000, { steps = 50 }):continue().fault.status, "limit")
end)

test("without history there is no way back", function()
  local session = start(1, { history = false })
  session:step()
  test.fails("no history", session.back, session)
  test.fails("no history", session.who, session, { register = "v3" })
end)

test("a launch's hook and statistics hear each instruction once", function()
  local calls = 0
  local result = module:launch("mix", {
    groups = 2, group_size = 64, args = { module:buffer(512), 3 }, statistics = true,
    hook = function() calls = calls + 1 end,
  })
  local each_wave = 7 + 3 * 13 + 1
  test.equal({ calls, result.steps, result.statistics.instructions }, { 4 * each_wave, 4 * each_wave, 4 * each_wave })
end)

test("a session stops at a finding when asked", function()
  local session = wavesh.load_string("s_nop 0\nds_load_b32 v1, v7\ns_nop 0", { target = "gfx1100" }):debug(nil,
    { checks = true })
  session:break_on_finding()
  test.equal({ session:continue().steps, #session:findings() }, { 2, 1 })
  session:back()
  test.equal(session:findings(), {})
end)
