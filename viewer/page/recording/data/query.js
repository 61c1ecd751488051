// Finding frames by a condition, written as a trigger is.
"use strict";

// The mistake lies in the query's text from `start` up to `end`.
class QueryError extends Error {
  /**
   * @param {string} message
   * @param {QueryWord} word
   */
  constructor(message, { text, start }) {
    super(message);
    this.start = start;
    this.end = start + text.length;
  }
}

/** @type {Record<string, (value: number, limit: number) => boolean>} */
const querySigns = {
  "<": (value, limit) => value < limit,
  "<=": (value, limit) => value <= limit,
  ">": (value, limit) => value > limit,
  ">=": (value, limit) => value >= limit,
  "=": (value, limit) => value === limit,
  "==": (value, limit) => value === limit,
  "!=": (value, limit) => value < limit || value > limit,
};

// Up to five, by the pairs of letters that they share with it.
/** @type {(wanted: string, names: string[]) => string[]} */
function namesLike(wanted, names) {
  /** @type {(name: string) => string[]} */
  const pairsOf = (name) =>
    [...` ${name}`].map((letter, i) => (letter + (name[i] ?? " ")).toLowerCase());
  const pairs = pairsOf(wanted);
  const scored = names.map((name) => {
    const own = new Set(pairsOf(name.replace(/_estimated$|^app\./, "")));
    return {
      name,
      score: pairs.filter((pair) => own.has(pair)).length / (pairs.length + own.size),
    };
  });
  const best = Math.max(...scored.map(({ score }) => score));
  const near = scored.filter(({ score }) => score >= 0.8 * best).sort((a, b) => b.score - a.score);
  return near.slice(0, 5).map(({ name }) => name);
}

// Why that name gives no values, or "" if it does.
/** @type {(recording: Recording, name: string, more?: string[]) => string} */
function counterProblem(recording, name, more = []) {
  const counters = countersOf(recording);
  const column = findCounter(counters, name);
  if (!column) {
    const like = namesLike(name, [...counters.map((each) => each.name), ...more]);
    return `There is no counter "${name}". Try: ${like.join(", ")}`;
  }
  return hasValues(recording, column) ? "" : `No frame has a value for ${column.name}.`;
}

/** @type {(recording: Recording, value: QueryWord) => (index: number) => boolean} */
function experimentTest(recording, value) {
  const wanted = value.text.toLowerCase();
  const seen = [...new Set(recording.stretches.flatMap(conditionsOf))];
  if (!["any", "none", ...seen].includes(wanted)) {
    const names = [...seen, "any", "none"].join(", ");
    throw new QueryError(`No frame ran under "${value.text}". Try: ${names}`, value);
  }
  const isUnder = new Uint8Array(recording.count);
  for (const stretch of recording.stretches) {
    const isAltered = alterationsOf(stretch).length > 0;
    if (wanted === (isAltered ? "any" : "none") || conditionsOf(stretch).includes(wanted)) {
      isUnder.fill(1, recording.seek(stretch.from), recording.seek(stretch.to + 1));
    }
  }
  return (index) => isUnder[index] === 1;
}

/** @type {(recording: Recording, value: QueryWord) => (index: number) => boolean} */
function causeTest(recording, value) {
  const wanted = value.text.toLowerCase();
  const causes = [...hitchCauses, "vhud"];
  if (!causes.includes(wanted)) {
    throw new QueryError(`There is no cause "${value.text}". Try: ${causes.join(", ")}`, value);
  }
  return (index) => hitchAt(recording, index)?.cause === wanted;
}

// Those whose values are words.
const wordTests = new Map([
  ["experiment", experimentTest],
  ["cause", causeTest],
]);

/** @type {(recording: Recording, name: QueryWord, sign: QueryWord, value: QueryWord) => QueryTerm} */
function makeTerm(recording, name, sign, value) {
  const wordTest = wordTests.get(name.text.toLowerCase());
  if (wordTest) {
    if (/[<>]/.test(sign.text)) {
      throw new QueryError(`Compare ${name.text} with == or !=.`, sign);
    }
    const test = wordTest(recording, value);
    return { holds: (index) => test(index) !== (sign.text === "!=") };
  }
  const { number, seconds, surface } = recording.frames;
  const fields = new Map(Object.entries({ frame: number, time_s: seconds, surface }));
  const field = fields.get(name.text.toLowerCase());
  const column = field ? undefined : findCounter(countersOf(recording), name.text);
  const values = field ?? (column && hasValues(recording, column) && column.values);
  if (!values) {
    const others = [...fields.keys(), ...wordTests.keys()];
    throw new QueryError(counterProblem(recording, name.text, others), name);
  }
  const limit = Number(value.text);
  if (!Number.isFinite(limit)) {
    const hint = /^[\d.]+[a-z%]+$/i.test(value.text) ? " Leave out the unit: times are in ms." : "";
    throw new QueryError(`"${value.text}" is not a number.${hint}`, value);
  }
  const holds = querySigns[sign.text];
  return { column, holds: (index) => holds(values[index], limit) };
}

// A list of choices, each a list of terms, since "and" binds more tightly than "or".
/** @type {(recording: Recording, text: string) => QueryTerm[][]} */
function parseQuery(recording, text) {
  const words = [...text.matchAll(/[<>=!]+|[^\s<>=!]+/g)].map((match) => ({
    text: match[0],
    start: match.index ?? 0,
  }));
  /** @type {(word: QueryWord) => boolean} */
  const isPlain = (word) => !/^(|and|or|[<>=!]+)$/i.test(word.text);
  const take = () => words.shift() ?? { text: "", start: text.length };
  /** @type {QueryTerm[][]} */
  const choices = [[]];
  for (;;) {
    const name = take();
    if (!isPlain(name)) {
      throw new QueryError("A counter's name belongs here.", name);
    }
    // The name of an app's counter may have spaces.
    const extra = words.findIndex((word) => !isPlain(word));
    const longer = extra > 0 ? text.slice(name.start, words[extra].start).trim() : "";
    if (longer && findCounter(recording.columns, longer)) {
      name.text = longer;
      words.splice(0, extra);
    }
    const [sign, value, joint] = [take(), take(), take()];
    if (!Object.hasOwn(querySigns, sign.text)) {
      throw new QueryError("One of < <= > >= == != belongs here.", sign);
    }
    if (!isPlain(value)) {
      throw new QueryError(`A value belongs after "${sign.text}".`, value);
    }
    choices[choices.length - 1].push(makeTerm(recording, name, sign, value));
    if (!joint.text) {
      return choices;
    }
    if (/^or$/i.test(joint.text)) {
      choices.push([]);
    } else if (!/^and$/i.test(joint.text)) {
      throw new QueryError('"and" or "or" belongs here.', joint);
    }
  }
}

/** @type {(recording: Recording, text: string) => QueryHits | QueryError} */
function runQuery(recording, text) {
  let choices;
  try {
    choices = parseQuery(recording, text);
  } catch (error) {
    if (error instanceof QueryError) {
      return error;
    }
    throw error;
  }
  const found = [];
  for (let index = 0; index < recording.count; index++) {
    if (choices.some((terms) => terms.every((term) => term.holds(index)))) {
      found.push(index);
    }
  }
  return { found, columns: [...new Set(choices.flat().flatMap((term) => term.column ?? []))] };
}
