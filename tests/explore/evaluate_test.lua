local test = require "test"
local wavesh = require "wavesh"

test("evaluate packs inputs and outputs by point, and leaves the wave alone", function()
  local wave = wavesh.target("gfx1100"):wave()
  local options = { inputs = { "v1", "s2" }, outputs = { "v0", "vcc" }, lane = 7 }
  local results = wave:evaluate("v_add_co_u32 v0, vcc_lo, s2, v1", ("I4"):rep(4):pack(1, 2, 0xffffffff, 3), options)
  test.equal(results, ("I4"):rep(4):pack(3, 0, 2, 0xffffffff))
  test.equal({ wave:get("v0", 7), wave:get "s2" }, { 0, 0 })
  test.fails("8 bytes a point", wave.evaluate, wave, "v_nop", "abcd", options)
end)

test("pieces made in parallel arrive in order", function()
  local pieces = {}
  for index, piece in wavesh.in_parallel(7, function(index) return ("x"):rep(index * 30000) end, 3) do
    pieces[index] = #piece // 30000
  end
  test.equal(pieces, { 1, 2, 3, 4, 5, 6, 7 })
end)

test("a worker's error reaches the caller, after the pieces before it", function()
  local count = 0
  test.fails("piece 4", function()
    for _ in wavesh.in_parallel(9, function(index) return index == 4 and error "piece 4" or "" end, 2) do
      count = count + 1
    end
  end)
  test.equal(count, 3)
end)
