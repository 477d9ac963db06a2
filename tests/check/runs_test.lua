-- The check of all paths against runs along all of them. Each branch of a random program takes the next bit of s20, so
-- every path has an input. WAVESH_PROGRAMS is how many programs each target gets.
local test = require "test"
local wavesh = require "wavesh"

local PROGRAMS, DECISIONS = tonumber(os.getenv "WAVESH_PROGRAMS") or 60, 6
local NEEDS_VALUES = { "unwritten", "lds-range" }

-- Each $ becomes the number of a register. The buffer's descriptor is all zeros, so its loads reach no memory.
local COMMON = { "v_mov_b32 v$, v$", "v_add_f32 v$, s$, v$", "v_rcp_f32 v$, v$", "s_mov_b32 s$, s$", "s_nop $",
  "v_readfirstlane_b32 s$, v$", "v_readlane_b32 s$, v$, s$", "v_mov_b32_dpp v$, v$ row_shr:1" }
local UNTIL_GFX11 = { "ds_read_b32 v$, v9", "buffer_load_dword v$, off, s[8:11], s$",
  "s_buffer_load_dword s$, s[8:11], 0", "buffer_store_dword v$, off, s[8:11], 0",
  "s_waitcnt vmcnt($)", "s_waitcnt lgkmcnt($)", "s_waitcnt 0", "s_waitcnt 0" }
local FROM_GFX12 = { "ds_load_b32 v$, v9", "buffer_load_b32 v$, off, s[8:11], s$", "s_buffer_load_b32 s$, s[8:11], 0",
  "s_wait_loadcnt $", "s_wait_dscnt $", "s_wait_loadcnt_dscnt 0", "s_wait_kmcnt 0" }

local INSTRUCTIONS = {
  gfx900 = UNTIL_GFX11,
  gfx942 = wavesh.list.join(UNTIL_GFX11, { "v_mfma_f32_4x4x1_16b_f32 v[0:3], v$, v$, v[0:3]" }),
  gfx1010 = wavesh.list.join(UNTIL_GFX11, { "s_waitcnt_depctr 0", "s_waitcnt_vscnt null, 0" }),
  gfx1100 = wavesh.list.join(UNTIL_GFX11, { "s_waitcnt_depctr 0" }),
  gfx1200 = wavesh.list.join(FROM_GFX12, { "s_wait_alu 0" }),
  gfx1250 = wavesh.list.join(FROM_GFX12, { "s_wait_xcnt 0", "v_nop" }),
}

local function random_program(pool, random)
  local length, lines, branches = random(4, 10), {}, 0
  for number = 1, length do
    local text = pool[random(#pool)]:gsub("%$", function() return random(0, 3) end)
    if branches < 3 and random(4) == 1 then
      text, branches = "s_add_u32 s20, s20, s20\ns_cbranch_scc1 l" .. random(length), branches + 1
    end
    lines[number] = ("l%d: %s"):format(number, text)
  end
  return table.concat(lines, "\n") .. "\ns_endpgm\n"
end

local function findings_of_runs(isa, source)
  local findings, code = {}, isa:assemble(source)
  for choices = 0, source:find "s20" and (1 << DECISIONS) - 1 or 0 do
    local wave <close> = isa:wave()
    wave:set("s20", choices << 32 - DECISIONS)
    local monitor <close> = wave:monitor { checks = true, disable = NEEDS_VALUES }
    wave:run(code)
    wavesh.list.extend(findings, monitor:findings())
  end
  return findings
end

-- After a finding the checks go on as if it had been mended, so which of several comes out can depend on the path.
local function is_among(found, findings)
  for _, finding in ipairs(findings) do
    local is_related = finding.first.text == found.first.text or finding.second.text == found.second.text
    if is_related and finding.kind == found.kind then return true end
  end
end

for target, own in pairs(INSTRUCTIONS) do
  test(target, function()
    local isa, pool, random, faulty = wavesh.target(target), wavesh.list.join(COMMON, own), wavesh.random(target), 0
    for _ = 1, PROGRAMS do
      local source = random_program(pool, random)
      local of_paths = wavesh.load_string(source, { target = isa }):check().findings
      local of_runs = findings_of_runs(isa, source)
      for _, found in ipairs(of_runs) do
        assert(is_among(found, of_paths), ("only a run finds that %s:\n%s"):format(found.message, source))
      end
      if of_paths[1] then
        assert(of_runs[1], ("no run finds that %s:\n%s"):format(of_paths[1].message, source))
        assert(of_paths[1].path, ("no path leads to %s:\n%s"):format(of_paths[1].message, source))
        faulty = faulty + 1
      end
    end
    assert(faulty > PROGRAMS // 10 and faulty < PROGRAMS * 9 // 10, faulty .. " programs have a fault")
  end)
end
