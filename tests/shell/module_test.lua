-- The module's fixed interface.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local isa = wavesh.target("gfx1100", { wave = 32 })

test("encode, decode and with", function()
  local inst = assert(isa:encode "v_pk_add_f16 v0, v1, v2")
  test.equal({ inst.text, inst.bytes, inst.format, inst.fields.op_sel_hi },
    { "v_pk_add_f16 v0, v1, v2", "\x00\x40\x0f\xcc\x01\x05\x02\x18", "VOP3P", 7 })
  test.equal(isa:decode(inst.bytes .. "more"), inst)
  test.equal(inst:with { op_sel = 2 }.text, "v_pk_add_f16 v0, v1, v2 op_sel:[0,1]")
  test.fails("nope", inst.with, inst, { nope = 1 })
end)

test("encode and decode return a diagnostic, and the rest raise one", function()
  local illegal = "v_fma_f32 v0, s1, s2, s3"
  local inst, why = isa:encode(illegal)
  test.equal({ inst, why.status }, { nil, "illegal" })
  test.equal(#isa:encode(illegal, { permissive = true }).warnings, 1)
  assert(select(2, isa:decode "\0\0"))
  test.fails(why.message, isa:wave().exec, isa:wave(), illegal)
  test.fails("permisive", isa.encode, isa, "s_nop 0", { permisive = true })
end)

test("registers hold raw bits, by lane", function()
  local wave, lanes = isa:wave(), {}
  for lane = 0, 31 do lanes[lane + 1] = lane * 3 end
  wave:set("v1", lanes)
  wave:set("v2", 0x7f800001)
  wave:run(isa:assemble "v_add_nc_u32 v0, 1, v1\nv_mov_b32 v3, v2\ns_mov_b32 s0, -1\ns_endpgm\ns_mov_b32 s0, 5")
  test.equal({ wave:get("v0", 31), wave:get("v3", 0), wave:get "s0", wave:get "exec" },
    { 94, 0x7f800001, 0xffffffff, 0xffffffff })
  test.equal(wavesh.target "gfx900":wave():get "exec", -1)
  test.fails("raw bits", wave.set, wave, "v0", 1.5)
  test.fails("each of 32 lanes", wave.set, wave, "v0", { 1, 2 })
  test.fails("no lane 32", wave.get, wave, "v0", 32)
end)

test("a run stops at its step limit", function()
  local wave = isa:wave()
  test.fails("1000", wave.run, wave, isa:assemble "forever: s_branch forever", { steps = 1000 })
  test.equal(wave.steps, 1000)
end)

test("typed values round to nearest even, and read back", function()
  local value = wavesh.value
  test.equal({ value.f16(2049), value.f16(2051), value.bf16(1), value.i8x4(-1, 0, 1, 2) },
    { 0x6800, 0x6802, 0x3f80, 0x020100ff })
  math.randomseed(1)
  for _ = 1, 2000 do
    local bits = math.random(0, 0x7f7fffff)
    test.equal(value.f32(tonumber(value.numbers_text("f32", bits))), bits)
  end
end)

test("foreign text stays text", function()
  assert(not wavesh.text.safe("a\27[2Jb\u{202e}"):find "[\27\u{202e}]")
  test.equal(wavesh.tabular.render({ "name" }, { { name = '=cmd,"x"' } }, "csv"), 'name\n"\'=cmd,""x"""\n')
  test.contains(wavesh.svg.escape '<a href="x">&', "&lt;a href=&quot;x&quot;&gt;&amp;")
  test.equal(wavesh.json.decode(wavesh.json.encode { 1 << 62 | 1, "\"\n" }), { 1 << 62 | 1, "\"\n" })
end)

test("a list of numbers is JSON with every digit, and so is one that has more in it", function()
  local encode = wavesh.json.encode
  test.equal(encode { 1, -2.0, -0.0, 0.1, 99999.0, math.mininteger }, "[1,-2.0,-0.0,0.1,99999.0,-9223372036854775808]")
  test.equal(encode { 1, math.huge, 0 / 0, "2" }, '[1,"inf","nan","2"]')
  test.equal(encode { 1, [3] = 3 }, "[1,null,3]")
  test.equal(wavesh.json.decode(encode { 7, unit = 8 }), { ["1"] = 7, unit = 8 })
end)

test("one differing lane of any register is found", function()
  local a = wavesh.target("gfx942"):wave()
  local b = a:clone()
  test.equal(wavesh.registers.differing(a, b), {})
  local names = { "v15", "v16", "v47", "v255", "a0", "a255", "s95", "s101", "ttmp15", "m0" }
  for _, name in ipairs(names) do b:set(name, 1, 63) end
  test.equal(wavesh.registers.differing(a, b), names)
  test.equal({ a:same(b, "v[0:7]"), a:same(b, "v[0:15]") }, { true, false })
end)

test("every function of the module has annotations", function()
  local annotated = process.output("cd " .. process.quote(test.source) .. " && find lua -name '*.lua' | xargs cat")
  local function check(name)
    local function file_in(folder) return io.open(("%s/lua/wavesh/%s/%s.lua"):format(test.source, folder, name)) end
    assert(file_in "explore" or file_in "lookup" or annotated:find("\nfunction [%w_.]+[.:]" .. name .. "%("), name)
  end
  for _, owner in ipairs { wavesh, wavesh.system, wavesh.Target, wavesh.Inst, wavesh.Wave } do
    for name, member in pairs(owner) do
      if type(member) == "function" and not package.preload["wavesh." .. name] then check(name) end
    end
  end
end)
