-- Following a value back to the instruction that made it.
local test = require "test"
local wavesh = require "wavesh"

-- Runs the lines, which have bars between them, with the lane's number in v0 and a buffer of 1, 2, 3... at s[0:1].
local function finished(target, code)
  local module = wavesh.load_string((code:gsub("|", "\n")), { target = target })
  local wave, bytes = module.target:wave(), {}
  wave:share_memory(module)
  for index = 1, 1024 do bytes[index] = string.pack("<I4", index) end
  wave:set("s[0:1]", module:buffer(table.concat(bytes)).address)
  for lane = 0, wave.lanes - 1 do wave:set("v0", lane, lane) end
  local session = module:debug(nil, { wave = wave })
  test.equal(session:continue().reason, "end")
  return session
end

-- "1:v2[5] 0:v1[4] made": the time and the place of each write, and how the trail ends.
local function story(session, start)
  local function name(place)
    if not place.register then
      local offset = place.space == "global" and place.address & 0xffffffff or place.address
      return ("%s+%d/%d"):format(place.space, offset, place.size)
    end
    local part = place.size < 4 and (".%d/%d"):format(place.byte, place.size) or ""
    return place.register .. (place.lane and "[" .. place.lane .. "]" or "") .. part
  end
  local trail, words = session:follow(start), {}
  for index, write in ipairs(trail.writes) do words[index] = write.time .. ":" .. name(write.place) end
  words[#words + 1] = trail.origin == "given" and "given " .. name(trail.source) or trail.origin
  return table.concat(words, " ")
end

local MAKE = "v_mul_u32_u24 v1, 0x10203, v0|"

for _, case in ipairs {
  { "gfx900", "v_mov_b32 v2, v1|v_mov_b32 v1, 0|v_mov_b32 v9, v2", "3:v9[5] 1:v2[5] 0:v1[5] made" },
  { "gfx900", "v_add_u32 v9, 0, v1", "1:v9[5] made" },
  { "gfx900", "v_and_b32 v9, 0x7fffffff, v1", "1:v9[5] made" },
  { "gfx900", "v_mov_b32 v9, v1 row_shr:2", "1:v9[5] 0:v1[3] made" },
  { "gfx900", "v_mov_b32 v9, v1|v_mov_b32 v9, v0 row_shr:6", "1:v9[5] 0:v1[5] made" },
  { "gfx900", "v_mov_b32 v9, v7 row_shr:1", "1:v9[5] given v7[4]" },
  { "gfx900", "s_mov_b64 vcc, 32|v_cndmask_b32 v9, v0, v1, vcc", "2:v9[5] 0:v1[5] made" },
  { "gfx900", "s_mov_b64 vcc, 16|v_cndmask_b32 v9, v0, v1, vcc", "2:v9[5] given v0[5]" },
  { "gfx900", "v_readlane_b32 s4, v1, 40|s_mov_b64 s[6:7], s[4:5]|v_writelane_b32 v9, s6, 5",
    "3:v9[5] 2:s6 1:s4 0:v1[40] made" },
  { "gfx900", "v_mov_b32 v2, 36|ds_bpermute_b32 v9, v2, v1", "2:v9[5] 0:v1[9] made" },
  { "gfx900", "ds_swizzle_b32 v9, v1 offset:swizzle(SWAP,2)", "1:v9[5] 0:v1[7] made" },
  { "gfx900", "v_swap_b32 v9, v1", "1:v9[5] 0:v1[5] made" },
  { "gfx900", "v_lshlrev_b32 v9, 16, v1", "1:v9[5].2/2 0:v1[5].0/2 made" },
  { "gfx900", "s_mov_b32 s4, 0x07060302|v_perm_b32 v9, v0, v1, s4", "2:v9[5].0/2 0:v1[5].2/2 made" },
  { "gfx900", "v_mov_b32_sdwa v9, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE", "1:v9[5].2/2 0:v1[5].0/2 made" },
  { "gfx900", "v_lshlrev_b32 v2, 3, v0|ds_write2_b32 v2, v0, v1 offset1:1|ds_read_b64 v[8:9], v2 offset:8",
    "3:v9[5] 2:lds+52/4 0:v1[6] made" },
  { "gfx900", "ds_write_b32 v7, v1|ds_read_b32 v9, v7", "2:v9[5] 1:lds+0/4 0:v1[63] made" },
  { "gfx900", "ds_add_u32 v7, v1|ds_read_b32 v9, v7", "2:v9[5] 1:lds+0/4 made" },
  { "gfx900", "v_lshlrev_b32 v2, 1, v0|global_store_short_d16_hi v2, v1, s[0:1]|global_load_ushort v9, v2, s[0:1]",
    "3:v9[5].0/2 2:global+10/2 0:v1[5].2/2 made" },
  { "gfx900", "s_load_dwordx2 s[4:5], s[0:1], 16|v_mov_b32 v9, s5", "2:v9[5] 1:s5 given global+20/4" },
  { "gfx942", "v_accvgpr_write_b32 a3, v1|v_accvgpr_read_b32 v9, a3", "2:v9[5] 1:a3[5] 0:v1[5] made" },
  { "gfx942", "v_mfma_f32_4x4x1_16b_f32 v[8:11], v6, v7, 0|v_mov_b32 v2, v9", "1:v9[5] made" },
  { "gfx942", "v_lshlrev_b32 v2, 3, v0|global_load_lds_dword v2, s[0:1]|v_lshlrev_b32 v2, 2, v0|ds_read_b32 v9, v2",
    "4:v9[5] 2:lds+20/4 given global+40/4" },
  { "gfx950", "v_permlane32_swap_b32 v1, v9", "1:v9[5] 0:v1[37] made" },
  { "gfx1100", "v_dual_add_f32 v8, v0, v0 :: v_dual_mov_b32 v9, v1", "1:v9[5] 0:v1[5] made" },
  { "gfx1100", "v_permlanex16_b32 v9, v1, 0, 0", "1:v9[5] 0:v1[16] made" },
  { "gfx1100", "scratch_store_b32 off, v1, off offset:8|scratch_load_b32 v9, off, off offset:8",
    "2:v9[5] 1:scratch+8/4 0:v1[5] made" },
} do
  local target, code, want = table.unpack(case)
  test(code, function() test.equal(story(finished(target, MAKE .. code), { register = "v9", lane = 5 }), want) end)
end

test("each half of a register has its own past", function()
  local session = finished("gfx1100", MAKE .. "v_mov_b16 v9.l, v1.h|v_mov_b16 v9.h, v0.l")
  test.equal(story(session, { register = "v9.l", lane = 5 }), "1:v9[5].0/2 0:v1[5].2/2 made")
  test.equal(story(session, { register = "v9.h", lane = 5 }), "2:v9[5].2/2 given v0[5].0/2")
end)

test("a tensor move is followed to its source", function()
  -- A tile of 8 dwords from the third on, into LDS at 64.
  local session = finished("gfx1250", "s_mov_b32 s4, 1|s_mov_b32 s5, 64|"
    .. "s_add_co_u32 s6, s0, 8|s_or_b32 s7, s1, 1 << 31|"
    .. "s_mov_b32 s8, 2 << 16|s_mov_b32 s9, 8 << 16|s_mov_b32 s10, 1 << 16|s_mov_b32 s11, 8 << 16|s_mov_b32 s12, 1|"
    .. "tensor_load_to_lds s[4:7], s[8:15]|ds_load_b32 v9, v7 offset:68")
  test.equal(story(session, { register = "v9" }), "10:v9[0] 9:lds+68/4 given global+12/4")
end)

test("a long chain of copies ends at the limit, and a change by hand ends one too", function()
  local session = finished("gfx900",
    "s_movk_i32 s4, 300|loop: v_swap_b32 v9, v0|s_sub_u32 s4, s4, 1|s_cbranch_scc0 loop")
  local trail = session:follow { register = "v9" }
  test.equal({ trail.origin, #trail.writes }, { "lost", 256 })
  session:back(4)
  session:wave():set("v0", 77)
  session:continue()
  test.equal(session:follow({ register = "v9" }).origin, "assigned")
  test.fails("within one", session.follow, session, { register = "v[0:1]" })
  test.fails("lanes 0 to 63", session.follow, session, { register = "v0", lane = 64 })
end)

test("a trail crosses waves, leaves the session where it was, and each write can be gone to", function()
  local module = wavesh.load(test.source .. "/examples/neighbours.s")
  local out = module:buffer(256)
  local session = module:debug(nil, { group_size = 64, args = { out } })
  session:break_at("done", function(_, _, number) return number == 0 end)
  local stop = session:continue()
  local writes = session:follow({ register = "v4", lane = 5 }).writes
  test.equal({ wavesh.list.pluck(writes, "wave"), writes[3].place.lane }, { { 0, 1, 1 }, 5 })
  test.equal(writes[3].text, "v_add_nc_u32_e32 v3, v3, v4")
  test.equal({ session:place().time, session:place().wave }, { stop.time, stop.wave })
  for _, write in ipairs(writes) do
    local there = session:go_to_instruction(write.time)
    test.equal({ there.reason, there.wave, there.pc, there.time }, { "arrived", write.wave, write.address, write.time })
  end
  local last = session:go_to_time(1000).time
  test.equal({ session:go_to_instruction(last).time, session:go_to_instruction(last - 1).time }, { last, last - 1 })
end)

test("who prints the trail, and goto turns to its wave and lane", function()
  local lines = { ("debug %s/examples/neighbours.s out=u32[64] -s 64"):format(test.source), "until done", "who v4[5]" }
  local out = test.wavesh({}, table.concat(lines, "\n")).out
  lines[3] = "who v4[5]\ngoto " .. out:match "The instruction at time (%d+) made it"
  test.contains(test.wavesh({}, table.concat(lines, "\n")).out, "neighbours.s:16, wave 1 of group 0, lane 5")
  lines[3] = "who --last v4[5]"
  test.equal(test.wavesh({}, table.concat(lines, "\n")).out:find "made it", nil)
end)

test("who, watch and x take an element of a buffer, as --expect names it", function()
  local function after_run(lines)
    local start = "debug %s/examples/softmax.s x=f32[2,8]:i y=f32[2,8] -g 2 -s 8\n%s"
    return test.wavesh({}, start:format(test.source, lines))
  end
  for _, element in ipairs { "y[1][2]", "y[1,2]", "y[10]", "y[2*5]" } do
    test.contains(after_run("continue\nwho " .. element).out, "in y+0x28 came through")
  end
  test.contains(after_run("watch y[1][2]\ncontinue").out, "y+0x28 changed")
  test.contains(after_run("x x[1][5] 1").out, "x+0x34:  13.0")
  test.contains(after_run("x x+8 1").out, "x+0x8:  2.0")
  for _, element in ipairs { "y[2][0]", "y[0][8]", "y[16]", "y[-1]", "y[0][0][0]", "y[0.5]" } do
    test.contains(after_run("who " .. element).err, "there is no " .. element)
  end
end)
