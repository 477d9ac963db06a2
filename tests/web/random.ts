/** Gives whole numbers below a limit, the same ones for the same seed. The multiplier is Knuth's, from MMIX. */
export function seeded(seed: number) {
  let state = BigInt(seed + 1) * 0x9e3779b97f4a7c15n;
  return (limit: number) => Number((state = BigInt.asUintN(64, state * 6364136223846793005n + 1n)) >> 33n) % limit;
}
