// Light or dark: the system's choice, unless the user has made another.
import { recall, store } from "./storage.ts";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let chosen = recall("theme");
let onChange = () => {};

const isDark = () => (chosen ? chosen === "dark" : systemIsDark.matches);

function apply() {
  document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
  onChange();
}

export function toggleTheme() {
  // Back at the system's own, the page follows the system again.
  chosen = isDark() !== systemIsDark.matches ? "" : systemIsDark.matches ? "light" : "dark";
  store("theme", chosen);
  apply();
}

export function followTheme(listener: () => void) {
  onChange = listener;
  systemIsDark.addEventListener("change", apply);
  apply();
}
