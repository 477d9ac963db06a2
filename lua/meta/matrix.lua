---@meta
-- What src/lua/matrix.c adds. lua/wavesh/matrix.lua has the functions that most scripts want.

---@class wavesh.MatrixOperand
---@field type string "f16", "fp8_ocp", "e8m0", "u8" ...
---@field bits integer of one element
---@field rows integer
---@field columns integer
---@field copies integer of each element, in different lanes
---@field registers? string "v[0:7]"; nothing for a constant
---@field dwords integer
---@field alignment integer the first register's number is a multiple of this

---@class wavesh.MatrixFacts
---@field m integer
---@field n integer
---@field k integer
---@field blocks integer products that one instruction computes side by side
---@field sparse boolean
---@field layout_assumed boolean nothing published settles where the elements lie: see `wave:basis`
---@field scale_block? integer values along K that share a scale
---@field operations integer multiplications and additions, a sparse A's zeros included
---@field cycles? integer where they are published
---@field step integer products that are added between two roundings
---@field arithmetic string how they are added
---@field operands table<"A"|"B"|"C"|"D"|"K"|"SA"|"SB", wavesh.MatrixOperand>
---@field modifiers { name: string, description: string }[]

---@class wavesh.MatrixPlace
---@field register? string nothing for a constant
---@field next_register? string where bits past 31 run on
---@field offset integer of the register, from the operand's first
---@field lane? integer nothing for a constant or a scalar register
---@field low integer
---@field high integer

---@class wavesh.Inst
local Inst = {}

---@return wavesh.MatrixFacts? facts, wavesh.Diagnostic? why nothing for any other kind of instruction
function Inst:matrix() end

---Where the instruction reads or writes an element: a place for each copy. In a sparse A and its index, the
---four columns of a group share one place.
---@param operand string
---@param row integer
---@param column integer
---@param block? integer
---@return wavesh.MatrixPlace[]
function Inst:locate(operand, row, column, block) end

---@class wavesh.Wave
local Wave = {}

---An operand's values in one list, row by row and block by block.
---@param inst wavesh.Inst|string
---@param operand string
---@return number[]
function Wave:get_matrix(inst, operand) end

---@param inst wavesh.Inst|string
---@param operand string
---@param values number[] as `get_matrix` gives them
---@return integer rounded
function Wave:set_matrix(inst, operand, values) end

---The lists behind `wavesh.matrix.compare`.
---@param inst wavesh.Inst|string
---@return number[] hardware, number[] exact, number[] distance
function Wave:compare_matrix(inst) end
