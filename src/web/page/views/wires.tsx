// Which bits of each source reach which result, and which lane reads which: the steps of `explain`, drawn.
import type { Explanation, Step } from "../results.ts";
import { classes, hue, laneNumbers, type Props } from "./parts.tsx";
import { Roving } from "./roving.tsx";

type Part = Explanation["parts"][number];

/** A register in one lane, or a constant, with the steps that touch it. */
interface Bar {
  name: string;
  size: number;
  steps: Step[];
}

/** More than this is no picture. */
const MOST_ACROSS = 6;

const inLane = (name: string, { lane }: Step) => (lane === undefined ? name : `${name}[${lane}]`);
const stepsOf = (parts: Part[], stage: Step["stage"]) =>
  parts.flatMap(({ steps }) => steps.filter((step) => step.stage === stage));
const letterOf = ({ source }: Step) => (source === undefined ? "" : String.fromCharCode(97 + source));

function barsOf(steps: Step[]) {
  const bars = new Map<string, Bar>();
  for (const step of steps) {
    const name = inLane(step.slice?.register ?? step.subject, step);
    const key = step.slice ? name : `${name} ${step.value}`;
    bars.set(key, { name, size: step.slice?.size ?? 1, steps: [...(bars.get(key)?.steps ?? []), step] });
  }
  return [...bars.values()];
}

/** A step's share of its bar, from the left, where the highest bit is. */
function extent({ size }: Bar, { slice }: Step) {
  const { low, width } = slice ?? { low: 0, width: size };
  return { left: 1 - (low + width) / size, width: width / size };
}

/** The share of its column that a bar takes. */
const FILL = 0.9;

function placeOf(bars: Bar[], step: Step) {
  const index = bars.findIndex(({ steps }) => steps.includes(step));
  const { left, width } = extent(bars[index]!, step);
  return (index + (1 - FILL) / 2 + FILL * (left + width / 2)) / bars.length;
}

const percent = (share: number) => `${share * 100}%`;

function Bars({ bars, isBelow }: { bars: Bar[]; isBelow?: boolean }) {
  return (
    <div class="rank">
      {bars.map((bar) => (
        <div
          class={classes("bar", isBelow && "below")}
          style={{ paddingInline: percent((1 - FILL) / 2 / bars.length) }}
        >
          <span class="bar-name">{bar.name}</span>
          <div class="slices">
            {bar.steps.map((step) => {
              const { left, width } = extent(bar, step);
              const { slice } = step;
              return (
                <div
                  class="slice"
                  style={{ left: percent(left), width: percent(width) }}
                  title={`${step.subject} ${step.hex ?? ""}`}
                >
                  {slice && width < 1 && (
                    <span class="faint">
                      {slice.low + slice.width - 1}:{slice.low}
                    </span>
                  )}
                  <b>{step.value ?? step.hex}</b>
                </div>
              );
            })}
          </div>
        </div>
      ))}
    </div>
  );
}

interface Wire {
  from: number;
  to: number;
  class: string;
}

function Curves({ wires, height }: { wires: Wire[]; height: number }) {
  return (
    <svg class="curves" viewBox="0 0 1 1" preserveAspectRatio="none" height={height} aria-hidden>
      {wires.map(({ from, to, class: name }) => (
        <path class={name} d={`M${from} 0C${from} .6 ${to} .4 ${to} 1`} />
      ))}
    </svg>
  );
}

export function Wires({ explanation }: { explanation: Explanation }) {
  const sources = barsOf(stepsOf(explanation.parts, "read"));
  const results = barsOf(stepsOf(explanation.parts, "write"));
  // Each operation stands over what it writes.
  const placeOfResult = (part: Part) => stepsOf([part], "write").map((step) => placeOf(results, step))[0] ?? 1;
  const parts = explanation.parts.toSorted((a, b) => placeOfResult(a) - placeOfResult(b));
  const colourOf = (part: Part) => hue(explanation.parts.indexOf(part));
  if ([sources, results, parts].some(({ length }) => length === 0 || length > MOST_ACROSS)) return null;

  const port = (index: number, share: number) => (index + (1 - FILL) / 2 + FILL * share) / parts.length;
  const inward = parts.flatMap((part, index) =>
    stepsOf([part], "read").map((step, at, all) => ({
      from: placeOf(sources, step),
      to: port(index, (at + 0.5) / all.length),
      class: colourOf(part),
    })),
  );
  const outward = parts.flatMap((part, index) =>
    stepsOf([part], "write").map((step) => ({
      from: port(index, 0.5),
      to: placeOf(results, step),
      class: colourOf(part),
    })),
  );
  const COLUMN_REM = 15;
  const widest = Math.max(sources.length, results.length, parts.length);

  return (
    <figure class="wires code" aria-label="Wires" style={{ maxWidth: `${Math.max(widest, 2) * COLUMN_REM}rem` }}>
      <Bars bars={sources} />
      <Curves wires={inward} height={52} />
      <div class="rank">
        {parts.map((part) => (
          <div class={colourOf(part)} style={{ paddingInline: percent((1 - FILL) / 2 / parts.length) }}>
            <div class="operation">
              <div class="rank ports">
                {stepsOf([part], "read").map((read) => {
                  const modifiers = stepsOf([part], "modify").filter(({ source }) => source === read.source);
                  return (
                    <span>{[...modifiers.map(({ subject }) => subject).reverse(), letterOf(read)].join(" ")}</span>
                  );
                })}
              </div>
              <b>
                {stepsOf([part], "compute")
                  .map(({ subject }) => subject)
                  .join("; ") || "copy"}
              </b>
              {stepsOf([part], "finish").map(({ subject }) => (
                <span>then {subject}</span>
              ))}
            </div>
          </div>
        ))}
      </div>
      <Curves wires={outward} height={24} />
      <Bars bars={results} isBelow />
    </figure>
  );
}

export function LaneWires({ workspace, sources, lane }: Props & { sources: (number | false)[]; lane: number }) {
  const lanes = laneNumbers(sources.length);
  const middle = (at: number) => (at + 0.5) / lanes.length;
  const wires = lanes.flatMap((to) => {
    const from = sources[to];
    return typeof from === "number"
      ? [{ from: middle(from), to: middle(to), class: to === lane ? "chosen" : "thin" }]
      : [];
  });
  /** Where room is short, only every fourth lane has its number, and the chosen one, with space around it. */
  function classOf(at: number, chosen?: number | false) {
    if (at === chosen) return "chosen";
    return (at % 4 !== 0 || (typeof chosen === "number" && Math.abs(at - chosen) < 3)) && "minor";
  }
  return (
    <figure class="lane-wires">
      <div class="strip code" style={{ "--lanes": lanes.length }}>
        <div class="rank" aria-hidden>
          {lanes.map((at) => (
            <span class={classes(classOf(at, sources[lane]))}>{at}</span>
          ))}
        </div>
        <Curves wires={wires} height={44} />
        <Roving class="rank" label="Lanes">
          {lanes.map((at) => (
            <button
              data-rove={at}
              title={`Lane ${at}`}
              class={classes(classOf(at, lane), sources[at] === false && "unfed")}
              aria-label={sources[at] === false ? `Lane ${at} has no source` : `Lane ${at} reads lane ${sources[at]}`}
              onClick={() => void workspace.click(`lane ${at}`)}
            >
              {at}
            </button>
          ))}
        </Roving>
      </div>
      <figcaption class="caption">
        Each lane below reads the one above that its wire comes from, and a pale one has no source. Click a lane to
        follow it.
      </figcaption>
    </figure>
  );
}

export function Steps({ explanation }: { explanation: Explanation }) {
  return (
    <div class="scrolls">
      <table class="steps code">
        {explanation.parts.map(({ summary, steps }, index) => (
          <tbody class={hue(index)}>
            {summary && (
              <tr>
                <th colSpan={5}>{summary}</th>
              </tr>
            )}
            {steps.map((step) => (
              <tr>
                <td class="faint">{(step.stage === "read" && letterOf(step)) || step.stage}</td>
                <td>{inLane(step.subject, step)}</td>
                <td class="faint">{step.hex}</td>
                <td>{step.value !== step.hex && step.value}</td>
                <td class="reason">{step.reason}</td>
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}
