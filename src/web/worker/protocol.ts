// What the page and the worker say to each other. A link's Lua can forge any answer, so the page takes each as
// text to show, and never as markup, an address or a reason to trust.

export interface Diagnostic {
  message: string;
  note?: string;
  column?: number;
  length?: number;
  line?: number;
  file?: string;
}

export interface Reported {
  severity: "error" | "warning" | "note";
  why: Diagnostic;
}

export interface Target {
  name: string;
  /** Only where it is not the processor's usual size. */
  wave?: number;
}

export interface Status {
  prompt: string;
  /** The end of a paste, for the next line to start with. */
  unfinished?: string;
  /** A script's program is open. */
  is_gathering: boolean;
  first_target: Target;
  target: Target;
  lanes: number;
  lane: number;
  label?: string;
  /** The file of the debug session. */
  debugged?: string;
  can_undo: boolean;
  /** Run on `first_target`, these lead to the present state. */
  lines: { text: string; debugged?: string }[];
}

export interface Outcome {
  status: Status;
  diagnostics: Reported[];
  lesson_results: { command: string; result?: unknown }[];
  /** Those that the request made, changed or, with null, removed. */
  files: [name: string, content: Uint8Array | null][];
  progress?: string;
}

export interface Answer {
  /** A value for each line of JSON. */
  results: unknown[];
  diagnostics: Reported[];
}

export interface Setup {
  target: Target;
  /** The arguments of `wavesh learn`. */
  lesson?: string[];
  files: Map<string, Uint8Array>;
  progress?: string;
}

/** A line is typed at the prompt, stands for a click, or is part of a script, which "flush" ends. */
export type Way = "type" | "cancel" | "click" | "feed" | "flush";

/** Which of a line's output reaches the prompt. */
export type Voice = "all" | "diagnostics" | "none";

export interface Requests {
  start(setup: Setup): Outcome;
  run(way: Way, text: string, voice: Voice): Outcome;
  /** Runs lines that only look, as things would be after `trial` if that is an instruction. */
  ask(lines: string[], trial?: string): { answers: Answer[]; trial?: { ran: boolean; diagnostics: Reported[] } };
  write(name: string, content: Uint8Array): void;
  resize(columns: number, rows: number): void;
  types(): string[];
  complete(text: string): { matches: string[]; word: string };
  pressTab(text: string): { insertion: string; listing?: string };
}

export type ToWorker = { module: WebAssembly.Module } | { name: keyof Requests; parameters: unknown[] };

export type FromWorker = { output: string } | { reply: unknown } | { crash: string };
