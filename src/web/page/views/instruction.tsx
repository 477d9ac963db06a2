// The view of one instruction.
import type { Reported } from "../../worker/protocol.ts";
import type { Sight } from "../sight.ts";
import { Encoding } from "./encoding.tsx";
import { InstructionInput } from "./instruction_input.tsx";
import { Matrices } from "./matrices.tsx";
import { Memory } from "./memory.tsx";
import { Card, classes, Message, type Props } from "./parts.tsx";
import { Tables } from "./tables.tsx";
import { LaneWires, Steps, Wires } from "./wires.tsx";

/** Several commands tell of the same thing, which is shown once. */
function remarksOn({ trial, diagram, explanation, refusal }: Sight, ofLastLine: Reported[]) {
  const all: Reported[] = [...(trial?.diagnostics ?? ofLastLine)];
  if (refusal) all.push({ severity: "error", why: refusal });
  for (const why of diagram?.remarks ?? []) all.push({ severity: "warning", why });
  for (const message of explanation?.warnings ?? []) all.push({ severity: "warning", why: { message } });
  for (const message of explanation?.notes ?? []) all.push({ severity: "note", why: { message } });
  return all.filter(({ why }, index) => all.findIndex((other) => other.why.message === why.message) === index);
}

function Result({ workspace, sight }: Props & { sight: Sight }) {
  const { explanation, info } = sight;
  if (!explanation) return null;
  const { lane, has_lanes, active, source_lanes } = explanation;
  return (
    <Card
      title={has_lanes ? `Result in lane ${lane}${active ? "" : ", which EXEC has off"}` : "Result"}
      aside={
        info?.formula && (
          <p class="facts code" title="The formula that the emulator runs">
            {info.formula}
          </p>
        )
      }
    >
      {source_lanes && <LaneWires workspace={workspace} sources={source_lanes} lane={lane} />}
      <div class="result">
        {!sight.matrix && <Wires explanation={explanation} />}
        <Steps explanation={explanation} />
      </div>
      {explanation.parts.length === 0 && <p class="caption">It reads and writes no register.</p>}
    </Card>
  );
}

export function Instruction({ workspace }: Props) {
  const { sight } = workspace;
  const diagram = sight?.diagram;
  const remarks = sight ? remarksOn(sight, workspace.diagnostics) : [];
  const isStale = sight?.trial?.ran === false;
  const messages = remarks.map(({ severity, why }) => (
    <Message severity={severity} message={why.message} note={why.note} />
  ));
  // Remarks come and go with each click, so they stand below the bits, which must not move under the pointer.
  const isAboutText = isStale || !diagram;
  return (
    <>
      <div>
        <InstructionInput workspace={workspace} />
        <div class="under-input" aria-live="polite">
          {isAboutText && messages.length > 0 ? messages : <p class="caption">{sight?.info?.description}</p>}
        </div>
      </div>
      {sight && !diagram && !sight.trial && (
        <p class="welcome">
          Type an instruction{workspace.lesson && ", or click one in the lesson,"} to see its bits and its result.
        </p>
      )}
      {sight && diagram && (
        <div class={classes("stack", isStale && "stale")}>
          <Encoding workspace={workspace} diagram={diagram} />
          <div class="messages" aria-live="polite">
            {!isAboutText && messages}
          </div>
          {sight.matrix ? <Matrices workspace={workspace} matrix={sight.matrix} /> : null}
          <Result workspace={workspace} sight={sight} />
          {sight.memory && <Memory workspace={workspace} sight={sight} />}
          <Tables workspace={workspace} diagram={diagram} />
        </div>
      )}
    </>
  );
}
