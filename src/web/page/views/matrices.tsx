// A matrix instruction's operands, and where `layout` says that each element lies.
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Element, Layout, Matrix } from "../results.ts";
import { resultOf, type Sight } from "../sight.ts";
import { Card, classes, Entry, type Props } from "./parts.tsx";
import { Roving } from "./roving.tsx";

type Rows = (number | string)[][];

const nameOf = ({ operand, row, column }: Pick<Element, "operand" | "row" | "column">) =>
  `${operand}[${row}][${column}]`;

function placeOf({ register, lane, high, low }: Element) {
  if (!register) return "a constant";
  return `${register} bits ${high}:${low}${lane === undefined ? "" : `, lane ${lane}`}`;
}

/** The registers and lanes of many elements, in a few words. */
function spread(elements: Element[]) {
  const distinct = (values: unknown[]) => [...new Set(values)].join(", ");
  const lanes = elements.flatMap(({ lane }) => lane ?? []);
  return distinct(elements.map(({ register }) => register)) + (lanes.length > 0 ? ` in lanes ${distinct(lanes)}` : "");
}

function Whereabouts({ layout }: { layout: Layout }) {
  const { D, C, products = [], elements = [] } = layout;
  const [first] = D ? [D] : elements;
  if (!first) return null;
  const factors = Object.keys(products[0] ?? {});
  return (
    <>
      <div>
        <b>
          {nameOf(first)} = {first.value}
        </b>{" "}
        is in {(D ? [D] : elements).map(placeOf).join(" and ")}
      </div>
      {factors.map((name) => (
        <div>
          <span class="faint">{name} from</span> {spread(products.map((product) => product[name]!))}
        </div>
      ))}
      {C && (
        <div>
          <span class="faint">C from</span> {placeOf(C)}, which is {C.value}
        </div>
      )}
    </>
  );
}

function rowsOf(matrix: Matrix | undefined, blocks: number, block: number) {
  return ((blocks > 1 ? matrix?.values[block] : matrix?.values) ?? []) as Rows;
}

/** A cell has little room, and says so when it has rounded. Pointing at it gives the whole value. */
function short(value: number | string) {
  if (Object.is(value, -0)) return "-0";
  if (typeof value === "string" || String(value).length <= 6) return String(value);
  const rounded = Number(value.toPrecision(3));
  return `${rounded === value ? "" : "≈"}${String(rounded).length > 6 ? rounded.toExponential() : rounded}`;
}

export function Matrices({ workspace, matrix }: Props & { matrix: NonNullable<Sight["matrix"]> }) {
  const { facts, operands } = matrix;
  const [chosenBlock, setBlock] = useState(0);
  const [pointed, setPointed] = useState<string>();
  const [layout, setLayout] = useState<Layout>();
  const block = Math.min(chosenBlock, facts.blocks - 1);
  const question = (name: string) => `layout ${name}${facts.blocks > 1 ? ` --block ${block}` : ""}`;

  useEffect(() => {
    let isWanted = true;
    if (pointed) void workspace.ask(question(pointed)).then((answer) => isWanted && setLayout(resultOf(answer)));
    return () => void (isWanted = false);
  }, [pointed, block, matrix]);

  const feeding = new Set(
    [...(layout?.products ?? []).flatMap((product) => Object.values(product)), layout?.C].flatMap(
      (element?: Element) => (element ? nameOf(element) : []),
    ),
  );
  const nameAt = (event: Event) => (event.target as HTMLElement).dataset.rove;

  function Operand(operand: string) {
    const { type, rows, columns, registers } = facts.operands[operand]!;
    if (!registers) return null;
    // Lines of padded text take a browser far less time to lay out and paint than a table's cells do.
    const texts = rowsOf(operands.get(operand), facts.blocks, block).map((values) => values.map(short));
    const width = texts.flat().reduce((most, { length }) => Math.max(most, length), 2) + 1;
    return (
      <div key={operand} class="operand">
        <h3>
          {operand}{" "}
          <span class="faint code">
            {rows}×{columns} {type}, {registers}
          </span>
        </h3>
        <Roving class="scrolls" label={`Matrix ${operand}`}>
          <div
            role="table"
            class="matrix code"
            onMouseOver={(event) => setPointed(nameAt(event) ?? pointed)}
            onFocusIn={(event) => setPointed(nameAt(event))}
            onClick={(event) => nameAt(event) && workspace.regard({}, question(nameAt(event)!))}
          >
            {texts.map((cells, row) => (
              <div role="row">
                {cells.map((text, column) => {
                  const name = nameOf({ operand, row, column });
                  const state = classes(
                    text === "0" && "zero",
                    feeding.has(name) && "lit",
                    name === pointed && "chosen",
                  );
                  return (
                    <span role="cell" data-rove={name} class={state}>
                      {text.padStart(width)}
                    </span>
                  );
                })}
              </div>
            ))}
          </div>
        </Roving>
        {operand !== "D" && (
          <Entry
            label={`Fill ${operand}`}
            value=""
            placeholder={`Fill ${operand} with, say, row + col`}
            onEnter={(code) => void workspace.click(`fill ${operand} ${code}`, "again --instead")}
          />
        )}
      </div>
    );
  }

  const order = ["A", "B", "D", ...[...operands.keys()].filter((name) => !["A", "B", "D"].includes(name))];
  const grids = useMemo(() => order.map(Operand), [matrix, block, pointed, layout]);
  return (
    <Card
      title="Matrices"
      aside={
        <p class="facts">
          <span class="code">D = A × B + C</span>
          {facts.blocks > 1 && (
            <label>
              Block{" "}
              <input
                type="number"
                min={0}
                max={facts.blocks - 1}
                value={block}
                onInput={({ currentTarget }) => setBlock(Math.max(currentTarget.valueAsNumber || 0, 0))}
              />
            </label>
          )}
        </p>
      }
    >
      <div class="whereabouts code" aria-live="polite">
        {layout ? (
          <Whereabouts layout={layout} />
        ) : (
          <span class="caption">Point at an element to see its register and lane, and what feeds it.</span>
        )}
      </div>
      <div class="operands">{grids}</div>
    </Card>
  );
}
