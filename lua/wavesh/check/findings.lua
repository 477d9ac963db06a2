-- Lists of findings, as a monitor, a session or a check of all paths gives them.

---@class wavesh.findings
local findings = {}

---@class wavesh.FoldedFinding: wavesh.Finding
---@field repeats wavesh.Finding[] those of them that are listed

---One finding for each family of repeats. Of a list that lacks a leader, the first repeat stands in for it.
---@param list wavesh.Finding[]
---@return wavesh.FoldedFinding[]
function findings.fold(list)
  local folded, by_leader = {}, {}
  for _, finding in ipairs(list) do
    local leader = by_leader[finding.leader]
    if leader then
      table.insert(leader.repeats, finding)
    else
      leader = { repeats = {} }
      for key, value in pairs(finding) do leader[key] = value end
      folded[#folded + 1], by_leader[finding.leader] = leader, leader
    end
    leader.count = math.max(leader.count, 1 + #leader.repeats)
  end
  return folded
end

---Counts pairs of instructions, with the repeats that are not listed.
---@param list wavesh.Finding[]
---@return integer faults, integer advice
function findings.count(list)
  local counts = { fault = 0, advice = 0 }
  for _, finding in ipairs(list) do counts[finding.severity] = counts[finding.severity] + finding.count end
  return counts.fault, counts.advice
end

return findings
