// What the browser keeps between visits. A browser may refuse to, and the page then works without.

type Key = "progress" | "theme";

export function recall(key: Key) {
  try {
    return localStorage.getItem(`wavesh.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Returns whether it was kept. */
export function store(key: Key, value: string) {
  try {
    localStorage.setItem(`wavesh.${key}`, value);
    return true;
  } catch {
    return false;
  }
}

/** The shell only appends to its progress file, so two tabs keep each other's by joining their lines. */
export function storeProgress(file: string) {
  const lines = new Set(`${recall("progress") ?? ""}\n${file}`.split("\n").filter(Boolean));
  return store("progress", [...lines, ""].join("\n"));
}
