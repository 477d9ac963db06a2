// The tables of `sweep` and `across`, which follow the instruction as it changes.
import { useEffect, useRef } from "preact/hooks";
import type { Across, AcrossRow, Diagram, Explanation, SweepRow } from "../results.ts";
import { errorOf, resultOf } from "../sight.ts";
import { Card, classes, Message, type Props } from "./parts.tsx";

const ACROSS = "across";
/** A field of more bits has a long table, which its own menu offers. */
const MOST_BITS = 4;

/** The modifier fields in use, and the registers that are read. */
function axesOf(diagram: Diagram, explanation?: Explanation) {
  const named = diagram.phrases[0]?.bits ?? [];
  const cells = diagram.rows.flat().filter(({ idle, low }) => !idle && !named.includes(low));
  const widthOf = (field: string) =>
    cells.reduce((sum, cell) => sum + (cell.field === field ? cell.bits.length : 0), 0);
  const fields = cells.map(({ field }) => field).filter((field) => field !== "encoding" && widthOf(field) <= MOST_BITS);
  const sources = explanation?.parts.flatMap(({ steps }) => steps.filter(({ stage }) => stage === "read")) ?? [];
  return [...new Set([...fields, ...sources.flatMap(({ slice }) => slice?.register ?? [])])];
}

function SweepTable({ workspace, rows, diagram }: Props & { rows: SweepRow[]; diagram: Diagram }) {
  const axis = Object.keys(rows[0]?.values ?? {})[0] ?? "";
  const isField = diagram.fields.some(({ name }) => name === axis);
  return (
    <table class="rows code">
      <thead>
        <tr>
          <th>{axis}</th>
          {isField && <th>instruction</th>}
          <th>value</th>
          <th>result</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => {
          const setting = String(row.values[axis]);
          const choose = () =>
            void (isField
              ? workspace.click(`field ${axis}=${setting}`)
              : workspace.click(`${axis} = ${setting}`, "again --instead"));
          return (
            <tr class={classes(isField && row.hex === diagram.inst.hex && "current")}>
              <td>
                <button class="link" aria-label={`Set ${axis} to ${setting}`} onClick={choose}>
                  {setting}
                </button>
              </td>
              {isField && <td class="wraps">{row.text}</td>}
              <td>
                <b>{row.value}</b> <span class="remark">{row.problem ?? row.warning}</span>
              </td>
              <td class="faint">{Object.values(row.results ?? {}).join(" ")}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function AcrossRows({ title, rows }: { title: string; rows: AcrossRow[] }) {
  return (
    <tbody>
      <tr>
        <th colSpan={3}>{title}</th>
      </tr>
      {rows.map(({ targets, inst, results, problem, warning }) => (
        <tr>
          <td class="wraps targets">{targets.join(" ")}</td>
          <td class="wraps">
            {inst?.text} <div class="faint">{inst && `${inst.format} ${inst.hex}`}</div>
          </td>
          <td>
            {results?.map(({ hex, value }) => (
              <div>
                <b>{value}</b> <span class="faint">{hex}</span>
              </div>
            ))}
            <span class={inst ? "remark" : "faint"}>{problem ?? warning}</span>
          </td>
        </tr>
      ))}
    </tbody>
  );
}

export function Tables({ workspace, diagram }: Props & { diagram: Diagram }) {
  const { table: line } = workspace.gaze;
  const answer = line ? workspace.table : undefined;
  const error = errorOf(answer);
  const across = resultOf<Partial<Across>>(answer);

  // A table that is asked for comes into view. One that only follows a flipped bit must not move the bits.
  const table = useRef<HTMLDivElement>(null);
  const revealed = useRef<string | undefined>(undefined);
  useEffect(() => {
    if (!workspace.isIdle || revealed.current === line) return;
    revealed.current = line;
    table.current?.parentElement?.scrollIntoView({ block: "nearest" });
  });

  function Choice({ label, to }: { label: string; to: string }) {
    const isChosen = to === line;
    const choose = () => (isChosen ? workspace.regard({ table: undefined }) : workspace.regard({ table: to }, to));
    return (
      <button key={to} class="chip code" aria-label={to} aria-pressed={isChosen} onClick={choose}>
        {label}
      </button>
    );
  }

  return (
    <Card
      title="What if"
      aside={
        <div class="chips">
          {Choice({ label: "across targets", to: ACROSS })}
          <span class="faint">sweep</span>
          {axesOf(diagram, workspace.sight?.explanation).map((axis) => Choice({ label: axis, to: `sweep ${axis}` }))}
        </div>
      }
    >
      {error && <Message severity="error" {...{ message: error.message, note: error.note }} />}
      {answer && !error && (
        <div ref={table} class="scrolls tall" tabIndex={0} role="group" aria-label={line}>
          {across?.same_operation && across.same_bytes ? (
            <table class="rows code">
              <AcrossRows title="The same operation" rows={across.same_operation} />
              <AcrossRows title="The same bytes" rows={across.same_bytes} />
            </table>
          ) : (
            <SweepTable workspace={workspace} rows={answer.results as SweepRow[]} diagram={diagram} />
          )}
        </div>
      )}
      {answer?.diagnostics.map(({ severity, why }) => severity === "note" && <p class="caption">{why.message}</p>)}
    </Card>
  );
}
