-- Registers, LDS and occupancy, against the figures that llc writes in its comments.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local TARGETS = {
  "gfx700", "gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010", "gfx1030", "gfx1100", "gfx1102",
  "gfx1150", "gfx1151", "gfx1200", "gfx1250",
}
local KERNELS = tonumber(os.getenv "WAVESH_KERNELS") or 12

local KERNEL = [[
@lds$N = addrspace(3) global [$LDS x i8] poison
define amdgpu_kernel void @k$N() "amdgpu-flat-work-group-size"="$ITEMS,$ITEMS" {
  call void asm sideeffect "v_mov_b32 v$V, s$S\0A$ACC", "s,~{v$V},~{s$S}$CLOBBER"(ptr addrspace(3) @lds$N)
  ret void
}
]]

-- LLVM counts the LDS and the SGPRs that are used, not the blocks that hold them. So LDS comes in whole blocks of every
-- target here, and SGPRs stay clear of the two counts where that shows.
local function source_for(target, random)
  local kernels, has_agprs = {}, target:find "^gfx9[04][8a2]" or target == "gfx950"
  for number = 1, KERNELS do
    local items = ({ 32, 64, 96, 128, 256, 320, 512, 1024 })[random(8)]
    local room = items > 512 and 63 or items > 256 and 84 or 255
    local agpr = has_agprs and random(2) == 1 and random(room)
    kernels[number] = KERNEL:gsub("%$(%u+)", {
      N = number, ITEMS = items, LDS = random(2) == 1 and 10240 * random(6) or 0, V = random(room),
      S = random(8, 72), ACC = agpr and "v_accvgpr_write_b32 a" .. agpr .. ", 0" or "",
      CLOBBER = agpr and ",~{a" .. agpr .. "}" or "",
    })
  end
  return table.concat(kernels)
end

local function compare(target, features)
  test.needs "llc-22"
  local command = { "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=" .. target, "-mattr=" .. features }
  local assembly = process.output(command, source_for(target, wavesh.random(target .. features)))
  local ours, count = {}, 0
  for _, report in ipairs(wavesh.load_string(assembly):check().functions) do ours[report.name] = report end
  for name, comments in assembly:gmatch "%.amdhsa_kernel (%w+).-; Kernel info:(.-; Occupancy: %d+)" do
    local function figure(label) return tonumber(comments:match("; " .. label .. ": (%d+)") or 0) end
    local report = ours[name]
    test.equal({ report.used.vgprs, report.used.agprs, report.lds_size, report.occupancy.waves },
      { figure "NumVgprs", figure "NumAgprs", figure "LDSByteSize", figure "Occupancy" }, name .. comments)
    count = count + 1
  end
  test.equal(count, KERNELS)
end

for _, target in ipairs(TARGETS) do
  test(target, function() compare(target, "") end)
  if target:find "^gfx1[0-2][03]0" then
    test(target .. " in wave64 and CU mode", function() compare(target, "+wavefrontsize64,+cumode") end)
  end
end

test("it names the limit", function()
  local function limits(vgprs, sgprs, lds)
    local source = ([[k: s_endpgm | .rodata | .amdhsa_kernel k | .amdhsa_next_free_vgpr %d | .amdhsa_next_free_sgpr %d
      .amdhsa_group_segment_fixed_size %d | .end_amdhsa_kernel]]):format(vgprs, sgprs, lds):gsub("|", "\n")
    local occupancy = wavesh.load_string(source, { target = "gfx900" }):check().functions[1].occupancy
    return { occupancy.waves, table.unpack(occupancy.limited_by) }
  end
  -- Without metadata a work-group may have 1024 items, and two of those fill 32 of a compute unit's 40 slots.
  test.equal(limits(8, 8, 0), { 8, "group_size" })
  test.equal(limits(65, 8, 0), { 3, "vgprs" })
  test.equal(limits(8, 102, 0), { 7, "sgprs" })
  test.equal(limits(64, 8, 40000), { 4, "vgprs", "lds" })
end)
