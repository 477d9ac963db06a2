// The instruction's text and its fields, with a button for each bit.
import { useState } from "preact/hooks";
import type { Cell, Diagram, Settings } from "../results.ts";
import { errorOf, resultOf } from "../sight.ts";
import { Card, classes, hue, Popover, type Props } from "./parts.tsx";
import { Roving } from "./roving.tsx";

interface Opened {
  anchor: HTMLElement;
  field: string;
  settings: Settings;
}

const MOST_UNFILTERED = 16;

function FieldMenu({
  workspace,
  opened,
  purpose,
  onClose,
}: Props & { opened: Opened; purpose?: string; onClose: () => void }) {
  const {
    field,
    settings: { settings, value, width },
  } = opened;
  const [filter, setFilter] = useState("");
  const wanted = filter.trim().toLowerCase();
  const found = settings.filter((setting) => setting.meaning?.toLowerCase().includes(wanted) ?? wanted === "");
  const set = (to: string | number) => (onClose(), void workspace.click(`field ${field}=${to}`));
  const sweep = `sweep ${field}`;

  function press(event: KeyboardEvent) {
    if (event.key === "ArrowDown") (event.target as Element).nextElementSibling?.querySelector("button")?.focus();
    else if (event.key !== "Enter" || wanted === "") return;
    else if (/^(0x[\da-f]+|0b[01]+|\d+)$/.test(wanted)) set(wanted);
    else set((found.find(({ meaning }) => meaning?.toLowerCase() === wanted) ?? found[0])?.value ?? filter.trim());
    event.preventDefault();
  }

  return (
    <Popover anchor={opened.anchor} label={`Settings of ${field}`} onClose={onClose}>
      <p class="heading">
        <b class="code">{field}</b> {purpose}
      </p>
      {(settings.length > MOST_UNFILTERED || settings.length === 0) && (
        <input
          class="code"
          aria-label={`Value of ${field}`}
          placeholder={settings.length > 0 ? "A name or a number" : `A number of ${width} bits`}
          spellcheck={false}
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
          onKeyDown={press}
        />
      )}
      <Roving class="choices code" label="Settings">
        {found.map((setting) => (
          <button
            key={setting.value}
            data-rove={setting.value}
            aria-current={setting.value === value}
            onClick={() => set(setting.value)}
          >
            <span class="faint">{setting.value.toString(2).padStart(Math.min(width, 32), "0")}</span>
            <span>{setting.meaning ?? setting.value}</span>
            {!setting.legal && <span class="tag warning">illegal</span>}
          </button>
        ))}
      </Roving>
      {settings.length > 1 && (
        <button onClick={() => (onClose(), workspace.regard({ table: sweep }, sweep))}>Sweep all settings</button>
      )}
    </Popover>
  );
}

const bitsOf = (cell: Cell) => [...cell.bits].map((digit, index) => ({ digit, bit: cell.high - index }));

export function Encoding({ workspace, diagram }: Props & { diagram: Diagram }) {
  const [lit, setLit] = useState<number[]>();
  const [opened, setOpened] = useState<Opened>();
  const cells = diagram.rows.flat();
  const cellOf = (bit?: number) => cells.find(({ low, high }) => bit !== undefined && low <= bit && bit <= high);
  const purposeOf = (field: string) => diagram.fields.find(({ name }) => name === field)?.description;
  const lights = (bits?: number[]) => ({
    onMouseEnter: () => setLit(bits),
    onMouseLeave: () => setLit(undefined),
    onFocusIn: () => setLit(bits),
    onFocusOut: () => setLit(undefined),
  });
  const pointed = cellOf(lit?.at(-1));

  async function open(anchor: HTMLElement, field: string) {
    const answer = await workspace.ask(`field ${field}`);
    const settings = resultOf<Settings>(answer);
    if (settings) setOpened({ anchor, field, settings });
    else workspace.tell(errorOf(answer)?.message);
  }

  function Field(cell: Cell) {
    const { field, label, low, high, meaning } = cell;
    const all = cells
      .filter((other) => other.index === cell.index)
      .flatMap(bitsOf)
      .map(({ bit }) => bit);
    return (
      <div
        key={high}
        class={classes("field", hue(cell.index), cell.idle && "idle", cell.stray && "stray")}
        style={{ "--bits": cell.bits.length }}
        {...lights(all)}
      >
        <div class="bits">
          {bitsOf(cell).map(({ digit, bit }) => (
            <button
              key={bit}
              data-rove={bit}
              class={classes(lit?.includes(bit) && "lit")}
              aria-label={`Bit ${bit}, of ${field}`}
              aria-pressed={digit === "1"}
              onClick={() => void workspace.click(`flip ${bit}`)}
            >
              <span class="place">{bit === high || bit === low ? bit : ""}</span>
              <span class="digit">{digit}</span>
            </button>
          ))}
        </div>
        {field !== "unused" && (
          <button
            class="name"
            data-rove={`${field} ${high}`}
            aria-haspopup="dialog"
            aria-label={`Field ${label}`}
            onClick={({ currentTarget }) => void open(currentTarget, field)}
          >
            <span class="label">{label}</span>
            <span class="meaning" title={meaning}>
              {meaning}
            </span>
          </button>
        )}
      </div>
    );
  }

  return (
    <Card
      title="Encoding"
      aside={
        <p class="facts code">
          <b>{diagram.inst.format}</b>
          {!diagram.legal && <span class="tag warning">illegal</span>}
          <span data-testid="hex">{diagram.inst.hex}</span>
          <span class="faint">[{diagram.bytes.map((byte) => `0x${byte}`).join(",")}]</span>
        </p>
      }
    >
      <Roving class="phrases code" label="Operands and modifiers">
        {diagram.phrases.map(({ text, bits }, index) => {
          const cell = cellOf(bits?.[0]);
          if (!cell) return text;
          const isLit = bits?.some((bit) => lit?.includes(bit));
          return (
            <span data-rove={index} class={classes("phrase", hue(cell.index), isLit && "lit")} {...lights(bits)}>
              {text}
            </span>
          );
        })}
      </Roving>
      <Roving class="diagram code" label="Bits and fields">
        {diagram.rows.map((row) => (
          <div class="dword">{row.map(Field)}</div>
        ))}
      </Roving>
      <p class="caption">
        {pointed && purposeOf(pointed.field) ? (
          <>
            <b class="code">{pointed.field}</b> {purposeOf(pointed.field)}
          </>
        ) : (
          "Click a bit to flip it, or a field's name for its settings."
        )}
      </p>
      {opened && (
        <FieldMenu
          workspace={workspace}
          opened={opened}
          purpose={purposeOf(opened.field)}
          onClose={() => setOpened(undefined)}
        />
      )}
    </Card>
  );
}
