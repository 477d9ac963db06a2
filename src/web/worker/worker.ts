// Answers the page's requests, in order. The page stops a long one by ending the whole worker.
import factory from "wavesh.mjs";
import bridge from "./bridge.lua";
import { Machine } from "./machine.ts";
import type { FromWorker, ToWorker } from "./protocol.ts";

const send = (message: FromWorker) => postMessage(message);

let machine: Promise<Machine>;

async function answer(message: ToWorker) {
  if ("module" in message) {
    machine = Machine.create(factory, message.module, bridge, (output) => send({ output }));
    return;
  }
  const ready = await machine;
  send({ reply: (ready[message.name] as (...parameters: unknown[]) => unknown).apply(ready, message.parameters) });
}

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  // Emscripten's exit throws something that is no Error.
  answer(data).catch((why: { message: string }) => send({ crash: why.message }));
};
