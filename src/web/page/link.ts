// The work, and the part of an address after its #, which holds it.
import type { Target } from "../worker/protocol.ts";
import { fileName, isSolution, pathName } from "./names.ts";

export const VIEWS = ["instruction", "program", "lessons"] as const;
export type View = (typeof VIEWS)[number];

/** All that it takes to come back to the present state. */
export interface Work {
  target: Target;
  lines: string[];
  files: Map<string, Uint8Array>;
  view?: View;
  /** The file in the editor. */
  program?: string;
  /** The editor's text, where that is no longer the file's. */
  draft?: string;
  /** What follows the file's name in `debug`. */
  launch?: string;
  lesson?: string;
  task?: number;
}

export const DEFAULT_TARGET = "gfx1100";

/** Chromium opens no longer address. */
const MOST_CHARACTERS = 2 << 20;
const MOST_LINES = 10_000;
const MOST_FILES = 100;
/** Browsers take more, but mail and chat programs cut it. */
const MOST_FILE_CHARACTERS = 200_000;

const TEXT_KEYS = ["program", "draft", "launch", "lesson"] as const;

export const bytesOf = (text: string) => new TextEncoder().encode(text);

/** Nothing for a file that is not text. */
export function textOf(content: Uint8Array) {
  try {
    return content.includes(0) ? undefined : new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(content);
  } catch {
    return undefined;
  }
}

const DECODER = new TextDecoder("utf-8", { ignoreBOM: true });

/** As browsers do, this leaves alone a % that starts no escape. A plus is a plus. */
function decode(text: string) {
  return text.replace(/(?:%[0-9a-f]{2})+/gi, (escapes) =>
    DECODER.decode(Uint8Array.from(escapes.slice(1).split("%"), (digits) => parseInt(digits, 16))),
  );
}

/** Brackets are escaped too, since they would end a link in Markdown. */
function encode(text: string) {
  return encodeURIComponent(text.toWellFormed())
    .replace(/[()'*!]/g, (character) => "%" + character.charCodeAt(0).toString(16).toUpperCase())
    .replace(/%2C|%3A/g, decodeURIComponent);
}

function fromBase64(text: string) {
  try {
    return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  } catch {
    return undefined; // the link was cut short
  }
}

export const emptyWork = (): Work => ({ target: { name: DEFAULT_TARGET }, lines: [], files: new Map() });

function excessOf(hash: string, { lines }: Work) {
  if (hash.length > MOST_CHARACTERS) return `${MOST_CHARACTERS.toLocaleString("en")} characters`;
  return lines.length > MOST_LINES ? `${MOST_LINES.toLocaleString("en")} lines` : undefined;
}

/** Returns whether the key is known, and its value could be read. */
function readPair(work: Work, key: string, value: string) {
  const [, form, name] = /^(text|data)\.(.*)$/s.exec(key) ?? [];
  const number = /^[1-9]\d{0,3}$/.test(value) ? Number(value) : undefined;
  const textKey = TEXT_KEYS.find((known) => known === key);
  const view = VIEWS.find((known) => known === value);
  if (name !== undefined) {
    const content = form === "text" ? bytesOf(value) : fromBase64(value);
    if (!content) return false;
    work.files.set(pathName(name), content);
  } else if (key === "program") work.program = fileName(value);
  else if (textKey) work[textKey] = value;
  else if (key === "run") work.lines = work.lines.concat(value.split(/\r\n|\r|\n/));
  else if (key === "target") work.target.name = value;
  else if (key === "wave" && number) work.target.wave = number;
  else if (key === "task" && number) work.task = number;
  else if (key === "view" && view) work.view = view;
  else return false;
  return true;
}

/** A link that is past a limit gives no work at all, since a part of it could mislead. */
export function readLink(hash: string): { work: Work; problem?: string } {
  const work = emptyWork();
  const unread = new Set<string>();
  const refuse = (limit: string) => ({ work: emptyWork(), problem: `The link is over the limit of ${limit}.` });
  const tooLong = excessOf(hash, work);
  if (tooLong) return refuse(tooLong);
  for (const pair of hash.replace(/^#/, "").split("&")) {
    const [key = "", ...rest] = pair.split("=");
    if (pair && !readPair(work, decode(key), decode(rest.join("=")))) unread.add(decode(key).slice(0, 40));
    const excess = work.files.size > MOST_FILES ? `${MOST_FILES} files` : excessOf("", work);
    if (excess) return refuse(excess);
  }
  if (unread.size === 0) return { work };
  const keys = [...unread].slice(0, 5).join(", ");
  return { work, problem: `The link may have been cut short or mistyped. This could not be read: ${keys}` };
}

const encodedFiles = new WeakMap<Uint8Array, [form: string, value: string]>();

function encodeFile(content: Uint8Array) {
  let encoded = encodedFiles.get(content);
  if (!encoded) {
    const text = textOf(content);
    const binary = () => btoa(Array.from(content, (byte) => String.fromCharCode(byte)).join(""));
    encodedFiles.set(content, (encoded = text === undefined ? ["data", encode(binary())] : ["text", encode(text)]));
  }
  return encoded;
}

/** `caveat` says what someone who opens the link would not get. */
export function writeLink(work: Work): { hash: string; caveat?: string } {
  const pairs: string[] = [];
  const add = (key: string, value?: string | number) => {
    if (value !== undefined) pairs.push(`${key}=${encode(String(value))}`);
  };
  add("target", work.target.name);
  add("wave", work.target.wave);
  if (work.lines.length > 0) add("run", work.lines.join("\n"));
  add("view", work.view);
  add("task", work.task);
  for (const key of TEXT_KEYS) add(key, work[key]);

  const files = [...work.files].filter(([name]) => !isSolution(name)).sort(([, a], [, b]) => a.length - b.length);
  const omitted: string[] = [];
  let room = MOST_FILE_CHARACTERS;
  for (const [index, [name, content]] of files.entries()) {
    const encoded = index < MOST_FILES && content.length <= room ? encodeFile(content) : undefined;
    if (encoded && (room -= encoded[1].length) >= 0) pairs.push(`${encoded[0]}.${encode(name)}=${encoded[1]}`);
    else omitted.push(name);
  }
  const hash = "#" + pairs.join("&");
  const excess = excessOf(hash, work);
  if (excess) return { hash: "#", caveat: `It holds nothing, since the work is over the limit of ${excess}.` };
  if (omitted.length > 0) return { hash, caveat: `It has no room for ${omitted.join(", ")}, so send that along.` };
  return { hash, caveat: files.length < work.files.size ? "It leaves out the course's solutions." : undefined };
}

/** Whether opening it runs anything that its author wrote. */
export const bringsCode = (work: Work) => work.lines.length > 0 || work.files.size > 0 || Boolean(work.launch);
