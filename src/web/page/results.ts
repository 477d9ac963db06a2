// What the shell's commands give with --json, as far as the page reads it.
import type { Diagnostic } from "../worker/protocol.ts";

export interface Inst {
  text: string;
  format: string;
  hex: string;
}

export interface Cell {
  field: string;
  index: number;
  high: number;
  low: number;
  bits: string;
  label: string;
  meaning: string;
  idle: boolean;
  stray: boolean;
}

export interface Diagram {
  inst: Inst;
  mnemonic: string;
  bytes: string[];
  legal: boolean;
  remarks: Diagnostic[];
  rows: Cell[][];
  fields: { name: string; description?: string }[];
  phrases: { text: string; bits?: number[] }[];
}

export interface Settings {
  value: number;
  width: number;
  settings: { value: number; meaning?: string; legal: boolean }[];
}

export interface Step {
  stage: "read" | "modify" | "compute" | "finish" | "write";
  subject: string;
  source?: number;
  lane?: number;
  hex?: string;
  value?: string;
  reason?: string;
  slice?: { register: string; size: number; low: number; width: number };
}

export interface Use {
  name: string;
  type: string;
  dwords: string[];
}

export interface Explanation {
  lane: number;
  has_lanes: boolean;
  active: boolean;
  parts: { summary?: string; steps: Step[] }[];
  reads: Use[];
  writes: Use[];
  warnings: string[];
  notes: string[];
  source_lanes?: (number | false)[];
}

export interface Info {
  description?: string;
  formula?: string;
  basis: string;
}

export interface Neighbour {
  hex: string;
  text: string;
}

export interface FloatParts extends Neighbour {
  type: string;
  class: string;
  fields: { name: string; low: number; binary: string; meaning?: string }[];
  exact?: string;
  below?: Neighbour;
  above?: Neighbour;
}

export interface LaneValue {
  hex: string;
  text?: string;
  lanes?: number[];
}

export interface Reading {
  name: string;
  type?: string;
  lanes?: number;
  values: LaneValue[];
  floats?: FloatParts[];
}

export interface SweepRow {
  text: string;
  hex: string;
  legal: boolean;
  value?: string;
  problem?: string;
  warning?: string;
  results?: Record<string, string>;
  values: Record<string, number | string>;
}

export interface AcrossRow {
  targets: string[];
  inst?: Inst;
  results?: { name: string; hex: string; value?: string }[];
  problem?: string;
  warning?: string;
}

export interface Across {
  same_operation: AcrossRow[];
  same_bytes: AcrossRow[];
}

export interface Element {
  operand: string;
  row: number;
  column: number;
  register?: string;
  lane?: number;
  low: number;
  high: number;
  value?: number | string;
}

export interface Layout {
  matrix: {
    blocks: number;
    arithmetic: string;
    operands: Record<string, { type: string; rows: number; columns: number; registers?: string }>;
  };
  elements?: Element[];
  D?: Element;
  C?: Element;
  products?: Record<string, Element>[];
}

export interface Matrix {
  values: (number | string)[][] | (number | string)[][][];
}

export interface Waves {
  group: number;
  time: number;
  waves: { wave: number; current: boolean; state: string; steps: number; place: string }[];
}

/** A line of a source, or an address in a code object. */
export interface Place {
  address: number;
  line?: number;
}

export interface Finding {
  rule: string;
  severity: "fault" | "advice";
  message: string;
  fix: string;
  first: Site;
  second: Site;
}

export interface Site {
  /** From the start of the code object. */
  offset: number;
  line?: number;
}

export interface Checked {
  findings: Finding[];
  /** Where a path could not be followed. */
  gaps: (Site & { message: string })[];
}

export interface Buffer {
  name: string;
  type: string;
  shape: number[];
}

export interface Listing {
  instructions: { address: number; text: string; labels?: string[] }[];
}

export interface Task {
  over?: boolean;
  next_lesson?: number;
  number?: number;
  count?: number;
  name?: string;
  task?: string;
  listing?: string;
  points?: number;
}

export interface Opening {
  title: string;
  text: string;
  task: Task;
}

export interface Verdict {
  passed: boolean;
  ground?: "proof" | "search" | "cases";
  reason?: string;
  note?: string;
  task?: Task;
}

export interface LessonRow {
  number: number;
  name: string;
  title: string;
  passed: number;
  exercises: string[];
}
