// The bootstrap. A refit is the whole rule and cut again, on the full fit's knots, packed as one row of numbers:
// the cut, an offset for each group and for any other, then every measure's curve.
import { addTo, indicesWhere, take } from '../../numerics/arrays.ts';
import type { Random } from '../../numerics/random.ts';
import type { Students } from '../../students.ts';
import { type Packed, packMatrix } from '../clusters/packed.ts';
import { type Composite, placeStudents } from './composite.ts';
import { findCut } from './cut.ts';
import { RuleFit } from './fit.ts';
import { type Grid, takePlaced } from './measures.ts';
import { type Curves, standingOf } from './rule.ts';

/** A larger file is resampled through a fixed random panel of this many students. */
export const PANEL = 2000;

/**
 * With n students and a panel of m, each panel member stands for n/m students, and a resample moves their count by
 * √(m/n) of the usual amount, which gives the sampling error of n. What that does to the panel's fit is then applied
 * to the full fit. When the panel is everyone, this is the plain bootstrap.
 */
export function refitter(composite: Composite, cut: number, students: Students, random: Random) {
  const { grid } = composite;
  const everyone = placeStudents(composite, students);
  const scored = indicesWhere(students.count, (i) => everyone.scored[i] === 1);
  const rows = scored.length > PANEL ? take(scored, random.sample(scored.length, PANEL).sort()) : scored;
  const fit = new RuleFit(grid, takePlaced(everyone, rows));
  const { counts } = fit.passes;
  const full = flatten(grid, composite.rule, cut);
  const values = new Float64Array(full.length);
  const refit = (): Float64Array => {
    fit.refit();
    return flatten(grid, fit, findCut(fit, fit.sums, counts, fit.shift).score, values);
  };

  const standsFor = scored.length / rows.length;
  counts.fill(standsFor);
  const offsets = refit().map((ofPanel, at) => full[at] - ofPanel);
  return (stream: Random): Packed => {
    stream.resample(rows.length, counts);
    if (standsFor > 1) dampen(counts, standsFor);
    addTo(refit(), offsets);
    return packMatrix({ rows: 1, columns: values.length, values });
  };
}

function dampen(counts: Float64Array, standsFor: number): void {
  const noise = Math.sqrt(standsFor);
  for (let i = 0; i < counts.length; i++) counts[i] = standsFor + noise * (counts[i] - 1);
}

export function refitLength({ groups, measures }: Grid): number {
  return measures.reduce((length, { knots }) => length + knots.length + 1, groups.length + 2);
}

export function flatten(
  grid: Grid,
  rule: Curves,
  cut: number,
  row: Float64Array = new Float64Array(refitLength(grid)),
): Float64Array {
  let end = grid.groups.length + 2;
  row.fill(rule.base, 1, end);
  row[0] = standingOf(cut);
  for (const { curve, byGroup } of rule.terms) {
    for (let g = 0; g < byGroup.length; g++) row[1 + g] += byGroup[g];
    row.set(curve, end);
    end += curve.length;
  }
  return row;
}
