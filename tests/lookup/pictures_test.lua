-- Empty formats, the field diagram's SVG, and lane maps.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local function ranges(target, format)
  local bits = {}
  for _, field in ipairs(wavesh.diagram.fields(wavesh.diagram.blank(wavesh.target(target), format))) do
    bits[field.name] = field.bits .. (field.binary and "=" .. field.binary or "")
  end
  return bits
end

-- The RDNA3 manual, section 15.
test("an empty format has the manual's fields", function()
  local vop2 = { encoding = "31=0", op = "30:25", vdst = "24:17", vsrc1 = "16:9", src0 = "8:0" }
  test.equal(ranges("gfx1100", "vop2"), vop2)
  test.equal(ranges("gfx1100", "VOP3").op_sel, "14:11")
  test.equal(ranges("gfx1100", "VOP3SD").sdst, "14:8")
  test.equal(ranges("gfx1100", "DPP8").extension, "8:0=011101001")
end)

test("diagram draws a format that only other targets have, and says so", function()
  local run = test.wavesh { "-t", "gfx1100", "-c", "diagram SDWA" }
  test.contains(run.out, "dst_unused")
  test.contains(run.err, "gfx1100 does not have it")
  test.contains(test.wavesh { "-c", "diagram VOP3 --format svg" }.out, "VOP3 on gfx1100")
end)

local function number(element, name) return tonumber(element:match(" " .. name .. '="(.-)"')) end

-- DejaVu Sans Mono advances 1233 units of 2048.
local function boxes_of_text(svg)
  local boxes = {}
  for element, content in svg:gmatch "(<text.->)(.-)</text>" do
    local size, x, y = number(element, "font%-size"), number(element, "x"), number(element, "y")
    local width = #content:gsub("&.-;", "?") * size * 1233 / 2048
    local left = element:find 'anchor="middle"' and x - width / 2 or x
    local top = y - 0.8 * size
    boxes[#boxes + 1] = { text = content, left = left, right = left + width, top = top, bottom = top + size }
  end
  return boxes
end

local function overlap(a, b) return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom end

for _, name in ipairs { "gfx900", "gfx950", "gfx1100", "gfx1250" } do
  test("in the diagrams of " .. name .. ", no line or label crosses a label", function()
    local isa, seen, lines = wavesh.target(name), {}, 0
    for _, mnemonic in ipairs(isa:mnemonics()) do
      for _, format in ipairs(wavesh.text.words(isa:opcode(mnemonic).encodings)) do
        seen[format] = (seen[format] or 0) + 1
        if seen[format] % 60 == 1 then
          local svg = wavesh.diagram.svg(isa:example(mnemonic, format))
          local boxes, width = boxes_of_text(svg), number(svg:match "<svg.->", "width")
          local shapes = wavesh.list.join(boxes)
          for line in svg:gmatch "<line.->" do
            local x1, x2, y1, y2 = number(line, "x1"), number(line, "x2"), number(line, "y1"), number(line, "y2")
            shapes[#shapes + 1] = { left = math.min(x1, x2), right = math.max(x1, x2), top = y1, bottom = y2 }
            lines = lines + 1
          end
          for index, box in ipairs(boxes) do
            assert(box.left >= 0 and box.right <= width, box.text)
            for other = index + 1, #shapes do assert(not overlap(box, shapes[other]), mnemonic .. ": " .. box.text) end
          end
        end
      end
    end
    assert(lines > 50)
  end)
end

test("explain writes DPP's lane map as SVG", function()
  local folder <close> = process.folder()
  local run = test.wavesh({}, "v_mov_b32 v0, v1 row_shr:3\nexplain -o " .. folder / "map.svg")
  test.equal(run.status, 0, run.err)
  local svg, centres, wires = process.read(folder / "map.svg"), {}, {}
  for element, lane in svg:gmatch '(<text[^>]-font%-size="10".->)(%d+)' do
    centres[number(element, "x")] = tonumber(lane)
  end
  for from, to in svg:gmatch 'd="M(%S+) .- (%S+) %S+"' do wires[centres[tonumber(to)]] = centres[tonumber(from)] end
  for lane = 0, 31 do test.equal(wires[lane], lane % 16 >= 3 and lane - 3 or nil) end
end)

test("an instruction that crosses no lanes has no lane map", function()
  local folder <close> = process.folder()
  test.contains(test.wavesh({}, "v_mov_b32 v0, v1\nexplain -o " .. folder / "map.svg").err, "reads another lane")
end)
