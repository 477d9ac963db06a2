-- The bits that an instruction reads and replaces, as the manuals describe each form.
local test = require "test"
local wavesh = require "wavesh"

local function shown(uses)
  local words = {}
  for _, use in ipairs(uses) do
    if use.vector then
      local masks = ("%x,"):rep(#use.masks):format(table.unpack(use.masks)):sub(1, -2)
      words[#words + 1] = use.name .. "=" .. masks .. (use.keeps_lanes and " in some lanes" or "")
    end
  end
  return table.concat(words, " ")
end

local function case(target, text, reads, writes, m0)
  test(target .. " " .. text, function()
    local wave = wavesh.target(target):wave()
    wave:set("m0", m0 or 0)
    local footprint = wave:footprint(text)
    test.equal({ shown(footprint.reads), shown(footprint.writes) }, { reads, writes })
  end)
end

test("M0 limits a flat access to LDS before gfx9, so it is read", function()
  for target, reads_m0 in pairs { gfx700 = true, gfx803 = true, gfx900 = false } do
    local reads = wavesh.target(target):wave():footprint("flat_load_dword v0, v[2:3]").reads
    test.equal(wavesh.list.find(wavesh.list.pluck(reads, "name"), "m0") ~= nil, reads_m0, target)
  end
end)

case("gfx900", "v_add_f16 v0, v1, v2", "v1=ffff v2=ffff", "v0=ffffffff")
case("gfx1010", "v_add_f16 v0, v1, v2", "v1=ffff v2=ffff", "v0=ffff")
case("gfx1100", "v_add_f16 v0.h, v1.h, v2.l", "v1=ffff0000 v2=ffff", "v0=ffff0000")
case("gfx1100", "v_pk_add_f16 v0, v1, v2 op_sel_hi:[0,1]", "v1=ffff v2=ffffffff", "v0=ffffffff")
case("gfx942", "v_pk_mul_f32 v[0:1], v[2:3], v[4:5] op_sel:[0,1] op_sel_hi:[0,1]",
  "v[2:3]=ffffffff,0 v[4:5]=0,ffffffff", "v[0:1]=ffffffff,ffffffff")
case("gfx900", "v_mov_b32_sdwa v0, v1 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_2",
  "v1=ff0000", "v0=ff00")
case("gfx900", "v_mov_b32_sdwa v0, v1 dst_sel:BYTE_1 dst_unused:UNUSED_PAD", "v1=ffffffff", "v0=ffffffff")
case("gfx942", "v_cvt_pk_fp8_f32 v0, v1, v2 op_sel:[0,0,1]", "v1=ffffffff v2=ffffffff", "v0=ffff0000")
case("gfx900", "v_mov_b32 v0, v1 row_shr:1", "v1=ffffffff", "v0=ffffffff in some lanes")
case("gfx900", "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:1", "v1=ffffffff", "v0=ffffffff")
case("gfx900", "v_writelane_b32 v0, s0, 3", "", "v0=ffffffff in some lanes")
case("gfx1100", "ds_load_u16_d16_hi v0, v1", "v1=ffffffff", "v0=ffff0000")
case("gfx1100", "ds_store_b8_d16_hi v1, v2", "v1=ffffffff v2=ff0000", "")
case("gfx1100", "buffer_load_d16_format_xyz v[0:1], off, s[0:3], 0", "", "v[0:1]=ffffffff,ffff")
case("gfx1200", "scratch_load_block v[0:31], off, off", "", "v[1:3]=ffffffff,0,ffffffff", 0xa)
case("gfx1100", "v_wmma_f16_16x16x16_f16 v[0:7], v[8:15], v[8:15], 0 op_sel:[0,0,1]",
  ("v[8:15]=" .. ("ffffffff"):rep(8, ",")):rep(2, " "), "v[0:7]=" .. ("ffff0000"):rep(8, ","))
