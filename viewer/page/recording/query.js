// Finding frames by a condition, written as a trigger is.
"use strict";

/** @type {Record<string, (value: number, limit: number) => boolean>} */
const signs = {
  "<": (value, limit) => value < limit,
  "<=": (value, limit) => value <= limit,
  ">": (value, limit) => value > limit,
  ">=": (value, limit) => value >= limit,
  "=": (value, limit) => value === limit,
  "==": (value, limit) => value === limit,
  "!=": (value, limit) => value < limit || value > limit,
};

/** @type {FrameField[]} */
const frameFields = [
  { name: "frame", values: allFrames.number },
  { name: "time_s", values: allFrames.seconds },
  { name: "surface", values: allFrames.surface },
];

/** @type {(name: string) => Column | FrameField} */
function findOperand(name) {
  const operands = [...frameFields, ...data.columns];
  const wanted = name.toLowerCase();
  const spellings = [wanted, `${wanted}_estimated`, `app.${wanted}`];
  const found =
    operands.find((operand) => operand.name === name) ??
    operands.find((operand) => spellings.includes(operand.name.toLowerCase()));
  if (!found) {
    const like = operands.filter((operand) => operand.name.includes(wanted.slice(0, 4)));
    const names = (like.length ? like : operands).map((operand) => operand.name);
    throw new SyntaxError(`There is no counter "${name}". Try: ${names.join(", ")}`);
  }
  return found;
}

/** @type {(text: string) => Term} */
function parseTerm(text) {
  const [, name, sign, limit] = /^\s*([^<>=!]+?)\s*([<>=!]+)\s*(\S+)\s*$/.exec(text) ?? [];
  if (!Object.hasOwn(signs, sign) || !Number.isFinite(Number(limit))) {
    throw new SyntaxError(`"${text.trim()}" is not a counter, one of < <= > >= == != and a number`);
  }
  const operand = findOperand(name);
  const values = "packed" in operand ? valuesOf(operand) : operand.values;
  const holds = signs[sign];
  const number = Number(limit);
  return { operand, holds: (frame) => holds(values[frame], number) };
}

// "and" binds more tightly than "or".
/** @type {(text: string) => Matches} */
function runQuery(text) {
  const choices = text.split(/\s+or\s+/i).map((all) => all.split(/\s+and\s+/i).map(parseTerm));
  const found = [];
  for (let frame = 0; frame < frameCount; frame++) {
    if (choices.some((terms) => terms.every((term) => term.holds(frame)))) {
      found.push(frame);
    }
  }
  const operands = [columnNamed("frame_ms"), ...choices.flat().map((term) => term.operand)];
  const shown = [...new Set(operands)].flatMap((each) => ("packed" in each ? [each] : []));
  return { found, shown };
}

/** @type {(matches: Matches) => HTMLElement[]} */
function describeMatches({ found, shown }) {
  const count = element("p", {}, `${format(found.length)} of ${plural(frameCount, "frame")} match.`);
  const heads = ["Frame", "Time>", ...shown.map((column) => `${column.name}>`)];
  const list = table(heads, found, (frame) => [
    frameLink(allFrames.number[frame]),
    format(allFrames.seconds[frame], "seconds"),
    ...shown.map((column) => format(valuesOf(column)[frame], column.unit)),
  ]);
  return found.length ? [count, list] : [count];
}

function startQuery() {
  const field = controlById("query-text", HTMLInputElement);
  field.onchange = () => {
    /** @type {number[]} */
    let found = [];
    /** @type {HTMLElement[]} */
    let parts = [];
    try {
      if (field.value.trim()) {
        const result = runQuery(field.value);
        found = result.found;
        parts = describeMatches(result);
      }
    } catch (error) {
      parts = [element("p", { className: "error" }, messageOf(error))];
    }
    byId("query-result").replaceChildren(...parts);
    announce("match", found);
  };
}
