-- The `if` that may end a line of a format: `if gfx8 !gfx10 dst.float|clamp`. Blanks mean and, `|` or, `!` not.
local condition = {}

---@alias Condition { fact: string, wanted: boolean }[][]

---Takes the condition that follows a keyword off the end of `words`.
---@param words string[]
---@param keyword string
---@return Condition
function condition.take(words, keyword)
  local clauses, found = {}, false
  for index = 1, #words do
    local word = words[index]
    if found then
      local clause = {}
      for negation, fact in word:gmatch "(!?)([^|]+)" do
        clause[#clause + 1] = { fact = fact, wanted = negation == "" }
      end
      clauses[#clauses + 1] = clause
    end
    found = found or word == keyword
    if found then words[index] = nil end
  end
  return clauses
end

---@param first Condition
---@param second Condition
---@return Condition
function condition.both(first, second)
  return table.move(second, 1, #second, #first + 1, { table.unpack(first) })
end

---@param clauses Condition
---@param facts table<string, boolean>
---@return boolean
function condition.holds(clauses, facts)
  for index = 1, #clauses do
    local clause, met = clauses[index], false
    for choice = 1, #clause do
      met = not facts[clause[choice].fact] ~= clause[choice].wanted
      if met then break end
    end
    if not met then return false end
  end
  return true
end

---Calls `visit` with each fact that the condition asks about.
---@param clauses Condition
---@param visit fun(fact: string)
function condition.each_fact(clauses, visit)
  for _, clause in ipairs(clauses) do
    for _, choice in ipairs(clause) do visit(choice.fact) end
  end
end

return condition
