---@meta
-- Modules, dispatches and memory: what src/lua/module.c, dispatch.c and memory.c provide.

---@class wavesh
local wavesh = {}

---Whether the bytes begin as a code object or an offload bundle does.
---@param bytes string
---@return boolean
function wavesh.is_code_object(bytes) end

---The code objects for known GPUs in a bundle, a host program or a library. A bare one gives itself, with no target.
---@param bytes string
---@return { target: string?, bytes: string }[]
function wavesh.code_objects(bytes) end

---"scale", "blas::scale<float>" and "blas::scale<float>(float const*, int)".
---@alias wavesh.NameForm "plain"|"qualified"|"signature"

---A name that is not mangled comes back as it is.
---@param symbol string
---@param form? wavesh.NameForm "qualified" unless given
---@return string
function wavesh.demangle(symbol, form) end

---What `wavesh.load` is built on.
---@private
---@param content string
---@param kind "code object"|"assembly"|"machine code"
---@param options table
---@return wavesh.Module? module, wavesh.Diagnostic[] findings, wavesh.Diagnostic? why
function wavesh.load_bytes(content, kind, options) end

---@class wavesh.Extent
---@field name? string
---@field address integer
---@field size integer

---@class wavesh.Section: wavesh.Extent
---@field is_code boolean
---@field bytes? string code, as the file has it

---@class wavesh.Symbol: wavesh.Extent
---@field kind "label"|"function"|"object"

---@class wavesh.Line
---@field address integer
---@field file? string
---@field number integer

---@class wavesh.Parameter
---@field name? string
---@field type? string as in the source: "float*"
---@field kind "value"|"buffer"|"lds"
---@field offset integer
---@field size integer

---@class wavesh.Kernel
---@field name string
---@field title string the name demangled, without its parameters
---@field target wavesh.Target in the kernel's wave size
---@field entry integer
---@field lds_size integer
---@field scratch_size integer
---@field kernarg_size integer
---@field max_group_size integer
---@field required_group_size? integer[]
---@field required_cluster_size? integer[] in work-groups
---@field parameters? wavesh.Parameter[] unknown without metadata

---@class wavesh.Module
---@field target wavesh.Target
---@field base integer an address less this is the address in the file
---@field kernels wavesh.Kernel[]
local Module = {}

---@param name? string nothing for the only one
---@return wavesh.Kernel
function Module:kernel(name) end

---@return wavesh.Section[]
function Module:sections() end

---@return string bytes of the code and data as they are in memory, relocated, from `base` on
function Module:image() end

---@return wavesh.Symbol[] symbols in address order
function Module:symbols() end

---@param which string|integer a name; or an address, for the last symbol at or before it
---@return wavesh.Symbol?
function Module:symbol(which) end

---@return wavesh.Line[] lines in address order
function Module:lines() end

---@param address integer
---@return wavesh.Line?
function Module:line(address) end

---@param content string|wavesh.Array|integer bytes, or a size to fill with zeros
---@param name? string for messages
---@return wavesh.Buffer
function Module:buffer(content, name) end

---@return wavesh.Extent[]
function Module:buffers() end

---Sets the module's code up to run from its start on one wave.
---@param wave? wavesh.Wave a fresh one unless given
---@return wavesh.Dispatch
function Module:snippet(wave) end

---What `Module:dispatch` is built on.
---@private
---@param name? string
---@param shape table
---@param arguments (string|wavesh.Buffer)[]
---@return wavesh.Dispatch
function Module:prepare(name, shape, arguments) end

---@class wavesh.Dispatch
---@field module wavesh.Module
---@field steps integer instructions executed so far, by all waves
---@field warnings wavesh.Diagnostic[] what the run has gone on from, though the hardware would not have
---@field caveats wavesh.Caveat[] the approximate and assumed results used so far
---@field groups integer[] how many work-groups there are along x, y and z
---@field group integer[] the resident work-group's x, y and z
local Dispatch = {}

---Runs to the end. After a failure, the resident group is the one that failed.
---@param options? { steps?: integer, threads?: integer }
function Dispatch:run(options) end

---Runs to the end with the checks. The findings are the same for any number of threads.
---@param options? { steps?: integer, threads?: integer, disable?: string[] }
---@return table[] findings, wavesh.Diagnostic? failure
function Dispatch:check(options) end

---@class wavesh.Output
---@field stdout string
---@field stderr string failed asserts
---@field unsettled string from the printf buffer, of a work-group that has not ended; arguments may still be zeros
---@field warning? wavesh.Diagnostic some text is lost

---All that the kernel has printed so far.
---@return wavesh.Output
function Dispatch:output() end

---What `wavesh.launch.show_progress` is built on. Other threads run on, so the function must touch no buffer or wave.
---@param report? fun(groups: integer, steps: integer) the groups that have ended, and this thread's instructions
function Dispatch:report_progress(report) end

---A wave of the resident group, counting from 0; unless given, the one that runs next or that failed.
---@param index? integer
---@return wavesh.Wave?
function Dispatch:wave(index) end

---It is freed when it is collected, unless its address has been read: then it lasts until `free`.
---@class wavesh.Buffer
---@field address integer
---@field size integer
---@field name? string
local Buffer = {}

---@param offset? integer
---@param size? integer to the end unless given
---@return string
function Buffer:bytes(offset, size) end

---@param bytes string|wavesh.Array
---@param offset? integer
function Buffer:write(bytes, offset) end

function Buffer:free() end

---@class wavesh.PlaceOptions
---@field space? "global"|"lds"|"scratch"
---@field lane? integer whose scratch

---@class wavesh.Wave
---@field lds_size integer of its work-group, in bytes
local Wave = {}

---@param content string|wavesh.Array|integer bytes, or a size to fill with zeros
---@param name? string for messages
---@return wavesh.Buffer
function Wave:buffer(content, name) end

---@return wavesh.Extent[]
function Wave:buffers() end

---@param address integer
---@param size integer
---@param options? wavesh.PlaceOptions
---@return string
function Wave:read(address, size, options) end

---@param address integer
---@param bytes string|wavesh.Array
---@param options? wavesh.PlaceOptions
function Wave:write(address, bytes, options) end

---Makes the wave use another's global memory.
---@param owner wavesh.Wave|wavesh.Module
function Wave:share_memory(owner) end

---Gives the wave a copy of its global memory, which a clone otherwise shares with its original.
function Wave:copy_memory() end

---Takes the buffer that starts at an address, if one does, out of the address space.
---@param address integer
function Wave:unmap(address) end

---The wave and its global memory as they are now. A page of memory is copied only when it is written.
---@return wavesh.Moment
function Wave:moment() end

---@class wavesh.Moment
local Moment = {}

---Brings back the registers, LDS, scratch, and the buffers with their contents.
---@param wave wavesh.Wave
function Moment:restore(wave) end

---@return wavesh.Wave wave a new one, with the moment's registers, LDS and scratch, and the present global memory
function Moment:wave() end

---@return integer bytes at most this much of its global memory differs from the present
function Moment:size() end

---@param later wavesh.Moment
---@return boolean
function Moment:equals(later) end

---Whole dwords of one page, from the first that differs to the last.
---@class wavesh.MemoryChange
---@field space "global"|"lds"|"scratch"
---@field lane integer whose scratch
---@field address integer
---@field earlier string
---@field later string

---@param later wavesh.Moment of the same wave
---@return wavesh.MemoryChange[] changes in no order
function Moment:changes(later) end

---@class wavesh.Target
local Target = {}

---The dwords of a descriptor with which buffer instructions reach plain bytes.
---@param address integer
---@param size integer
---@return integer[]
function Target:descriptor(address, size) end

---The same for each lane's scratch.
---@return integer[]
function Target:scratch_descriptor() end
