// The selected value: a box to edit it in, and its floats taken apart.
import { useEffect, useRef, useState } from "preact/hooks";
import type { FloatParts, Neighbour } from "../results.ts";
import { placeName, type Sight } from "../sight.ts";
import { Entry, hue, Message, type Props } from "./parts.tsx";
import { Roving } from "./roving.tsx";
import { asValue, editable, valueAt } from "./values.ts";

function Float({ float, onChange }: { float: FloatParts; onChange: (flipped: bigint) => void }) {
  function Step(label: string, to?: Neighbour) {
    return (
      to && (
        <button class="link" onClick={() => onChange(BigInt(float.hex) ^ BigInt(to.hex))}>
          {label} {to.text}
        </button>
      )
    );
  }
  return (
    <div class="float code">
      <p>
        <b>{float.text}</b>{" "}
        <span class="faint">
          {float.type} {float.hex}, {float.class}
        </span>
      </p>
      <Roving class="dword" label={`Bits of ${float.text}`}>
        {float.fields.map(({ name, low, binary, meaning }, index) => (
          <div class={`field ${hue(index * 2)}`}>
            <div class="bits">
              {[...binary].map((digit, at) => {
                const bit = low + binary.length - 1 - at;
                return (
                  <button
                    data-rove={bit}
                    aria-label={`Bit ${bit}, of the ${name}`}
                    aria-pressed={digit === "1"}
                    onClick={() => onChange(1n << BigInt(bit))}
                  >
                    <span class="digit">{digit}</span>
                  </button>
                );
              })}
            </div>
            <div class="name">
              <span class="label">{name}</span>
              <span class="meaning" title={meaning}>
                {meaning}
              </span>
            </div>
          </div>
        ))}
      </Roving>
      {float.exact && (
        <p class="exact">
          <span class="faint">exactly</span> {float.exact}
        </p>
      )}
      <p class="neighbours">
        {Step("below:", float.below)} {Step("above:", float.above)}
      </p>
    </div>
  );
}

export function Inspector({ workspace, sight }: Props & { sight: Sight }) {
  const { selected } = workspace.gaze;
  const reading = sight.registers.find(({ name }) => name === selected?.name);
  const value = reading && valueAt(reading, selected?.lane);
  const panel = useRef<HTMLDivElement>(null);
  const [isForAll, setForAll] = useState(false);
  const [problem, setProblem] = useState<string>();

  useEffect(() => {
    setProblem(undefined);
    const input = panel.current?.querySelector("input");
    input?.focus();
    input?.select();
  }, [selected]);

  if (!selected || !value) return null;
  const place = placeName(selected);

  function close() {
    panel.current?.parentElement?.querySelector<HTMLElement>(".value[aria-pressed=true]")?.focus();
    workspace.regard({ selected: undefined });
  }

  async function set(text: string) {
    await workspace.assign(selected!.name, `${isForAll ? selected!.name : place} = ${text}`);
    setProblem(workspace.diagnostics.find(({ severity }) => severity === "error")?.why.message);
  }

  function flip(index: number, float: FloatParts, bits: bigint) {
    const width = (float.fields[0]?.low ?? 0) + (float.fields[0]?.binary.length ?? 0);
    const flipped = BigInt(value!.hex) ^ (bits << BigInt(index * width));
    void set(`0x${flipped.toString(16).padStart(value!.hex.length - 2, "0")}`);
  }

  return (
    <div
      ref={panel}
      class="inspector"
      role="group"
      aria-label={`Edit ${place}`}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <div class="row">
        <b class="code">{place}</b>
        <Entry
          key={place}
          label={`Value of ${place}`}
          value={editable(value)}
          onEnter={(text) => void set(asValue(text, value, workspace.types))}
        />
        {selected.lane !== undefined && (
          <label>
            <input type="checkbox" checked={isForAll} onChange={() => setForAll(!isForAll)} /> all lanes
          </label>
        )}
        <button class="quiet" aria-label="Close" onClick={close}>
          ×
        </button>
      </div>
      {problem && <Message severity="error" message={problem} />}
      {sight.floats?.map((float, index) => <Float float={float} onChange={(bits) => flip(index, float, bits)} />) ?? (
        <p class="code faint">{value.hex}</p>
      )}
    </div>
  );
}
