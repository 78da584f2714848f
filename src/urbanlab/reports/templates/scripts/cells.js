/** The number that a cell starts with, as in "1,234", "-3.1%" or "0.2 to 0.4". Otherwise NaN. */
function numberIn(text) {
  return parseFloat(text.replace("−", "-").replace(/,(?=\d{3}(?!\d))/g, "").replace(/^(-?)inf$/, "$1Infinity"));
}

/** The rows by one column: numbers before words, and empty cells last in either direction. */
function sortedRows(rows, column, direction) {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const keyed = rows.map(row => ({ row, text: row.cells[column], number: numberIn(row.cells[column]) }));
  keyed.sort((a, b) => !a.text - !b.text || isNaN(a.number) - isNaN(b.number)
    || direction * (a.number - b.number || compare(a.text, b.text)));
  return keyed.map(({ row }) => row);
}

const COMPARISONS = {
  "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b,
};

/** The test of a cell that a filter stands for: "> 5", "2..4", "=East", a number, or a part of the text. */
function cellTest(filter, numeric) {
  const typed = folded(filter).trim();
  const [, sign, rest] = typed.match(/^([<>]=?|=)?\s*(.*)/), ends = rest.split("..").map(numberIn);
  if (!rest) return () => true;
  if (sign in COMPARISONS && !isNaN(ends[0])) return text => COMPARISONS[sign](numberIn(text), ends[0]);
  if (ends.length === 2 && !ends.some(isNaN)) return text => ends[0] <= numberIn(text) && numberIn(text) <= ends[1];
  if (numeric && !isNaN(ends[0])) return text => numberIn(text) === ends[0];
  return sign === "=" ? text => folded(text) === rest : text => folded(text).includes(typed);
}

/** The test of a row for a search: every word is in some cell, or in its id. */
function rowTest(search) {
  const words = folded(search).split(/\s+/).filter(Boolean);
  return row => words.every(word => (row.text ??= folded([row.id, ...row.cells].join(" "))).includes(word));
}
