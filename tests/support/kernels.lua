-- Small kernels for tests, from C and from assembly.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local kernels = {}

-- The bytes of a code object. The source is OpenCL C unless the flags say otherwise.
function kernels.compile(target, source, flags)
  test.needs "clang-22"
  local command = "clang-22 -x cl -cl-std=CL2.0 -w -O2 -nogpulib --target=amdgcn-amd-amdhsa -mcpu=%s -c %s - -o -"
  return process.output(command:format(target, flags or ""), source)
end

function kernels.link(...)
  test.needs "ld.lld-22"
  local folder <close> = process.folder()
  local command = { "ld.lld-22", "-shared", "-o", folder / "linked" }
  for index, object in ipairs { ... } do command[#command + 1] = process.write(folder / (index .. ".o"), object) end
  process.output(command)
  return process.read(folder / "linked")
end

-- The source of a kernel `k` that has its arguments' address in s[0:1]. `code` has bars between its instructions.
function kernels.source(target, code, directives)
  return table.concat({
    "k:", (code:gsub("|", "\n")), "s_endpgm", ".rodata", ".p2align 6", ".amdhsa_kernel k",
    ".amdhsa_user_sgpr_kernarg_segment_ptr 1", ".amdhsa_next_free_vgpr 16", ".amdhsa_next_free_sgpr 32",
    wavesh.target(target).wave_size == 32 and target ~= "gfx1250" and ".amdhsa_wavefront_size32 1" or "",
    directives or "", ".end_amdhsa_kernel",
  }, "\n")
end

function kernels.assemble(target, code, directives)
  return (wavesh.load_string(kernels.source(target, code, directives), { target = target }))
end

function kernels.words(buffer) return wavesh.array.from_bytes("u32", buffer:bytes()):values() end

return kernels
