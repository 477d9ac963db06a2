---@meta wavesh
-- Targets, instructions, waves, number formats and patterns: the core of what src/lua provides.

---@class wavesh
---@field version string
local wavesh = {}

---Takes LLVM's names and common ones, in any case. An unknown name raises an error.
---@param name string
---@param options? { wave?: 32|64 }
---@return wavesh.Target
function wavesh.target(name, options) end

---@return wavesh.Target[] targets every processor, oldest first, in its default wave size
function wavesh.targets() end

---@return wavesh.Target[] targets one for each major instruction set
function wavesh.generations() end

---@return string[] engines "reference", and the builds of the lane code that this machine can run
function wavesh.engines() end

---A processor in one wave size. Equal targets are the same object.
---@class wavesh.Target
---@field name string "gfx1100"
---@field family string "RDNA3"
---@field aliases string other names, with spaces between them
---@field wave_size integer
local Target = {}

---@param text string one instruction in LLVM's syntax
---@param options? { permissive?: boolean } encode whatever fits the bits: see `inst.warnings`
---@return wavesh.Inst? inst
---@return wavesh.Diagnostic? why
function Target:encode(text, options) end

---The first instruction of the bytes, legal or not.
---@param bytes string
---@param offset? integer where to start, from 0
---@return wavesh.Inst? inst
---@return wavesh.Diagnostic? why
function Target:decode(bytes, offset) end

---Zero in every register, all lanes on, rounding to nearest even, denormals kept.
---@return wavesh.Wave
function Target:wave() end

---@param feature string a row of src/isa/features, such as "true16"
---@return boolean
function Target:has(feature) end

---@return string[] names aliases too
function Target:mnemonics() end

---@param mnemonic string
---@return string[] modifiers one that takes a value ends in a colon
function Target:modifiers(mnemonic) end

---@param mnemonic string
---@param modifier? string such as "dst_sel:"; without one, the opcode's symbolic operand is meant
---@return string[] names those that it can be written with
function Target:values(mnemonic, modifier) end

---@return string[] names such as "vcc_lo" and "m0"
function Target:special_registers() end

---What the ISA tables say of an opcode: true, a number or a word for each trait that it has. `unit` is always there.
---@alias wavesh.Traits table<string, true|integer|string>

---@class wavesh.Opcode
---@field id string the same on every target, whatever each calls it
---@field mnemonic string this target's name for it
---@field format string its shortest encoding
---@field number integer its opcode there
---@field encodings string all of them, with spaces between
---@field signature? string "f32 <- f32 f32"
---@field source_modifiers? string those that some source takes: "neg abs sext"
---@field example string a legal line
---@field traits wavesh.Traits
---@field formula? string what it computes, if that is a function of a lane's values: "d = a + b"
---@field glossary? string a line on each function that the formula calls
---@field rules string[] where it departs, on this target, from what its types and MODE imply

---@param name string a mnemonic or alias on this target, or else an id
---@return wavesh.Opcode? opcode
---@return wavesh.Diagnostic? why
function Target:opcode(name) end

---An instruction of an opcode in one of its encodings, with a register of its own for each operand.
---@param name string as for `opcode`
---@param format string "VOP3", "VOP2+DPP16"
---@return wavesh.Inst? inst
---@return wavesh.Diagnostic? why
function Target:example(name, format) end

---A register with a name of its own has that of the whole: "exec" for exec_hi.
---@alias wavesh.RegisterKind
---| "vgpr"|"agpr"|"sgpr"|"ttmp"|"vcc"|"exec"|"m0"|"flat_scratch"|"xnack_mask"|"tba"|"tma"|"scc"|"mode"

---@class wavesh.Register
---@field name string
---@field kind wavesh.RegisterKind
---@field file "scalar"|"vgpr"|"agpr"|"scc"|"mode"
---@field index integer
---@field dwords integer
---@field bits integer
---@field vector boolean it has a value in each lane

---@param name string "v1", "v1.h", "s[2:3]", "exec", "scc", "mode"
---@return wavesh.Register? register
---@return wavesh.Diagnostic? why
function Target:register(name) end

---@class wavesh.ModeField
---@field name string
---@field description string
---@field low integer
---@field width integer
---@field values string[] the name of each value, from 0

---@return wavesh.ModeField[]
function Target:mode_fields() end

---@class wavesh.Field
---@field name string the manual's, in lower case; also "encoding", "literal" and "unused"
---@field description? string what it is for in this instruction
---@field meaning? string what its value stands for
---@field value integer raw bits, a split field joined
---@field used integer the bits of `value` that this opcode reads
---@field blank? boolean it has no value, since it belongs to a wavesh.BlankFormat
---@field width integer
---@field pieces { low: integer, width: integer }[] its places in the instruction, least significant first

---@class wavesh.Operand
---@field role string "dst", "src0", "addr" ...
---@field type? string "f32", "f16x2", "mask" ...
---@field kind "vgpr"|"agpr"|"scalar"|"inline"|"literal"|"special"|"immediate"
---@field register_kind? wavesh.RegisterKind|"null"
---@field text string without its modifiers
---@field in_second_half? boolean of a dual-issue pair
---@field dwords integer
---@field value? integer of a constant, as this operand's type reads it
---@field integer? integer an inline integer, or a literal's own bits, whatever the operand's type

---An instruction never changes. Two are equal when their targets and bits are.
---@class wavesh.Inst
---@field target wavesh.Target
---@field text string exactly as LLVM prints it
---@field mnemonic string without _e32 or the like
---@field format string "VOP3P"
---@field bytes string
---@field hex string its dwords
---@field legal boolean
---@field warnings wavesh.Diagnostic[] the rules that it breaks, and bits that its text hides
---@field fields table<string, integer> raw bits by name
---@field layout wavesh.Field[] covering every bit once
---@field operands wavesh.Operand[] implied ones too
---@field traits wavesh.Traits of a dual-issue pair, its first half's
---@field is_branch boolean whether it has a `branch_target`
local Inst = {}

---Where it leads, if it is a branch that holds its target.
---@param address? integer its own; 0 unless given
---@return integer?
function Inst:branch_target(address) end

---A copy with fields changed, which may be illegal.
---@param changes table<string, integer>
---@return wavesh.Inst
function Inst:with(changes) end

---A copy with other operands, which keep the neg, abs and sext of those that they replace. It may be illegal.
---@param operands table<string, string> by role: `{ dst = "v3", src1 = "0.5" }`
---@param second_half? table<string, string> the same, for a dual-issue pair
---@return wavesh.Inst? inst, wavesh.Diagnostic? why
function Inst:with_operands(operands, second_half) end

---Another opcode, or with a suffix such as _e64 another encoding, on the same operands and modifiers.
---@param mnemonic string
---@return wavesh.Inst? inst only a legal one
---@return wavesh.Diagnostic? why
function Inst:with_mnemonic(mnemonic) end

---The same operation on the same operands, as another target encodes it. Lane masks take its wave size.
---@param target wavesh.Target
---@return wavesh.Inst? inst may be illegal there: see its warnings
---@return wavesh.Diagnostic? why
function Inst:retarget(target) end

---Insertions, deletions, replacements and swaps of neighbours from one word to another.
---@param word string
---@param name string
---@return integer
function wavesh.edit_distance(word, name) end

---Where a modifier is kept, which need not be a field of its name.
---@class wavesh.Modifier
---@field name string
---@field places integer[] its bits in the instruction, least significant first
---@field value integer
---@field is_shared boolean other keywords stand for other values of these bits, as mul and div do
---@field text string what the instruction's text has for them; may be empty

---@param name string a keyword without its colon; or neg, abs or sext, for a bit of each source that takes it
---@return wavesh.Modifier?
function Inst:modifier(name) end

---@class wavesh.Wave
---@field target wavesh.Target
---@field lanes integer
---@field pc integer
---@field steps integer instructions executed so far
---@field run_caveats wavesh.Caveat[] the approximate and assumed results that the last `run` used
local Wave = {}

---@param name string
---@param lane? integer from 0; without one, a vector register gives a list of all its lanes
---@return wavesh.Bits|wavesh.Bits[]
function Wave:get(name, lane) end

---Whether a register holds the same bits in another wave of this target, in every lane.
---@param other wavesh.Wave
---@param name string
---@return boolean
function Wave:same(other, name) end

---@param name string
---@param bits wavesh.Bits|wavesh.Bits[] raw bits for all lanes, or a list with one for each
---@param lane? integer only this one
function Wave:set(name, bits, lane) end

---Refuses a lane that the wave lacks.
---@param lane integer
---@return integer lane
function Wave:check_lane(lane) end

---@param inst wavesh.Inst|string text is encoded strictly
function Wave:exec(inst) end

---A copy of the registers, LDS and scratch. Global memory stays shared.
---@return wavesh.Wave
function Wave:clone() end

---Takes the registers, LDS and scratch of a wave of the same target.
---@param from wavesh.Wave
function Wave:restore(from) end

---@class wavesh.Use: wavesh.Register
---@field type string what the instruction takes it for
---@field masks? integer[] in a footprint: the bits that it reads, or replaces, of each register
---@field keeps_lanes? boolean of a footprint's first write: even with every lane on, some are not written

---The registers that the instruction would read and write now.
---@param inst wavesh.Inst|string
---@return { reads: wavesh.Use[], writes: wavesh.Use[] }
function Wave:footprint(inst) end

---@alias wavesh.Basis "measured"|"manual"|"model"|"approximate"|"assumed"|"none"

---@class wavesh.Caveat
---@field mnemonic string
---@field basis wavesh.Basis "manual" for a mere remark
---@field detail string
---@field depends_on_inputs boolean
---@field applies boolean to the values that the wave has

---Every reason to trust the instruction's result less, under the wave's MODE.
---@param inst wavesh.Inst|string
---@return wavesh.Caveat[]
function Wave:caveats(inst) end

---How far the instruction's result can be trusted if the wave executes it now.
---@param inst wavesh.Inst|string
---@return wavesh.Basis basis
---@return string? note the bound, what is assumed, or why it is not emulated
function Wave:basis(inst) end

---@param name string one of wavesh.engines(), which all give the same bits
function Wave:set_engine(name) end

---@class wavesh.NumberFormat
---@field name string
---@field width integer
---@field layout { sign_bits: integer, exponent_bits: integer, fraction_bits: integer, bias: integer } from the top
local NumberFormat = {}

---@param name string
---@param target? wavesh.Target decides whether fp8 and bf8 are OCP or FNUZ
---@return wavesh.NumberFormat? format
---@return wavesh.Diagnostic? why
function wavesh.number_format(name, target) end

---@return wavesh.NumberFormat[]
function wavesh.number_formats() end

---@class wavesh.Disagreement
---@field count integer of the elements that do not agree
---@field first integer an index, from 0
---@field worst integer
---@field distance number of the worst from what was expected

---What `Array:compare` is built on.
---@param bytes string
---@param of wavesh.Type
---@param expected string
---@param expected_type wavesh.Type
---@param count integer
---@param absolute number
---@param relative number
---@param ulps integer
---@return wavesh.Disagreement?
function wavesh.compare_elements(bytes, of, expected, expected_type, count, absolute, relative, ulps) end

---Rounds to nearest even.
---@param number number
---@return integer
function NumberFormat:to_bits(number) end

---@param bits integer
---@return number number a signalling NaN comes out quiet
function NumberFormat:to_number(bits) end

---The fewest digits that read back as the same number. Formats narrower than f32 get an f32's digits, so that their
---rounding shows: f16(0.1) is 0.099975586.
---@param bits integer
---@return string
function NumberFormat:text(bits) end

---@param bits integer
---@return "zero"|"denormal"|"normal"|"infinity"|"quiet NaN"|"signalling NaN"
function NumberFormat:classify(bits) end

---@class wavesh.Pattern
local Pattern = {}

---@param text string PCRE2
---@param options? { ignore_case?: boolean }
---@return wavesh.Pattern
function wavesh.pattern(text, options) end

---As string.find. A match that backtracks too long raises an error.
---@param subject string
---@return integer? first, integer? last, string|false ... captures
function Pattern:find(subject) end

return wavesh
