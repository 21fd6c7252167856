// Groups can differ in scale: one module sets six assessments and another sets one.
import { weightedMedian } from '../../numerics/weighted-median.ts';
import type { Passes } from './passes.ts';
import { ramp } from './ramp.ts';
import type { Term } from './term.ts';

/** A group's mean is shrunk as if it had this many more students, all average. */
const SHRINKAGE = 20;
/** Groups that differ by under this many standard deviations share a scale. At twice this, each has its own. */
const ORDINARY_DIFFERENCE = 0.15;

/**
 * Sets each measure's corrections by group, and adds them to its heights.
 *
 * A group that is worse on most measures really is worse, so its median standing stays in the score, and only a
 * measure's departure from that is a matter of scale. A ratio or a yes/no means the same everywhere.
 */
export function correctGroups(terms: Term[], passes: Passes): void {
  const groups = terms.at(0)?.means.length ?? 0;
  if (groups < 2) return;
  for (const term of terms) summariseGroups(term, passes.tallyGroups(term.index));
  const standings = standingsOf(terms, groups);
  for (const term of terms) {
    setDepartures(term, standings);
    term.useCorrections(term.measure.kind !== 'ratio' && term.knots.length > 2 && weighDepartures(term));
    passes.correctHeights(term.index, term.byGroup);
  }
}

/** The mean is NaN in a group where the measure is constant overall, or never known. */
function summariseGroups({ knots, sizes, means }: Term, tally: Float64Array): void {
  for (let g = 0; g < sizes.length; g++) {
    sizes[g] = tally[2 * g];
    means[g] = knots.length > 1 && sizes[g] > 0 ? tally[2 * g + 1] / (sizes[g] + SHRINKAGE) : Number.NaN;
  }
}

/** The median of each group's means, in which each measure votes as often as its kind weighs. */
function standingsOf(terms: Term[], groups: number): Float64Array {
  const [means, votes] = [new Float64Array(terms.length), new Float64Array(terms.length)];
  return new Float64Array(groups).map((_, group) => {
    let voters = 0;
    for (const term of terms) {
      means[voters] = term.means[group];
      votes[voters] = term.prior;
      if (!Number.isNaN(means[voters])) voters++;
    }
    return weightedMedian(means, votes, voters);
  });
}

function setDepartures({ means, corrections }: Term, standings: Float64Array): void {
  for (let g = 0; g < means.length; g++) {
    const mean = means[g];
    // The middle one of three: a correction may close a gap between groups, but never opens one.
    corrections[g] = Math.max(Math.min(0, mean), Math.min(Math.max(0, mean), mean - standings[g])) || 0;
  }
}

/** Turns the departures into corrections, and says whether they are large enough to make. */
function weighDepartures({ sizes, corrections }: Term): boolean {
  let squares = 0;
  let students = 0;
  for (let g = 0; g < sizes.length; g++) {
    squares += sizes[g] * corrections[g] * corrections[g];
    students += sizes[g];
  }
  const strength = ramp(Math.sqrt(squares / students), ORDINARY_DIFFERENCE);
  for (let g = 0; g < sizes.length; g++) corrections[g] *= -strength;
  return strength > 0;
}
