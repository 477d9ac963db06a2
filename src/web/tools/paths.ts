import { join } from "node:path";

export const WEB = join(import.meta.dirname, "..");
export const TOP = join(WEB, "../..");
export const BUILD = join(TOP, "build-web");
export const SITE = join(BUILD, "site");
