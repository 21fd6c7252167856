import { argsort } from '../../numerics/argsort.ts';
import { take } from '../../numerics/arrays.ts';
import type { Students } from '../../students.ts';
import { type Packed, unpackMatrix } from '../clusters/packed.ts';
import type { Risk } from '../method.ts';
import { type Composite, placeStudents } from './composite.ts';
import { takePlaced } from './measures.ts';
import { Passes } from './passes.ts';
import { flatten } from './refits.ts';
import { blankOf, scoreOf, standingsOf } from './rule.ts';

/**
 * Labels these students with any refit. A refit can move a standing only so far, so the students are kept in order of
 * distance from the cut, and only those within its reach are worked out again: a few in a hundred, in a large file.
 * Everyone's scores are computed only if they are asked for.
 */
export function relabeller(composite: Composite, cut: number, students: Students): (refit: Packed) => Risk {
  const { grid, rule } = composite;
  const placed = placeStudents(composite, students);
  const full = flatten(grid, rule, cut);
  const standings = standingsOf(grid, rule, placed);
  const labels = new Uint8Array(students.count).map((_, i) => +(standings[i] > full[0]));
  const unsorted = standings.map((standing) => Math.abs(standing - full[0]));
  const order = argsort(unsorted);
  const distances = take(unsorted, order);
  const sorted = takePlaced(placed, order);
  const { groups, scored } = sorted;
  const passes = new Passes(grid, sorted, { columns: 2, keepsHeights: false });
  const [own, moved] = passes.columns;

  // A group's offset is the sum over all measures, but a student's blanks take no part in it: this takes theirs back.
  const offsets = full.subarray(1, grid.groups.length + 2);
  own.set(own.map((_, i) => (scored[i] ? rule.base - offsets[groups[i]] : Number.NaN)));
  for (const [m, { byGroup }] of rule.terms.entries()) passes.addByGroup(m, byGroup, own);

  const lengths = [1, offsets.length, ...rule.terms.map(({ curve }) => curve.length)];
  const values = new Float64Array(full.length);
  const [fullParts, parts] = [split(full, lengths), split(values, lengths)];
  const [, groupOffsets, ...curves] = parts;
  const atRisk = new Uint8Array(students.count);
  const score = new Float64Array(students.count);

  const moveNearest = (count: number): void => {
    const ofBlanks = curves.reduce((sum, curve) => sum + blankOf(curve), 0);
    startAt(
      own,
      groups,
      groupOffsets.map((offset) => offset + ofBlanks),
      moved,
      count,
    );
    for (let m = 0; m < curves.length; m++) passes.addHeights(m, curves[m], moved, count);
  };
  let isScored = false;
  const risk: Risk = {
    atRisk,
    get score() {
      if (isScored) return score;
      moveNearest(students.count);
      for (let i = 0; i < score.length; i++) score[order[i]] = scoreOf(moved[i]);
      isScored = true;
      return score;
    },
  };

  return (refit) => {
    unpackMatrix(refit, values);
    const reach = parts.reduce((sum, part, at) => sum + largestChange(part, fullParts[at]), 0);
    const count = countUpTo(distances, reach);
    moveNearest(count);
    atRisk.set(labels);
    labelAbove(values[0], moved, order, atRisk, count);
    isScored = false;
    return risk;
  };
}

function split(values: Float64Array, lengths: number[]): Float64Array[] {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return values.subarray(end - length, end);
  });
}

function largestChange(after: Float64Array, before: Float64Array): number {
  let largest = 0;
  for (let at = 0; at < after.length; at++) largest = Math.max(largest, Math.abs(after[at] - before[at]));
  return largest;
}

/** Of ascending values, with NaN last. */
function countUpTo(values: Float64Array, limit: number): number {
  let count = 0;
  for (let end = values.length; count < end;) {
    const middle = (count + end) >> 1;
    if (values[middle] <= limit) count = middle + 1;
    else end = middle;
  }
  return count;
}

function startAt(own: Float64Array, groups: Int32Array, offsets: Float64Array, moved: Float64Array, count: number) {
  for (let i = 0; i < count; i++) moved[i] = own[i] + offsets[groups[i]];
}

function labelAbove(cut: number, moved: Float64Array, order: Int32Array, atRisk: Uint8Array, count: number): void {
  for (let i = 0; i < count; i++) atRisk[order[i]] = +(moved[i] > cut);
}
