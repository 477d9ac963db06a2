-- What Lua's table library leaves out.
---@class wavesh.list
local list = {}

---Adds the items of `more` to the end of `items`.
---@generic T
---@param items T[]
---@param more T[]
---@return T[] items
function list.extend(items, more) return table.move(more, 1, #more, #items + 1, items) end

---A new list of the items of all these.
---@generic T
---@param ... T[]
---@return T[]
function list.join(...)
  local all = {}
  for _, items in ipairs { ... } do list.extend(all, items) end
  return all
end

---A new list of the items from `first` to `last`, as far as there are any.
---@generic T
---@param items T[]
---@param first integer
---@param last? integer
---@return T[]
function list.slice(items, first, last)
  return table.move(items, math.max(first, 1), math.min(last or #items, #items), 1, {})
end

---@generic T
---@param items T[]
---@param wanted T
---@return integer? index
function list.find(items, wanted)
  for index, item in ipairs(items) do
    if item == wanted then return index end
  end
end

---Adds an item, unless it is nil or is there already.
---@generic T
---@param items T[]
---@param item? T
function list.add_once(items, item)
  if item ~= nil and not list.find(items, item) then items[#items + 1] = item end
end

---One field of each record.
---@param records table[]
---@param key string|integer
---@return any[]
function list.pluck(records, key)
  local values = {}
  for index, record in ipairs(records) do values[index] = record[key] end
  return values
end

---@param map table
---@return any[] keys in order
function list.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

---@generic T
---@param items T[]
---@return T[]
function list.reversed(items)
  local reversed = {}
  for index, item in ipairs(items) do reversed[#items + 1 - index] = item end
  return reversed
end

return list
