// Abbreviates endpoint names for markers and lists.
/* exported labels */

/** In grapheme clusters. A name of up to `HEAD_LENGTH + TAIL_LENGTH + 1` is not abbreviated. */
const HEAD_LENGTH = 12;
const TAIL_LENGTH = 15;
/** The length that is kept at each end of a prefix that several names share. */
const CONTEXT_LENGTH = 5;

/**
 * Elides the middle of each long name. Where that makes names equal, it elides their common prefix instead.
 * @param {string[][]} names Distinct names, as grapheme clusters.
 * @returns {string[]}
 */
function abbreviateNames(names) {
  const abbreviations = names.map((name) =>
    name.length <= HEAD_LENGTH + TAIL_LENGTH + 1
      ? name.join("")
      : [...name.slice(0, HEAD_LENGTH), "…", ...name.slice(-TAIL_LENGTH)].join(""),
  );
  for (const indices of Map.groupBy(names.keys(), (index) => abbreviations[index]).values()) {
    if (indices.length === 1) continue;
    const group = indices.map((index) => names[index]);
    const mismatchIndex = group[0].findIndex((cluster, i) => group.some((name) => name[i] !== cluster));
    const prefixLength = mismatchIndex < 0 ? group[0].length : mismatchIndex;
    const head = group[0].slice(0, CONTEXT_LENGTH).join("");
    const suffixes = abbreviateNames(group.map((name) => name.slice(prefixLength - CONTEXT_LENGTH)));
    indices.forEach((index, i) => (abbreviations[index] = `${head}…${suffixes[i]}`));
  }
  return abbreviations;
}

/** Returns a unique label for each endpoint ID. */
function createLabels() {
  const segmenter = new Intl.Segmenter();
  const entries = Object.entries(timeline.names);
  const abbreviations = abbreviateNames(
    entries.map(([, name]) => Array.from(segmenter.segment(name), ({ segment }) => segment)),
  );
  // Abbreviations from different groups can coincide.
  const groups = Map.groupBy(abbreviations, (abbreviation) => abbreviation);
  return new Map(
    entries.map(([id, name], i) => [
      Number(id),
      groups.get(abbreviations[i])?.length === 1 ? abbreviations[i] : name,
    ]),
  );
}

const labels = createLabels();
