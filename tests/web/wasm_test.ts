// The WebAssembly build computes what the native one does.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { BUILD, TOP } from "../../src/web/tools/paths.ts";
import { seeded } from "./random.ts";
import { openMachine } from "./support.ts";

const shared = process.env.WAVESH_SHARED;

test("every vector file passes", { skip: !shared && "WAVESH_SHARED is not set" }, async () => {
  const { machine, run } = await openMachine();
  const folder = join(shared!, "vectors");
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => /\.vec(\.gz)?$/.test(name));
  assert.notEqual(names.length, 0);
  machine.write("check.lua", readFileSync(join(shared!, "bin/check-vectors.lua")));
  run("lua os.exit = function() end");
  for (const name of names) {
    const stored = readFileSync(join(folder, name));
    const vectors = name.endsWith(".gz") ? gunzipSync(stored) : stored;
    machine.write("vectors", vectors);
    run("lua io.input 'vectors'");
    assert.equal(run("source check.lua"), `${vectors.toString().match(/^case /gm)!.length} passed, 0 failed\n`, name);
  }
});

interface Format {
  name: "f32" | "f64";
  exponentBits: number;
  fractionBits: number;
}

const F32: Format = { name: "f32", exponentBits: 8, fractionBits: 23 };
const F64: Format = { name: "f64", exponentBits: 11, fractionBits: 52 };

/** a * b + c of finite floats, in integers, rounded once to nearest even. */
function exactFma({ exponentBits, fractionBits }: Format, operands: bigint[]) {
  const [fraction, one] = [BigInt(fractionBits), 1n << BigInt(fractionBits)];
  const sign = one << BigInt(exponentBits);
  const leastExponent = BigInt(2 ** (exponentBits - 1) - 2 + fractionBits);
  // In units of the least denormal.
  const [a, b, c] = operands.map((bits) => {
    const biased = (bits & (sign - 1n)) >> fraction;
    const size = biased === 0n ? bits & (one - 1n) : ((bits & (one - 1n)) | one) << (biased - 1n);
    return bits & sign ? -size : size;
  }) as [bigint, bigint, bigint];
  const sum = a * b + (c << leastExponent);
  if (sum === 0n) return (operands[0]! ^ operands[1]!) & operands[2]! & sign;
  const size = sum < 0n ? -sum : sum;
  const excess = BigInt(size.toString(2).length) - fraction - 1n;
  const shift = excess > leastExponent ? excess : leastExponent;
  const [kept, lost, half] = [size >> shift, size & ((1n << shift) - 1n), 1n << (shift - 1n)];
  const rounded =
    ((shift - leastExponent) << fraction) + kept + (lost > half || (lost === half && kept & 1n) ? 1n : 0n);
  return (sum < 0n ? sign : 0n) | (rounded < sign - one ? rounded : sign - one);
}

/** Seeded operands with few bits set, whose sums often lie on or next to a tie, or among the denormals. */
function hardCases({ exponentBits, fractionBits }: Format, count: number) {
  const below = seeded(1);
  const bias = 2 ** (exponentBits - 1) - 1;
  function float(biased: number) {
    const run = () => (1n << BigInt(below(fractionBits + 1))) - 1n;
    const exponent = Math.min(Math.max(biased, 0), 2 * bias);
    return (BigInt(below(2) * 2 ** exponentBits + exponent) << BigInt(fractionBits)) | (run() ^ run() ^ run());
  }
  return Array.from({ length: count }, () => {
    const result = [0, 1, bias, 2 * bias][below(4)]!;
    const product = result - [0, 1, fractionBits, fractionBits + 1, fractionBits + 2][below(5)]!;
    const first = Math.floor((product + bias) / 2);
    return [float(first), float(product + bias - first), float(result)];
  });
}

async function fmaOnWasm({ name }: Format, cases: bigint[][]) {
  const { machine, run } = await openMachine();
  const registers = name === "f32" ? ["v0", "v1", "v2", "v3"] : ["v[0:1]", "v[2:3]", "v[4:5]", "v[6:7]"];
  const results: bigint[] = [];
  for (let first = 0; first < cases.length; first += 32) {
    const lanes = Array.from({ length: 32 }, (_, lane) => cases[first + lane] ?? cases[0]!);
    for (const [index, register] of registers.slice(1).entries()) {
      run(`${register} = {${lanes.map((operands) => `0x${operands[index]!.toString(16)}`).join(",")}}`);
    }
    run(`v_fma_${name} ${registers.join(", ")}`);
    const [printed] = machine.ask([`print ${registers[0]} hex`]).answers[0]!.results as [
      { registers: [{ values: { hex: string; lanes: number[] }[] }] },
    ];
    for (const { hex, lanes } of printed.registers[0].values)
      for (const lane of lanes) results[first + lane] = BigInt(hex);
  }
  return results.slice(0, cases.length);
}

test("the FMAs that Emscripten's C library gets wrong are right", async () => {
  assert.deepEqual(await fmaOnWasm(F32, [[0x97000800n, 0x1cfff001n, 0x00010002n]]), [0x00010001n]);
  const [negative, positive] = new BigUint64Array(Float64Array.of(-1e-200, 1e-200).buffer);
  assert.deepEqual(await fmaOnWasm(F64, [[negative!, positive!, 0n]]), [1n << 63n]);
});

for (const format of [F32, F64]) {
  test(`${format.name} FMAs are rounded once`, async () => {
    const cases = hardCases(format, 3200);
    assert.deepEqual(
      await fmaOnWasm(format, cases),
      cases.map((operands) => exactFma(format, operands)),
    );
  });
}

test("the lane code gives the reference's bits for every vector opcode", async () => {
  const { machine, run } = await openMachine();
  machine.write("engines.lua", readFileSync(join(TOP, "tests/web/engines.lua")));
  assert.match(run("source engines.lua"), /^\d{4} opcodes agree\n$/);
});

test("the lane code uses SIMD", () => {
  assert.ok(readFileSync(join(BUILD, "wasm/wavesh.wasm")).includes(Buffer.of(0xfd, 0xe6, 0x01)), "no f32x4.mul");
});

test("a buffer past 32 bits of size is refused, and does not wrap", async () => {
  const { run } = await openMachine();
  assert.match(run("buffer x = u32[1073741824]"), /^error: /);
  assert.match(run("lua shell.wave:buffer((1 << 32) + 16)"), /^error: /);
  assert.match(run("v1 = 7"), /v1 = 0x00000007/);
});

test("deep recursion is an error, and no crash", async () => {
  const { run } = await openMachine();
  assert.match(run("lua local function f() return (('x'):gsub('x', f)) end f()"), /overflow/);
  assert.match(run(`s_mov_b32 s0, ${"(".repeat(20000)}1${")".repeat(20000)}`), /^error: /);
});

test("equiv proves what needs no solver, and says when it needs one", async () => {
  const { run } = await openMachine();
  assert.match(run("equiv v_add_nc_u32 v0, v1, v2 vs v_add_nc_u32 v0, v2, v1"), /proved/i);
  const hard = "v_and_b32 v3, v1, v2 then v_or_b32 v4, v1, v2 then v_add_nc_u32 v0, v3, v4";
  assert.match(
    run(`equiv ${hard} vs v_and_b32 v3, v1, v2 then v_or_b32 v4, v1, v2 then v_add_nc_u32 v0, v1, v2`),
    /a browser has none/,
  );
});
