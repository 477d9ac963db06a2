// Keeping the work in the tab's history. The address holds what can be shared. The entry's state, which no link can
// set, holds the rest: large files, lines that are held back, and whether the work is the user's own.
import { EXAMPLES } from "./examples.ts";
import { bringsCode, readLink, type Work, writeLink } from "./link.ts";

export interface Visit {
  work: Work;
  /** No code from a link has run, so the shell may see and add to the lessons' progress. */
  isOwn: boolean;
  /** Lines that were stopped or never reached. They run only when asked. */
  held: string[];
  /** What was wrong with the link. */
  problem?: string;
  /** The prompt shows its lines without their results. */
  isExample?: boolean;
}

/** Safari allows 100 changes of the address in 30 s. So a burst is kept at once, and more only as credit returns. */
const BURST = 30;
const CREDIT_MS = 500;

let pending: (() => void) | undefined;
let credit = BURST;

export function currentVisit(): Visit {
  pending = undefined;
  const kept = (history.state as { visit?: Visit } | null)?.visit;
  if (kept) return kept;
  if (location.hash.length <= 1) return { work: EXAMPLES[0].work(), isOwn: true, held: [], isExample: true };
  const { work, problem } = readLink(location.hash);
  return { work, isOwn: !bringsCode(work), held: [], problem };
}

function replace(visit: Visit, hash: string) {
  try {
    history.replaceState({ visit }, "", hash || location.href);
  } catch {
    // The files are over the browser's limit for a state.
    history.replaceState(null, "", hash || location.href);
  }
}

export function flush() {
  pending?.();
  pending = undefined;
}

setInterval(() => {
  if (pending) flush();
  else credit = Math.min(credit + 1, BURST);
}, CREDIT_MS);

export function keep(visit: Visit) {
  pending = () => replace(visit, writeLink(visit.work).hash);
  if (credit === 0) return;
  credit--;
  flush();
}

/** Says what a reload is to do, and leaves the address as it came. Without a visit, that is to read the address. */
export function keepForReload(visit?: Visit) {
  flush();
  if (visit) replace(visit, "");
  else history.replaceState(null, "");
}

/** Other work gets an entry of its own, so that the browser's Back returns to this. */
export function goTo(visit: Visit) {
  flush();
  history.pushState(null, "", writeLink(visit.work).hash);
  replace(visit, "");
}

addEventListener("beforeunload", flush);
addEventListener("blur", flush); // on the way to the address bar
