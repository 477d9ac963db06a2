// The shell in WebAssembly, with the little world that it can see: a folder in memory, and a terminal.
import type { Answer, Outcome, Reported, Requests, Setup, Voice, Way } from "./protocol.ts";

/** The parts of Emscripten's runtime that local.mk exports. */
export interface Runtime {
  ENV: Record<string, string>;
  FS: {
    mkdirTree(path: string): void;
    chdir(path: string): void;
    readdir(path: string): string[];
    readFile(path: string): Uint8Array;
    writeFile(path: string, content: Uint8Array | string): void;
    lstat(path: string): { mode: number; size: number; mtime: Date };
    utime(path: string, accessed: number, modified: number): void;
    isFile(mode: number): boolean;
    analyzePath(path: string): { exists: boolean };
  };
  TTY: {
    stream_ops: { write(stream: { fd: number }, heap: Int8Array, offset: number, length: number): number };
    default_tty_ops: { ioctl_tiocgwinsz(): number[]; get_char(): null };
    default_tty1_ops: { ioctl_tiocgwinsz(): number[] };
  };
  stringToNewUTF8(text: string): number;
  UTF8ToString(pointer: number): string;
  _free(pointer: number): void;
  _wsh_web_open(bridge: number): void;
  _wsh_web_ask(request: number): number;
}

export type Factory = (options: {
  locateFile(name: string): string;
  preRun(runtime: Runtime): void;
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): object;
}) => Promise<Runtime>;

const FOLDER = "/work";
const STATE = "/state";
const PROGRESS = `${STATE}/wavesh/progress`;
const STDOUT = 1;

// What one line may send to the page, which has to stay alive under an endless loop of prints.
const MOST_CHARACTERS = 1 << 20;
const MOST_WRITES = 10_000;
const MOST_FILES = 100;
const MOST_FILE_BYTES = 64 << 20;
const CUT = "\n[The rest of this output is not shown. A command's -o FILE keeps all of it.]\n";

type Sink = (text: string, isStdout: boolean) => void;

function limited(take: (text: string) => void, wants: (isStdout: boolean) => boolean, mostWrites: number): Sink {
  let characters = 0;
  let writes = 0;
  let isCut = false;
  return (text, isStdout) => {
    if (isCut || !wants(isStdout)) return;
    isCut = (characters += text.length) > MOST_CHARACTERS || ++writes > mostWrites;
    take(isCut ? CUT : text);
  };
}

function parseLines(output: string): unknown[] {
  return output.split("\n").flatMap((line) => {
    try {
      return [JSON.parse(line) as unknown];
    } catch {
      return []; // the end, or a script's own print
    }
  });
}

export class Machine implements Requests {
  readonly #runtime: Runtime;
  readonly #print: (text: string) => void;
  #sink?: Sink;
  #size = [24, 80];

  static async create(factory: Factory, module: WebAssembly.Module, bridge: string, print: (text: string) => void) {
    const runtime = await factory({
      locateFile: (name) => name,
      preRun: ({ ENV }) => Object.assign(ENV, { LANG: "C.UTF-8", XDG_STATE_HOME: STATE }),
      instantiateWasm(imports, done) {
        void WebAssembly.instantiate(module, imports).then(done);
        return {};
      },
    });
    return new Machine(runtime, bridge, print);
  }

  private constructor(runtime: Runtime, bridge: string, print: (text: string) => void) {
    this.#runtime = runtime;
    this.#print = print;
    const { FS, TTY } = runtime;
    const decoder = new TextDecoder();
    TTY.stream_ops.write = (stream, heap, offset, length) => {
      const bytes = heap.slice(offset, offset + Math.min(length, MOST_CHARACTERS + 1));
      if (length > 0) this.#sink?.(decoder.decode(bytes, { stream: true }), stream.fd === STDOUT);
      return length;
    };
    TTY.default_tty_ops.get_char = () => null;
    TTY.default_tty_ops.ioctl_tiocgwinsz = TTY.default_tty1_ops.ioctl_tiocgwinsz = () => this.#size;
    FS.mkdirTree(FOLDER);
    FS.mkdirTree(`${STATE}/wavesh`);
    FS.chdir(FOLDER);
    this.#sink = print; // for Lua's last words
    runtime._wsh_web_open(runtime.stringToNewUTF8(bridge));
  }

  #call(request: object, sink?: Sink): unknown {
    const runtime = this.#runtime;
    const pointer = runtime.stringToNewUTF8(JSON.stringify(request));
    this.#sink = sink;
    const answer = runtime.UTF8ToString(runtime._wsh_web_ask(pointer));
    runtime._free(pointer);
    return JSON.parse(answer);
  }

  /** The files that the page has. It knows each as it was at time 0, so any other time means a change. */
  readonly #known = new Set<string>();

  #changedFiles(): Outcome["files"] {
    const { FS } = this.#runtime;
    const changes: Outcome["files"] = [];
    for (const name of this.#known) {
      if (FS.analyzePath(`${FOLDER}/${name}`).exists) continue;
      this.#known.delete(name);
      changes.push([name, null]);
    }
    for (const name of FS.readdir(FOLDER)) {
      const path = `${FOLDER}/${name}`;
      const { mode, size, mtime } = FS.lstat(path);
      const isKnown = this.#known.has(name);
      if (name.startsWith(".") || !FS.isFile(mode) || size > MOST_FILE_BYTES) continue;
      if (isKnown ? mtime.getTime() === 0 : this.#known.size >= MOST_FILES) continue;
      FS.utime(path, 0, 0);
      this.#known.add(name);
      changes.push([name, FS.readFile(path)]);
    }
    return changes;
  }

  #outcome(request: object, voice: Voice): Outcome {
    const { FS } = this.#runtime;
    const wants = (isStdout: boolean) => voice === "all" || (voice === "diagnostics" && !isStdout);
    const outcome = this.#call(request, limited(this.#print, wants, MOST_WRITES)) as Outcome;
    outcome.files = this.#changedFiles();
    outcome.progress = FS.analyzePath(PROGRESS).exists ? new TextDecoder().decode(FS.readFile(PROGRESS)) : undefined;
    return outcome;
  }

  start({ target, lesson, files, progress }: Setup): Outcome {
    for (const [name, content] of files) this.write(name, content);
    if (progress) this.#runtime.FS.writeFile(PROGRESS, progress);
    return this.#outcome({ kind: "start", target: target.name, wave: target.wave, lesson }, "diagnostics");
  }

  run(way: Way, text: string, voice: Voice): Outcome {
    return this.#outcome({ kind: way, text }, voice);
  }

  ask(lines: string[], trialText?: string) {
    const trial = trialText ? this.#call({ kind: "begin_trial", text: trialText }) : undefined;
    const answers = lines.map((text): Answer => {
      let output = "";
      const sink = limited(
        (part) => (output += part),
        (isStdout) => isStdout,
        Infinity,
      );
      const diagnostics = this.#call({ kind: "query", text }, sink) as Reported[];
      return { results: parseLines(output), diagnostics };
    });
    if (trial) this.#call({ kind: "end_trial" });
    return { answers, trial } as ReturnType<Requests["ask"]>;
  }

  write(name: string, content: Uint8Array) {
    const { FS } = this.#runtime;
    const path = `${FOLDER}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, content);
    FS.utime(path, 0, 0);
    this.#known.add(name);
  }

  resize(columns: number, rows: number) {
    this.#size = [rows, columns];
  }

  types() {
    return this.#call({ kind: "types" }) as string[];
  }

  complete(text: string) {
    return this.#call({ kind: "complete", text }) as ReturnType<Requests["complete"]>;
  }

  pressTab(text: string) {
    return this.#call({ kind: "press_tab", text }) as ReturnType<Requests["pressTab"]>;
  }
}
