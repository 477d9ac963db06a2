// The registers: scalars as a list, and vectors as a grid with a row for each lane.
import { useMemo } from "preact/hooks";
import type { LaneValue, Reading } from "../results.ts";
import { placeName, REGISTERS_AT_ONCE, type Shown, type Sight } from "../sight.ts";
import { Inspector } from "./inspector.tsx";
import { classes, Entry, laneNumbers, type Props } from "./parts.tsx";
import { Roving } from "./roving.tsx";
import { numbersOf, valueAt } from "./values.ts";

function TypeChoice({ workspace, reading }: Props & { reading: Reading }) {
  const { name, type = "hex" } = reading;
  function choose(chosen: string) {
    workspace.regard({ types: new Map(workspace.gaze.types).set(name, chosen) }, `print ${name} ${chosen}`);
  }
  // Made once, since a grid has many of these long lists and is drawn at each click.
  const options = useMemo(
    () => [...new Set([type, "hex", "bits", ...workspace.types])].map((each) => <option key={each}>{each}</option>),
    [type, workspace.types],
  );
  return (
    <select
      class="type code"
      aria-label={`Type of ${name}`}
      value={type}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
    >
      {options}
    </select>
  );
}

function Name({ reading }: { reading: Shown }) {
  return (
    <b>
      {reading.name}{" "}
      {reading.role && <span class={`tag ${reading.role}`}>{reading.role === "read" ? "in" : "out"}</span>}
    </b>
  );
}

export function Registers({ workspace, sight }: Props & { sight: Sight }) {
  const { gaze, status, earlier } = workspace;
  const vectors = sight.registers.filter(({ lanes }) => lanes !== undefined);
  const scalars = sight.registers.filter(({ lanes }) => lanes === undefined);
  const before = new Map(earlier?.registers.map((reading) => [reading.name, reading]));
  const isOn = (exec: bigint, lane: number) => ((exec >> BigInt(lane)) & 1n) === 1n;

  function hasChanged({ name }: Reading, value: LaneValue, lane?: number) {
    const old = before.get(name);
    if (old) return valueAt(old, lane)?.hex !== value.hex;
    return earlier?.unshown === 0 && /[1-9a-f]/.test(value.hex); // it was not shown, so it held zero
  }

  function Value(reading: Reading, lane?: number) {
    const value = valueAt(reading, lane);
    if (!value) return null;
    const selected = { name: reading.name, lane };
    const place = placeName(selected);
    const isChanged = hasChanged(reading, value, lane);
    return (
      <button
        data-rove={place}
        class={classes("value", isChanged && "changed")}
        aria-label={`${place} is ${numbersOf(value)}${isChanged ? ", changed" : ""}`}
        aria-pressed={gaze.selected && placeName(gaze.selected) === place}
        title={value.hex}
        onClick={() => workspace.regard({ selected: { ...selected } }, `print ${place} ${reading.type ?? ""}`.trim())}
      >
        {numbersOf(value)}
      </button>
    );
  }

  function Lane(lane: number) {
    const on = isOn(sight.exec, lane);
    const toggled = (sight.exec ^ (1n << BigInt(lane))).toString(16);
    return (
      <tr key={lane} class={classes(!on && "off", lane === status?.lane && "current")}>
        <th>
          <button
            data-rove={`lane ${lane}`}
            aria-label={`Follow lane ${lane}`}
            onClick={() => void workspace.click(`lane ${lane}`)}
          >
            {lane}
          </button>
        </th>
        <td>
          <button
            data-rove={`exec ${lane}`}
            class={classes("exec", earlier && isOn(earlier.exec, lane) !== on && "changed")}
            aria-label={`Lane ${lane} in EXEC`}
            aria-pressed={on}
            onClick={() => void workspace.assign("exec", `exec = 0x${toggled}`)}
          />
        </td>
        {vectors.map((reading) => (
          <td key={reading.name}>{Value(reading, lane)}</td>
        ))}
      </tr>
    );
  }

  // The page is drawn several times for a click, and these hundreds of cells change only once.
  const rows = useMemo(() => laneNumbers(status?.lanes ?? 0).map(Lane), [sight, gaze.selected]);

  return (
    <section class="registers" aria-label="Registers">
      <header>
        <h2>Registers</h2>
        <Entry
          key={gaze.pinned.length}
          label="Show or set a register"
          value=""
          placeholder="v5, or v5 = f32(lane)"
          onEnter={(text) => {
            const name = text.split(/\s*=/)[0]!;
            if (name === text) return workspace.regard({ pinned: [name, ...gaze.pinned] }, `print ${name}`);
            gaze.pinned = [name, ...gaze.pinned];
            void workspace.assign(name, text);
          }}
        />
      </header>
      <Roving class="sheet code" label="Values">
        {scalars.length > 0 && (
          <div class="scalars">
            {scalars.map((reading) => (
              <div key={reading.name}>
                <Name reading={reading} />
                <TypeChoice workspace={workspace} reading={reading} />
                {Value(reading)}
              </div>
            ))}
          </div>
        )}
        <table class="lanes">
          <thead>
            <tr>
              <th class="faint">lane</th>
              <th class="faint">exec</th>
              {vectors.map((reading) => (
                <th key={reading.name}>
                  <Name reading={reading} />
                  <TypeChoice workspace={workspace} reading={reading} />
                </th>
              ))}
              {vectors.length === 0 && <th class="faint">No VGPR holds anything yet.</th>}
            </tr>
          </thead>
          <tbody>{rows}</tbody>
        </table>
      </Roving>
      {sight.unshown > 0 && (
        <button class="more" onClick={() => workspace.regard({ room: gaze.room + REGISTERS_AT_ONCE })}>
          {sight.unshown} more registers
        </button>
      )}
      <Inspector workspace={workspace} sight={sight} />
    </section>
  );
}
