-- One sequence, and the shortest instruction for it on each of several targets. Each is proved.
local wavesh = require "wavesh"

-- The majority of three bits, as SHA-256 needs it, and the sum of a word and a byte.
local MAJORITY = { "v_xor_b32 v4, v1, v2", "v_bfi_b32 v0, v4, v3, v2" }
local PLUS_BYTE = { "v_bfe_u32 v3, v1, 16, 8", "v_add3_u32 v0, v3, v2, 0" }

local function shortest(target, code)
  local best = wavesh.target(target):wave():shorten(code).candidates[1]
  assert(not best or best.verdict == "proved")
  print(("%-8s %s"):format(target, best and best.text or "none found"))
  return best and best.inst.mnemonic
end

assert(not shortest("gfx942", MAJORITY))
assert(shortest("gfx950", MAJORITY) == "v_bitop3_b32")
print()
assert(shortest("gfx1030", PLUS_BYTE) == "v_add_nc_u32") -- with an SDWA select, which gfx11 dropped
assert(shortest("gfx1100", PLUS_BYTE) ~= "v_add_nc_u32")
