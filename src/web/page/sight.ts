// Looking at the shell's state: the commands whose results the views draw.
import type { Answer, Diagnostic, Reported, Status } from "../worker/protocol.ts";
import type { View } from "./link.ts";
import type * as Result from "./results.ts";
import type { Shell } from "./shell.ts";

/** What the user has chosen to look at. None of it is the shell's business. */
export interface Gaze {
  /** An instruction that is being typed. */
  trial?: string;
  /** By register, where it is not the instruction's or the shell's own choice. */
  types: Map<string, string>;
  /** Registers to show though they hold nothing yet. */
  pinned: string[];
  /** How many registers to show. */
  room: number;
  selected?: { name: string; lane?: number };
  /** A line that gives a table: a sweep, or across. */
  table?: string;
  memory: { buffer?: string; first: number; type: string; isChosen?: boolean };
}

export const REGISTERS_AT_ONCE = 24;
export const ELEMENTS_AT_ONCE = 64;

export const freshGaze = (): Gaze => ({
  types: new Map(),
  pinned: [],
  room: REGISTERS_AT_ONCE,
  memory: { first: 0, type: "u32" },
});

export interface Shown extends Result.Reading {
  role?: "read" | "written";
}

export interface Sight {
  trial?: { ran: boolean; diagnostics: Reported[] };
  diagram?: Result.Diagram;
  explanation?: Result.Explanation;
  /** Why there is no explanation. */
  refusal?: Diagnostic;
  info?: Result.Info;
  matrix?: { facts: Result.Layout["matrix"]; operands: Map<string, Result.Matrix | undefined> };
  registers: Shown[];
  /** How many more there are. */
  unshown: number;
  exec: bigint;
  floats?: Result.FloatParts[];
  session?: { waves: Result.Waves; place?: Result.Place; marked: (Result.Place & { point: number })[] };
  findings: Result.Finding[];
  buffers: Result.Buffer[];
  /** `size` is how far apart the elements are: 1 in a buffer, and their bytes in LDS. */
  memory?: { line: string; texts: string[]; size?: number; problem?: string };
}

/** The result of a command that gives one, unless it failed. */
export function resultOf<T>(answer?: Answer) {
  const result = answer?.results[0] as { error?: Diagnostic } | undefined;
  return result && !result.error ? (result as T) : undefined;
}

export const errorOf = (answer?: { diagnostics: Reported[] }) =>
  answer?.diagnostics.find(({ severity }) => severity === "error")?.why;

/** Asks all the lines that are there in one request, and gives the answers by line. */
async function askAll(shell: Shell, lines: (string | false | undefined)[], trial?: string) {
  const asked = lines.filter((line) => typeof line === "string");
  const reply = await shell.call("ask", asked, trial);
  const answer = (line?: string | false) => (line ? reply.answers[asked.indexOf(line)] : undefined);
  return { trial: reply.trial, answer, result: <T>(line?: string | false) => resultOf<T>(answer(line)) };
}

interface Wanted {
  name: string;
  type?: string;
  role?: Shown["role"];
}

/** The instruction's operands, in the types that it gives them, and then the others that hold something. */
function wantedRegisters(names: string[], gaze: Gaze, explanation?: Result.Explanation): Wanted[] {
  const wanted = new Map<string, Wanted>();
  const covered = new Set(["mode"]);
  const add = (uses: Result.Use[], role: Shown["role"]) => {
    for (const { name, type, dwords } of uses) {
      const whole = dwords.length === 1 ? dwords[0]! : name;
      // Bits that have no type are left to the shell, which remembers or guesses one.
      wanted.set(whole, { name: whole, role, type: /^(b\d+|tuple)$/.test(type) ? undefined : type });
      for (const dword of dwords) covered.add(dword);
    }
  };
  add(explanation?.reads ?? [], "read");
  add(explanation?.writes ?? [], "written");
  for (const name of [...gaze.pinned, ...names]) if (!covered.has(name)) wanted.set(name, { name });
  wanted.delete("exec");
  return [...wanted.values()].map((register) => ({
    ...register,
    type: gaze.types.get(register.name) ?? register.type,
  }));
}

export function memoryLine({ buffer, first, type }: Gaze["memory"]) {
  if (buffer) return `buffer ${buffer} --from ${first} --count ${ELEMENTS_AT_ONCE}`;
  return `x lds ${first} ${ELEMENTS_AT_ONCE} ${type}`;
}

export const placeName = ({ name, lane }: NonNullable<Gaze["selected"]>) =>
  lane === undefined ? name : `${name}[${lane}]`;

/** `info` takes as long as all the other lines together, and its answer depends only on the target and the opcode. */
const infos = new WeakMap<Shell, Map<string, Result.Info | undefined>>();

async function infoOn(shell: Shell, { target }: Status, mnemonic: string) {
  const known = infos.get(shell) ?? new Map<string, Result.Info | undefined>();
  const key = JSON.stringify([target, mnemonic]);
  infos.set(shell, known);
  if (!known.has(key)) known.set(key, resultOf((await shell.call("ask", [`info ${mnemonic}`])).answers[0]));
  return known.get(key);
}

export async function look(shell: Shell, status: Status, view: View, gaze: Gaze): Promise<Sight> {
  const isProgram = view === "program";
  const isDebugging = status.debugged !== undefined;
  const first = await askAll(
    shell,
    [
      "print --names",
      "print exec",
      "buffer",
      ...(isProgram ? ["checks"] : ["diagram", "explain", "layout"]),
      ...(isProgram && isDebugging ? ["wave", "backtrace", "break"] : []),
    ],
    gaze.trial,
  );
  const diagram = first.result<Result.Diagram>("diagram");
  const explanation = first.result<Result.Explanation>("explain");
  const facts = first.result<Result.Layout>("layout")?.matrix;
  const waves = first.result<Result.Waves>("wave");
  const buffers = first.result<{ buffers: Result.Buffer[] }>("buffer")?.buffers ?? [];
  const operands = Object.entries(facts?.operands ?? {}).flatMap(([name, { registers }]) => (registers ? name : []));
  const all = wantedRegisters(first.result<{ names: string[] }>("print --names")?.names ?? [], gaze, explanation);
  const wanted = all.slice(0, gaze.room);
  if (!buffers.some(({ name }) => name === gaze.memory.buffer)) gaze.memory.buffer = undefined;

  const print = (name: string, type = "") => `print ${name} ${type}`;
  const selectedType = wanted.find(({ name }) => name === gaze.selected?.name)?.type;
  const parts = gaze.selected && `${print(placeName(gaze.selected), selectedType)} --parts`;
  const usesLds = explanation?.parts.some(({ steps }) => steps.some(({ subject }) => subject.startsWith("lds[")));
  const memory = (isProgram || usesLds || buffers.length > 0) && memoryLine(gaze.memory);
  const second = await askAll(
    shell,
    [...wanted.map(({ name, type }) => print(name, type)), ...operands.map((name) => `matrix ${name}`), parts, memory],
    gaze.trial,
  );
  const reading = (line?: string) => second.result<{ registers: Result.Reading[] }>(line)?.registers ?? [];
  const elements = second.result<{ texts?: string[]; values: string[]; size?: number }>(memory);
  const lacksLds = memory && !gaze.memory.buffer && !elements;
  if (lacksLds && !gaze.memory.isChosen && buffers[0]) {
    gaze.memory.buffer = buffers[0].name;
    return look(shell, status, view, gaze);
  }

  return {
    trial: first.trial,
    diagram,
    explanation,
    refusal: diagram && errorOf(first.answer("explain")),
    info: diagram && (await infoOn(shell, status, diagram.mnemonic)),
    matrix: facts && { facts, operands: new Map(operands.map((name) => [name, second.result(`matrix ${name}`)])) },
    registers: wanted.flatMap(({ name, type, role }) => reading(print(name, type)).map((read) => ({ ...read, role }))),
    unshown: all.length - wanted.length,
    exec: BigInt(first.result<{ registers: Result.Reading[] }>("print exec")?.registers[0]?.values[0]?.hex ?? 0),
    floats: reading(parts)[0]?.floats,
    session: waves && {
      waves,
      place: first.result<{ frames: Result.Place[] }>("backtrace")?.frames[0],
      marked: first.result<NonNullable<Sight["session"]>>("break")?.marked ?? [],
    },
    findings: first.result<{ findings: Result.Finding[] }>("checks")?.findings ?? [],
    buffers,
    memory: memory
      ? {
          line: memory,
          texts: elements?.texts ?? elements?.values ?? [],
          size: elements?.size,
          problem: errorOf(second.answer(memory))?.message,
        }
      : undefined,
  };
}
