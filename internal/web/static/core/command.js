// The command line that gives what a view shows.

/** Quotes a word for a POSIX shell. @param {string} word */
const quoted = (word) => (/^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/**
 * @param {string[]} words The command's name and its arguments.
 * @param {Record<string, unknown>} flags By name. A list repeats its flag; false, null and "" leave it out.
 */
export function commandLine(words, flags) {
  const all = ["settle", ...words.map((word) => (word.startsWith("-") ? `./${word}` : word))];
  for (const [name, values] of Object.entries(flags)) {
    for (const value of [values].flat()) {
      if (value === false || value == null || value === "") continue;
      all.push((name.length === 1 ? "-" : "--") + name, ...(value === true ? [] : [String(value)]));
    }
  }
  return all.map(quoted).join(" ");
}

/** The values of -e for some evidence. @param {Record<string, string>} evidence */
export const observations = (evidence) => Object.entries(evidence).map(([variable, state]) => `${variable}=${state}`);
