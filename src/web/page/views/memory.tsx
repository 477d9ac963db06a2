// LDS and the buffers, a page of elements at a time.
import { ELEMENTS_AT_ONCE, type Gaze, memoryLine, type Sight } from "../sight.ts";
import { Card, classes, type Props } from "./parts.tsx";

const COLUMNS = 8;
const LDS_TYPES = ["b32", "u32", "i32", "f32", "f64", "f16", "bf16", "u16", "u8"];

export function Memory({ workspace, sight }: Props & { sight: Sight }) {
  const { memory: place } = workspace.gaze;
  const { line, texts = [], problem, size = 1 } = sight.memory ?? {};
  const earlier = workspace.earlier?.memory;
  const buffer = sight.buffers.find(({ name }) => name === place.buffer);
  const count = buffer?.shape.reduce((product, extent) => product * extent, 1) ?? Infinity;
  const stride = ELEMENTS_AT_ONCE * size;
  const rows = Array.from({ length: Math.ceil(texts.length / COLUMNS) }, (_, row) => row * COLUMNS);

  function go(changes: Partial<Gaze["memory"]>) {
    const memory = { ...place, ...changes, isChosen: true };
    workspace.regard({ memory }, memoryLine(memory));
  }

  return (
    <Card
      title="Memory"
      aside={
        <div class="chips">
          {[undefined, ...sight.buffers.map(({ name }) => name)].map((name) => (
            <button
              class="chip code"
              aria-pressed={name === place.buffer}
              onClick={() => go({ buffer: name, first: 0 })}
            >
              {name ?? "LDS"}
            </button>
          ))}
          {buffer ? (
            <span class="faint code">
              {buffer.type}[{buffer.shape.join(",")}]
            </span>
          ) : (
            <select
              class="type code"
              aria-label="Type of LDS"
              value={place.type}
              onChange={({ currentTarget }) => go({ type: currentTarget.value })}
            >
              {LDS_TYPES.map((type) => (
                <option>{type}</option>
              ))}
            </select>
          )}
          <button
            class="chip"
            aria-label="Earlier elements"
            disabled={place.first === 0}
            onClick={() => go({ first: Math.max(place.first - stride, 0) })}
          >
            ‹
          </button>
          <button
            class="chip"
            aria-label="Later elements"
            disabled={texts.length < ELEMENTS_AT_ONCE || place.first + stride >= count}
            onClick={() => go({ first: place.first + stride })}
          >
            ›
          </button>
        </div>
      }
    >
      {problem && <p class="caption">{problem}</p>}
      <div class="scrolls">
        <table class="memory code">
          {rows.map((start) => (
            <tr>
              <th class="faint">
                {buffer ? `[${place.first + start}]` : `0x${(place.first + start * size).toString(16)}`}
              </th>
              {texts.slice(start, start + COLUMNS).map((text, at) => (
                <td
                  class={classes(earlier && earlier.line === line && earlier.texts[start + at] !== text && "changed")}
                >
                  {text}
                </td>
              ))}
            </tr>
          ))}
        </table>
      </div>
    </Card>
  );
}
