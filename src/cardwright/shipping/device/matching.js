// Likeness between sequences, by Ratcliff and Obershelp's method, as the server has it.

/**
 * The pairs of places that match: the longest common run, earliest first, then those on its sides.
 * @template Item
 * @param {ArrayLike<Item>} one
 * @param {ArrayLike<Item>} other
 * @returns {[number, number][]}
 */
export function matches(
  one,
  other,
  [start, end] = [0, one.length],
  [from, to] = [0, other.length],
) {
  let [size, here, there] = [0, 0, 0];
  let runs = new Int32Array(to - from + 1);
  for (let i = start; i < end; i++) {
    const longer = new Int32Array(runs.length);
    for (let j = from; j < to; j++) {
      if (one[i] !== other[j]) continue;
      const run = (longer[j - from + 1] = (runs[j - from] ?? 0) + 1);
      if (run > size) [size, here, there] = [run, i - run + 1, j - run + 1];
    }
    runs = longer;
  }
  if (size === 0) return [];
  return [
    ...matches(one, other, [start, here], [from, there]),
    ...Array.from(
      { length: size },
      (_, it) => /** @type {[number, number]} */ ([here + it, there + it]),
    ),
    ...matches(one, other, [here + size, end], [there + size, to]),
  ];
}

/**
 * @param {string} word
 * @param {Iterable<string>} candidates
 * @param {number} [cutoff] The least likeness, from 0 to 1.
 */
export function nearest(word, candidates, cutoff = 0.6) {
  const wanted = word.toLowerCase().slice(0, 100);
  let found = null;
  for (const candidate of candidates) {
    const total = candidate.length + wanted.length;
    if (2 * Math.min(candidate.length, wanted.length) < cutoff * total) continue;
    const likeness = (2 * matches(candidate.toLowerCase(), wanted).length) / total;
    if (likeness >= cutoff) [found, cutoff] = [candidate, likeness];
  }
  return found;
}
