-- `wavesh check` as a user meets it: kinds of file, the exit status, JSON and the graph.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local TAIL = test.source .. "/examples/tail.s"
local SOUND = process.read(TAIL):gsub("last:\n    s_waitcnt lgkmcnt", "last:\n    s_waitcnt vmcnt")

local function check(...) return test.wavesh { "check", ... } end

local function json(...) return wavesh.json.decode(check("--json", ...).out) end

local function object_of(source, target)
  test.needs "llvm-mc-22"
  return process.output("llvm-mc-22 -triple amdgcn-amd-amdhsa -filetype=obj -mcpu=" .. target, source)
end

test("sound code is silent with -q", function()
  local run = test.wavesh({ "check", "-q", "-" }, SOUND)
  test.equal({ run.status, run.out, run.err }, { 0, "", "" })
end)

test("a fault fails, unless its rule is off", function()
  test.equal({ check(TAIL).status, check("--disable", "wait", TAIL).status }, { 1, 0 })
end)

test("advice, and a jump that cannot be followed, do not fail", function()
  local source = "s_mov_b32 m0, 0\nbuffer_load_dword off, s[0:3], 0 lds\ns_setpc_b64 s[4:5]\n"
  local run = test.wavesh({ "check", "-t", "gfx942", "-" }, source)
  test.contains(run.err, "[m0-lds]")
  test.contains(run.err, "<stdin>:3: note: cannot tell where this jump leads")
  test.equal(run.status, 0)
end)

test("JSON has both instructions, the path and the fix", function()
  local result = json(TAIL)
  local finding = result.findings[1]
  test.equal({ finding.first.line, finding.path[1].line, finding.second.line, finding.fix, finding.within },
    { 11, 13, 26, "needs `s_waitcnt vmcnt(0)`", "column_sums" })
  test.equal({ result.faults, result.functions[1].needless_waits[1].line }, { 1, 25 })
end)

test("a file that cannot be read does not hide the next", function()
  local result = json("missing.s", TAIL)
  test.equal({ #result.errors, result.faults }, { 1, 1 })
end)

test("a bundle is checked for each of its targets, or for the one that is given", function()
  test.needs "clang-offload-bundler-22"
  local folder <close> = process.folder()
  local faulty = process.write(folder / "a.o", object_of(process.read(TAIL), "gfx942"))
  local sound = process.write(folder / "b.o", object_of(SOUND:gsub("gfx942", "gfx90a"), "gfx90a"))
  local prefix, bundle = "hipv4-amdgcn-amd-amdhsa--", folder / "both.co"
  process.output { "clang-offload-bundler-22", "--type=o", "--output=" .. bundle, "--input=/dev/null",
    "--input=" .. faulty, "--input=" .. sound,
    ("--targets=host-x86_64-unknown-linux-gnu,%sgfx942,%sgfx90a"):format(prefix, prefix) }
  local result = json(bundle)
  test.equal(wavesh.list.pluck(result.functions, "target"), { "gfx942", "gfx90a" })
  test.equal({ result.faults, result.findings[1].second.place }, { 1, "last+0x4" })
  test.equal({ check("-t", "gfx90a", bundle).status, check("-t", "gfx942", bundle).status }, { 0, 1 })
  test.contains(check("-t", "gfx1100", bundle).err, "gfx1100")
end)

test("names are demangled, and stay text in the graph", function()
  local source = '_ZN2ns1fEi: s_endpgm\n"a\\\\b&c": s_endpgm\n'
  local graph = test.wavesh({ "check", "-t", "gfx900", "--dot", "-", "-" }, source).out
  test.contains(graph, 'label="ns::f"')
  test.contains(graph, "\\\\b&amp;c")
end)

test("at the prompt, it checks what debug has loaded", function()
  local run = test.wavesh { "-t", "gfx942", "-c", ("debug %s x=f32[64] y=f32[64] 1"):format(TAIL), "-c", "check -q" }
  test.contains(run.err, "tail.s:26: error: v2 is read")
  test.equal(run.status, 1)
end)

test("the graph does not replace an input", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "k.s", SOUND)
  test.equal({ check("--dot", path, path).status, process.read(path) }, { 1, SOUND })
end)

local SHADERS = [[
define amdgpu_ps void @pixel(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, float %v, float %k) {
  %is_lit = fcmp olt float %k, 0.5
  br i1 %is_lit, label %lit, label %done
lit:
  %texel = call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %u, float %v, <8 x i32> %image,
    <4 x i32> %sampler, i1 0, i32 0, i32 0)
  %stays = fcmp ogt float %texel, 0.25
  call void @llvm.amdgcn.kill(i1 %stays)
  br label %done
done:
  %red = phi float [%texel, %lit], [%k, %0], [%grey, %done]
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %red, float %u, float %v, float %k, i1 0, i1 1)
  %grey = fmul float %red, %v
  %is_bright = fcmp ogt float %grey, 1.0
  br i1 %is_bright, label %done, label %last
last:
  call void @llvm.amdgcn.exp.f32(i32 1, i32 15, float %grey, float %grey, float %grey, float %grey, i1 1, i1 1)
  ret void
}
define amdgpu_vs float @vertex(<4 x i32> inreg %buffer, i32 %index) {
  %x = call float @llvm.amdgcn.struct.buffer.load.format.f32(<4 x i32> %buffer, i32 %index, i32 0, i32 0, i32 0)
  %moved = fadd float %x, 1.0
  ret float %moved
}
]]

for _, target in ipairs { "gfx900", "gfx1030", "gfx1100", "gfx1200" } do
  test("llc's shaders for " .. target .. " are silent, and need their waits", function()
    test.needs "llc-22"
    local assembly = process.output("llc-22 -mtriple=amdgcn-amd-amdpal -mcpu=" .. target, SHADERS)
    local function run(source) return test.wavesh({ "check", "--json", "-t", target, "-" }, source) end
    local sound = run(assembly)
    test.equal({ sound.status, sound.err }, { 0, "" })
    test.equal(wavesh.list.pluck(wavesh.json.decode(sound.out).functions, "name"), { "pixel", "vertex" })

    local found = {}
    for _, finding in ipairs(wavesh.json.decode(run((assembly:gsub("s_wait[^\n]*", ""))).out).findings) do
      found[finding.rule .. " in " .. finding.within] = true
    end
    assert(found["wait in pixel"] and found["expcnt in pixel"] and found["wait in vertex"], wavesh.json.encode(found))
  end)
end
