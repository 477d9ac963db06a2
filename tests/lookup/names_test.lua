-- Looking up by LLVM's names and by number, and the other names of types and targets.
local llvm = require "llvm"
local machine_ir = require "machine_ir"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local machine_names = require "wavesh.lookup.machine_names"

local function found(target, word, options)
  return wavesh.list.pluck(wavesh.target(target):find(word, options), "id")
end

for _, name in ipairs { "gfx700", "gfx803", "gfx900", "gfx950", "gfx1030", "gfx1100", "gfx1250" } do
  test("each opcode of " .. name .. " is found by the name that llvm-mc gives it", function()
    test.needs "llvm-mc-22"
    local isa, lines = wavesh.target(name), {}
    for index, mnemonic in ipairs(isa:mnemonics()) do lines[index] = isa:opcode(mnemonic).example end
    local listing, count = process.run(llvm.mc(isa, "-show-inst"), table.concat(lines, "\n")).out, 0
    for mnemonic, llvm_name in listing:gmatch "\t(%l[%w_]+)[^\n]-<MCInst #%d+ ([%w_]+)" do
      test.equal(machine_names(llvm_name)[1] or isa:opcode(llvm_name).id, isa:opcode(mnemonic).id, llvm_name)
      count = count + 1
    end
    assert(count > 0.95 * #lines)
  end)
end

test("a pseudo-instruction is the opcode that llc prints for it", function()
  local isa, lines = wavesh.target "gfx900", {
    "v0 = V_ADD_U32_e64 v1, v2, 0, implicit $exec",
    "v0 = V_ADD_I32_e64 v1, v2, 0, implicit $exec",
    "v0 = V_MAD_U16_e64 v1, v2, v3, 0, implicit $exec",
  }
  local printed = machine_ir.compile("gfx900", { lines }, { "-start-before=post-RA-hazard-rec" })[1]
  for index, line in ipairs(lines) do
    test.equal(isa:info(line:match "V_%S+").id, isa:opcode(printed[index]:match "%S+").id)
  end
end)

test("a mnemonic in capitals is the target's own", function()
  test.equal(wavesh.target "gfx803":info "V_ADD_U32".id, "v_add_co_u32")
end)

-- Each call, on a target that has it. Its arguments are a float f, a half h, a double d, an int i and a pointer l.
for target, calls in pairs {
  gfx950 = {
    "rcpf(f)", "rcp(d)", "rcph(h)", "cosh(h)", "exp2f(f)", "logf(f)", "fmed3f(f, f * 2, f * 3)", "classf(f, i)",
    "perm(i, i * 3, i * 5)", "ubfe(i, i * 3, i * 5)", "lerp(i, i * 3, i * 5)", "mbcnt_hi(i, i)", "frexp_expf(f)",
    "cvt_pk_i16(i, i * 3).x", "cvt_pkrtz(f, f * 3).x", "udot8(i, i * 3, i, 1)", "ds_bpermute(i, i)",
    "ds_faddf(l, f, 0, 0, 0)", "readfirstlane(i)", "mfma_f64_4x4x4f64(d, d, d, 0, 0, 0)", "s_getpc()",
  },
  gfx1200 = { "sudot4(1, i, 0, i * 3, i, 1)", "permlanex16(i, i, 1, 2, 0, 0)", "cvt_pk_f32_bf8(i, 0)[0]" },
} do
  test("builtins and their intrinsics name what clang makes of them on " .. target, function()
    test.needs "clang-22"
    local isa, functions = wavesh.target(target), { "#pragma OPENCL EXTENSION cl_khr_fp16 : enable" }
    for index, call in ipairs(calls) do
      functions[index + 1] =
        ("double f%d(float f, half h, double d, int i, __local float *l) { return __builtin_amdgcn_%s; }")
          :format(index, call)
    end
    local function compiled(...)
      local command = { "clang-22", "-x", "cl", "--target=amdgcn-amd-amdhsa", "-mcpu=" .. target, "-nogpulib", "-O1" }
      return process.output(wavesh.list.join(command, { "-S", "-o", "-", "-", ... }), table.concat(functions, "\n"))
    end
    local assembly, ir = compiled(), compiled "-emit-llvm"
    for index, call in ipairs(calls) do
      local emitted = {}
      for mnemonic in assembly:match(("\nf%d:.-\n%%.Lfunc_end"):format(index)):gmatch "\n\t(%l[%w_]+)" do
        emitted[isa:opcode(mnemonic).id] = true
      end
      local builtin = "__builtin_amdgcn_" .. call:match "^[%w_]+"
      local intrinsic = ir:match(("@f%d%%(.-\n}"):format(index)):match "llvm%.amdgcn%.[%w.]+"
      for _, name in ipairs { builtin, intrinsic } do
        local any = false
        for _, id in ipairs(found(target, name)) do any = any or emitted[id] end
        assert(any, name)
        assert(emitted[isa:info(name).id] or isa:info(name).also, name)
      end
    end
  end)
end

test("an intrinsic's types choose among its instructions", function()
  test.equal(found("gfx1100", "llvm.amdgcn.rcp"), { "v_rcp_f16", "v_rcp_f32", "v_rcp_f64" })
  test.equal(found("gfx1100", "llvm.amdgcn.rcp.f64"), { "v_rcp_f64" })
  test.equal(found("gfx1100", "llvm.amdgcn.raw.ptr.buffer.load.v4f32"), { "buffer_load_b128" })
  test.equal(found("gfx1100", "llvm.amdgcn.struct.buffer.store.format.v2f32"), { "buffer_store_format_xy" })
  test.equal(found("gfx1100", "llvm.amdgcn.s.buffer.load.v2i32"), { "s_buffer_load_b64" })
  test.equal(found("gfx1100", "llvm.amdgcn.image.sample.lz.2d.v4f32.f32"), { "image_sample_lz" })
  test.equal(wavesh.target "gfx1100":info "llvm.amdgcn.rcp".also, { "v_rcp_f16", "v_rcp_f64" })
end)

test("an intrinsic that is no instruction is refused", function()
  local isa = wavesh.target "gfx1100"
  test.fails("knows no instruction", isa.info, isa, "llvm.amdgcn.workitem.id.x")
  test.fails("knows no instruction", isa.info, isa, "llvm.ctpop.i32")
  test.fails("unknown instruction", isa.info, isa, "V_ADD_F32_e65")
end)

-- The numbers are those of the RDNA3 manual, section 16.
test("an opcode is found by its number in each encoding", function()
  test.equal(found("gfx1100", "0x3", { format = "VOP2" }), { "v_add_f32" })
  test.equal(found("gfx1100", "259", { format = "VOP3" }), { "v_add_f32" })
  test.equal(wavesh.target "gfx1100":info "597".mnemonic, "v_add3_u32")
  test.contains(test.wavesh { "-c", "info 3" }.out, "v_add_f32 in VOP2")
  test.contains(test.wavesh { "-c", "info 5000" }.err, "has no opcode 5000")
end)

-- 1.0 has the bias as its exponent: the OCP specifications give 7, 15, 1, 3 and 1, and FNUZ has one more.
test("types go by their exponent and mantissa bits too", function()
  local ones = { e4m3 = 56, e5m2 = 60, e4m3fn = 56, e4m3fnuz = 64, e5m2fnuz = 64, e2m3 = 8, e3m2 = 12, e2m1 = 2 }
  for name, bits in pairs(ones) do test.equal(wavesh.value.pack(name, { 1 }, wavesh.target "gfx950"), bits, name) end
  test.equal(wavesh.value.pack("e4m3x2", { 1 }, wavesh.target "gfx942"), 0x4040)
end)

test("a buffer may take a type's synonym as its name, but not its own name", function()
  test.equal(test.wavesh({}, "buffer e4m3 u8[4]\ns[0:1] = e4m3").status, 0)
  test.contains(test.wavesh({}, "buffer fp8 u8[4]").err, "a type")
end)

-- From ac_get_llvm_processor_name in Mesa 26.1.
test("targets go by Mesa's names", function()
  for name, processor in pairs {
    VEGAM = "gfx803", POLARIS12 = "gfx803", RAPHAEL_MENDOCINO = "gfx1036", PHOENIX2 = "gfx1103", STRIX1 = "gfx1150",
    STRIX_HALO = "gfx1151", KRACKAN1 = "gfx1152", GFX10_3 = "gfx1030",
  } do
    test.equal(wavesh.target(name).name, processor)
  end
end)

test("a retired target is told its successor", function()
  for _, name in ipairs { "gfx940", "GFX941:xnack-" } do
    test.contains(test.wavesh { "-t", name, "-c", "s_nop 0" }.err, "its successor is gfx942")
  end
end)
