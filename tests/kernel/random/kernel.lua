-- A seeded random kernel in C, and its input. After each statement the kernel stores what that changed in a row of
-- its own, so a wrong result names its statement.
local test = require "test"
local expression = dofile(test.source .. "/tests/kernel/random/expression.lua")
local pick, generate = expression.pick, expression.generate

local ITEMS, INPUT_ROWS, STATEMENTS = 256, 40, 24
local TYPES = table.move(expression.VECTORS, 1, #expression.VECTORS, #expression.SCALARS + 1,
  { table.unpack(expression.SCALARS) })
local ATOMICS = { "add", "sub", "and", "or", "xor", "min", "max" }

local function from_word(of, word)
  local element, count = of:match "^(%w-)x(%d)$"
  if not element then
    local moderate = ("((%s)(i16)%s / (%s)256)"):format(of, word, of)
    return of:find "^f" and pick { moderate, moderate, ("as_%s(%s)"):format(of, word) } or ("(%s)%s"):format(of, word)
  end
  local parts = {}
  for index = 1, tonumber(count) do
    parts[index] = from_word(element, ("((u64)%s >> %d)"):format(word, 11 * (index - 1)))
  end
  return ("(%s){%s}"):format(of, table.concat(parts, ", "))
end

local function declare(lines, scope, of, name, value)
  scope[of] = scope[of] or {}
  table.insert(scope[of], name)
  lines[#lines + 1] = ("%s %s = %s;"):format(of, name, value)
end

-- Each kind of statement changes `name`, a variable of type `of`.
local statements = {}

function statements.assign(scope, name, of) return ("%s = %s;"):format(name, generate(scope, of, 3)) end

local function inner(scope, name, of, depth)
  return statements[depth > 1 and "assign" or pick { "assign", "assign", "branch", "loop" }](scope, name, of, depth + 1)
end

function statements.branch(scope, name, of, depth)
  return ("if (%s) { %s } else { %s }"):format(expression.condition(scope, 1), inner(scope, name, of, depth),
    pick { "", inner(scope, name, of, depth) })
end

function statements.loop(scope, name, of, depth)
  local counter = pick(scope.u32)
  return ("for (u32 n = %s %% 6; n; n--) { %s %s += n; if (%s) %s; %s }"):format(generate(scope, "u32", 1),
    inner(scope, name, of, depth), counter, expression.condition(scope, 0), pick { "break", "continue" },
    inner(scope, name, of, 2))
end

function statements.switch(scope, name, of)
  return ("switch (%s %% 5) { case 0: %s case 1: %s break; case 3: %s }"):format(generate(scope, "u32", 1),
    inner(scope, name, of, 2), inner(scope, name, of, 2), inner(scope, name, of, 2))
end

function statements.private_array(scope, name, of)
  local length = pick { 4, 7, 40 }
  return ("{ %s cells[%d]; for (u32 n = 0; n < %d; n++) cells[n] = n %% 3 ? %s : %s; cells[%s %% %d] = %s; "
    .. "%s = cells[%s %% %d]; }"):format(of, length, length, pick(scope[of]), name, generate(scope, "u32", 0), length,
    generate(scope, of, 1), name, generate(scope, "u32", 1), length)
end

function statements.call(scope, name, of)
  local lines, own = {}, {}
  for _, type in ipairs(TYPES) do declare(lines, own, type, type .. "_own", from_word(type, "word")) end
  table.insert(own[of], "value")
  local callee = "callee" .. #scope.functions
  local recursion = ("if (depth) value += %s(value, word * 5, cell, depth - 1);"):format(callee)
  table.insert(scope.functions, ("__attribute__((noinline)) %s %s(%s value, u64 word, %s *cell, u32 depth) {\n%s\n%s\n"
    .. "%s *cell = value; return %s;\n}"):format(of, callee, of, of, table.concat(lines, "\n"),
    inner(own, "value", of, 1), pick { "", recursion }, generate(own, of, 1)))
  return ("{ %s cell = %s; if (%s) %s = %s(%s, %s, &cell, %s %% 3); %s += cell; }"):format(of, name,
    expression.condition(scope, 0), name, callee, name, generate(scope, "u64", 0), generate(scope, "u32", 0), name)
end

function statements.global_memory(scope, name, of)
  local loaded = of:find "^f" and from_word(of, "in[gid]") or ("((const GLOBAL %s *)in)[%s %% 999]"):format(of,
    generate(scope, "u32", 1))
  return ("{ volatile GLOBAL %s *cell = (GLOBAL %s *)(out + 2 * gid); *cell = %s; %s += *cell; *cell = (%s)0; }")
    :format(of, of, loaded, name, of)
end

function statements.lds(scope, name, of)
  return ("{ SHARED %s cells[GROUP_SIZE + 3]; cells[item] = %s; barrier(); u32 n = %s %% (GROUP_SIZE - 2); "
    .. "%s = cells[n] + cells[n + 2]; barrier(); }"):format(of, generate(scope, of, 1), generate(scope, "u32", 1), name)
end

local function atomic(scope, operation, cell, of)
  return ("__atomic_fetch_%s(&%s, %s, __ATOMIC_RELAXED)"):format(operation, cell, generate(scope, of, 1))
end

-- Shared cells get one commutative operation, so the order of the lanes does not matter.
function statements.lds_atomic(scope, name, of)
  local type = pick { "u32", "i32", "u64", "i64" }
  return ("{ SHARED %s cells[8]; if (item < 8) cells[item] = %s; barrier(); %s; barrier(); "
    .. "%s = %s; barrier(); }"):format(type, pick(scope[type]),
    atomic(scope, pick(ATOMICS), ("cells[%s %% 8]"):format(pick(scope.u32)), type),
    name, from_word(of, "cells[item % 8]"))
end

function statements.float_atomic(scope, name, of)
  local type = pick { "f32", "f64" }
  return ("{ SHARED %s sum; if (!item) sum = 0; barrier(); __atomic_fetch_add(&sum, %s, __ATOMIC_RELAXED); barrier(); "
    .. "%s = %s; barrier(); }"):format(type, pick(scope.i8), name, from_word(of, "(u64)(i32)sum"))
end

function statements.global_atomic(scope, name, of)
  local type = pick { "u32", "i32", "u64", "i64", "u16" }
  local own, shared = "((GLOBAL %s *)(out + 2 * gid))[0]", "((GLOBAL %s *)(out + %d * ITEMS))[item %% 4]"
  own, shared = own:format(type), shared:format(type, scope.add_row "the shared cells of the next statement")
  return ("{ %s; %s expected = 0; __atomic_compare_exchange_n(&%s, &expected, %s, 0, __ATOMIC_SEQ_CST, "
    .. "__ATOMIC_SEQ_CST); u64 old = %s; old += __atomic_exchange_n(&%s, 0, __ATOMIC_ACQ_REL); %s = %s; }"):format(
    atomic(scope, pick(ATOMICS), shared, type), type, own, pick(scope[type]), atomic(scope, pick(ATOMICS), own, type),
    own, name, from_word(of, "old"))
end

function statements.cross_lane(scope, name, of)
  local value = generate(scope, "u32", 1)
  local call = pick {
    ("first_lane(%s)"):format(value),
    ("read_lane(%s, seed)"):format(value),
    ("gather(%s, %s)"):format(value, pick(scope.u32)),
    ("send_xor(%s, %d)"):format(value, math.random(31)),
    ("swizzle_xor(%s, %d)"):format(value, math.random(31)),
    ("quad_permute(%s, %d) + %s"):format(value, math.random(255), pick(scope.u32)),
    ("row_shift_right(%s, %s, %d)"):format(pick(scope.u32), value, math.random(15)),
    ("ballot(%s) + lane_number()"):format(expression.condition(scope, 1)),
  }
  return ("{ u64 taken = %s; %s = %s; }"):format(call, name, from_word(of, "taken"))
end

local KINDS = { "assign", "assign", "assign", "assign", "assign", "assign", "cross_lane" }
for kind in pairs(statements) do KINDS[#KINDS + 1] = kind end
table.sort(KINDS)

local function random_input()
  local words = {}
  for index = 1, INPUT_ROWS * ITEMS do
    local word = math.random(0)
    words[index] = string.pack("<i8", pick { word, word, word, word >> math.random(63), -(word >> math.random(63)) })
  end
  return table.concat(words)
end

-- Returns { source, input, rows }. `rows` says what each ITEMS words of the output are.
return function(seed)
  math.randomseed(seed)
  local lines, rows = {}, { "each item's own cell", "each item's own cell" }
  local scope = { functions = {} }
  function scope.add_row(meaning)
    rows[#rows + 1] = meaning
    return #rows - 1
  end
  for index, of in ipairs(TYPES) do
    declare(lines, scope, of, of .. "_a", from_word(of, ("in[%d * ITEMS + gid]"):format(2 * index)))
    declare(lines, scope, of, of .. "_b", from_word(of, ("in[%d * ITEMS + gid]"):format(2 * index + 1)))
    declare(lines, scope, of, of .. "_same", from_word(of, pick { "wide_seed", ("in[%d + GROUP]"):format(index) }))
  end
  for _ = 1, STATEMENTS do
    local of, kind, from = pick(TYPES), pick(KINDS), scope
    local name = scope[of][math.random(2)]
    if kind == "assign" and math.random(3) == 1 then
      name, from = of .. "_same", {}
      for _, type in ipairs(TYPES) do from[type] = { type .. "_same" } end
    end
    local statement = statements[kind](from, name, of, 0)
    lines[#lines + 1] = statement
    lines[#lines + 1] = ("out[%d * ITEMS + gid] = %s;"):format(scope.add_row(statement), expression.bits_of(name, of))
  end
  local source = table.concat({
    ("#define INPUT_WORDS %d\n#define OUTPUT_WORDS %d"):format(INPUT_ROWS * ITEMS, #rows * ITEMS),
    '#include "prelude.inc"',
    "const i16 table[16] = {2, 3, 5, 7, -11, 13, 17, 19, 23, -29, 31, 37, 41, 43, 47, 5300};",
    table.concat(scope.functions, "\n"),
    "KERNEL void fuzz(const GLOBAL u64 *in, GLOBAL u64 *out, u32 seed, u64 wide_seed) {",
    "u32 item = ITEM, gid = GROUP * GROUP_SIZE + item;",
    table.concat(lines, "\n"),
    "}\n",
  }, "\n")
  return { source = source, input = random_input(), rows = rows, items = ITEMS }
end
