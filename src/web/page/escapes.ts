// What may reach the terminal. Any line can print anything, so its output is text, but for the few controls that
// the shell itself uses: its colours, and the redrawing of a progress bar on its own line.

/** Control characters, and those that reorder the text around them. */
const CONTROL = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const ALLOWED = /(\x1b\[(?:[012]|(?:1;)?3[1-6])m|\x1b\[K|[\r\n\t])/;

function picture(control: string) {
  const code = control.charCodeAt(0);
  return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd";
}

/** With every control character made visible. */
export const asText = (text: string) => text.replaceAll("\t", " ").replace(CONTROL, picture);

export function asOutput(text: string) {
  return text
    .split(ALLOWED)
    .map((piece, index) => (index % 2 ? piece : asText(piece)))
    .join("");
}

/** As it shows, without its colours. */
export const withoutColours = (text: string) =>
  text
    .split(ALLOWED)
    .filter((_, index) => index % 2 === 0)
    .join("");
