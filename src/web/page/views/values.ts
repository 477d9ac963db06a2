// Between the shell's typed values, such as f16x2(1.0, 2.0), and what a cell shows.
import type { LaneValue, Reading } from "../results.ts";

const TYPED = /^\w+\((.*)\)$/;

const byLane = new WeakMap<LaneValue[], Map<number, LaneValue>>();

export function valueAt({ values }: Reading, lane?: number) {
  if (lane === undefined || !values[0]?.lanes) return values[0];
  if (!byLane.has(values)) {
    byLane.set(values, new Map(values.flatMap((value) => value.lanes?.map((at) => [at, value] as const) ?? [])));
  }
  return byLane.get(values)!.get(lane);
}

export const numbersOf = ({ text, hex }: LaneValue) => (text === undefined ? hex : (TYPED.exec(text)?.[1] ?? text));

/** What to edit: the numbers, or the bits of a value that has none. */
export const editable = (value: LaneValue) => TYPED.exec(value.text ?? "")?.[1] ?? value.hex;

/** Numbers take the cell's type. Bits, and a value with a type of its own, stay as they are. */
export function asValue(typed: string, { text }: LaneValue, types: string[]) {
  const type = TYPED.test(text ?? "") && text?.split("(")[0];
  const isRaw = /^0[xb][\da-f_]+$/i.test(typed) || types.some((known) => typed.startsWith(`${known}(`));
  return type && !isRaw ? `${type}(${typed})` : typed;
}
