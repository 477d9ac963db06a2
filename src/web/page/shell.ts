// The page's end of a worker that runs the shell.
//
// The worker starts from a blob, so it inherits the page's content security policy, which allows no connection. It
// is given no more than the arguments of its requests, and cannot reach the document or localStorage.
import type { FromWorker, Requests, ToWorker } from "../worker/protocol.ts";

/** Why a request was not answered. */
export class Ended extends Error {}

async function compile() {
  const packed = Uint8Array.from(atob(waveshShell.wasm), (character) => character.charCodeAt(0));
  const bytes = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

let program: Promise<{ module: WebAssembly.Module; source: string }> | undefined;

export class Shell {
  readonly #worker: Worker;
  readonly #waiting: { resolve(reply: unknown): void; reject(why: Ended): void }[] = [];
  #ended?: Ended;

  static async start(print: (text: string) => void, onCrash: (message: string) => void) {
    program ??= compile().then((module) => ({
      module,
      source: URL.createObjectURL(new Blob([waveshShell.worker], { type: "text/javascript" })),
    }));
    const { module, source } = await program;
    return new Shell(new Worker(source), module, print, onCrash);
  }

  private constructor(
    worker: Worker,
    module: WebAssembly.Module,
    print: (text: string) => void,
    onCrash: (message: string) => void,
  ) {
    this.#worker = worker;
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (this.#ended) return;
      if ("output" in data) print(data.output);
      else if ("reply" in data) this.#waiting.shift()?.resolve(data.reply);
      else onCrash(data.crash);
    };
    worker.postMessage({ module } satisfies ToWorker);
  }

  call<Name extends keyof Requests>(name: Name, ...parameters: Parameters<Requests[Name]>) {
    return new Promise<ReturnType<Requests[Name]>>((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      this.#waiting.push({ resolve, reject });
      this.#worker.postMessage({ name, parameters } satisfies ToWorker);
    });
  }

  end() {
    const why = (this.#ended = new Ended());
    this.#worker.terminate();
    for (const request of this.#waiting.splice(0)) request.reject(why);
  }
}
