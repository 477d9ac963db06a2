// What tools/build.ts supplies to the bundles.

declare module "wavesh.mjs" {
  const factory: import("./worker/machine.ts").Factory;
  export default factory;
}

declare module "*.lua" {
  const text: string;
  export default text;
}

declare module "*.s" {
  const text: string;
  export default text;
}

declare module "*.css";

/** Set by shell.js: the worker's source, and the WebAssembly, gzipped and in base64. */
declare const waveshShell: { worker: string; wasm: string };
