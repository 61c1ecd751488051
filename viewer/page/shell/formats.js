// Figures and sentences as text. A value that is unknown reads "n/a".
"use strict";

const countFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const smallFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @type {(error: unknown) => string} */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

// Whether what was asked for has only ceased to matter, which needs no word.
/** @type {(error: unknown) => boolean} */
const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/** @type {(text: string) => string} */
function asSentence(text) {
  return text.replace(/^(?!vhud|ssh)./, (letter) => letter.toUpperCase()).replace(/\.?$/, ".");
}

/** @type {(bytes: number) => string} */
function formatBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${units[power]}`;
}

/** @type {Record<Format, (value: number) => string>} */
const formats = {
  count: (value) => (Math.abs(value) < 1 ? smallFormat : countFormat).format(value),
  ms: (value) => `${value.toFixed(value < 1 ? 3 : 2)} ms`,
  bytes: formatBytes,
  percent: (value) => `${value.toFixed(0)}%`,
  seconds: (value) => `${value.toFixed(2)} s`,
  times: (value) => `${value.toFixed(2)}×`,
  margin: (ms) => `±${formats.ms(ms)}`,
  // Three digits, for a sum or an estimate.
  roughMs: (ms) =>
    ms < 999.5 ? `${smallFormat.format(ms)} ms` : `${smallFormat.format(ms / 1000)} s`,
};

/** @type {(value: number | null | undefined, unit?: Format) => string} */
function format(value, unit = "count") {
  return typeof value === "number" && Number.isFinite(value) ? formats[unit](value) : "n/a";
}

// From one figure to another, in percent.
/** @type {(from: number, to: number, decimals?: number) => string} */
function formatChange(from, to, decimals = 0) {
  const size = Math.abs((100 * (to - from)) / from);
  const digits = decimals && size < 0.05 ? "<0.1" : size.toFixed(size < 99.95 ? decimals : 0);
  return Number.isFinite(size) ? `${to < from ? "−" : "+"}${digits}%` : "n/a";
}

/** @type {(count: number, noun: string) => string} */
function plural(count, noun) {
  return `${format(count)} ${noun}${count === 1 ? "" : "s"}`;
}
