import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { orientBySignals, rowsToCluster } from '../../shared/methods/clusters/bearing.ts';
import { explainRisk } from '../../shared/methods/clusters/explain.ts';
import { climb, levelCuts, orderClusters } from '../../shared/methods/clusters/ladder.ts';
import { packMatrix, unpackMatrix } from '../../shared/methods/clusters/packed.ts';
import { portray } from '../../shared/methods/clusters/portrait.ts';
import { fitPrototypes, joinNearest } from '../../shared/methods/clusters/prototypes.ts';
import { fitRisk } from '../../shared/methods/clusters/risk.ts';
import { judgeSeparation } from '../../shared/methods/clusters/separation.ts';
import { directed } from '../../shared/methods/directed.ts';
import { fitInTurn } from '../../shared/methods/fit.ts';
import { range } from '../../shared/numerics/arrays.ts';
import { fromColumns, fromRows, squaredDistance } from '../../shared/numerics/matrix.ts';
import { Random } from '../../shared/numerics/random.ts';

/** Students with one signal, a grade, which is also their space. */
function graded(grades) {
  const values = Float64Array.from(grades);
  const students = {
    count: values.length,
    columns: [{ name: 'grade', scale: 'number', values }],
    features: ['grade'],
    signals: [{ column: 'grade', kind: 'achievement', direction: 1 }],
    ratios: [],
    group: null,
  };
  return { students, oriented: orientBySignals(students), points: fromColumns([values.map((grade) => grade || 0)]) };
}

function riskFrom(grades, labelOf, shape = 'round') {
  const { students, oriented, points } = graded(grades);
  const rows = rowsToCluster(oriented.own, Infinity, new Random(1));
  const { risk, scores } = fitRisk(oriented, points, { rows, labels: rows.map(labelOf), shape });
  return { students, risk, scores, points, separation: judgeSeparation(risk, points, scores) };
}

const around = (centre, count, spread = 3) => {
  const random = new Random(centre, count);
  return Array.from({ length: count }, () => centre + spread * random.normal());
};

describe('ordering clusters', () => {
  test('numbers them from the safest, and splits where the means part, weighted by size', () => {
    const own = Float64Array.of(0.9, 0.9, 0.1, 0.1, 0.2, 0.2, 0.8, 0.5, Number.NaN);
    const { ladder, labels } = orderClusters(Int32Array.of(0, 0, 1, 1, 2, 2, 3, -1, 0), own);
    expect(ladder).toEqual({ means: [0.1, 0.2, 0.8, 0.9], firstAtRisk: 2 });
    expect([...labels]).toEqual([3, 3, 0, 0, 1, 1, 2, -1, -1]);
  });

  test('never ranks a student on track above one at risk, nor puts one at risk below medium', async () => {
    const student = fc.tuple(fc.integer({ min: -1, max: 9 }), fc.integer({ min: 0, max: 10 }));
    const holds = fc.property(fc.array(student, { minLength: 2, maxLength: 60 }), (rows) => {
      const own = Float64Array.from(rows, ([, tenths]) => tenths / 10);
      const { ladder, labels } = orderClusters(
        Int32Array.from(rows, ([label]) => label),
        own,
      );
      const { score, atRisk } = climb(ladder, labels, own);
      const cuts = levelCuts(ladder, { score, atRisk }, own[0]);
      const [onTrack, flagged] = [0, 1].map((label) => [...score].filter((_, i) => atRisk[i] === label));
      expect(Math.max(...onTrack)).toBeLessThan(Math.min(...flagged));
      expect(cuts).toEqual(cuts.toSorted((a, b) => a - b));
      expect(flagged.every((value) => value > cuts[1])).toBe(true);
    });
    await fc.assert(holds, { seed: 1, numRuns: 300 });
  });
});

describe('risk from clusters', () => {
  test('flags the cluster with the worse signals even when it is the larger', () => {
    const { scores, separation } = riskFrom([...around(30, 160), ...around(80, 40)], (row) => +(row >= 160));
    expect([...scores.atRisk]).toEqual([...range(0, 200)].map((row) => +(row < 160)));
    expect(new Set(scores.level).size).toBe(5);
    expect([separation.standsOut, separation.doubt]).toEqual([true, undefined]);
  });

  test('says that halves of one bell curve do not stand out', () => {
    const grades = around(60, 500, 10);
    expect(riskFrom(grades, (row) => +(grades[row] > 60)).separation.standsOut).toBe(false);
  });

  test('scores noise by its own signals, and leaves a student with none unscored', () => {
    const grades = [2, 99, Number.NaN, ...around(30, 50), ...around(80, 50)];
    const { scores } = riskFrom(grades, (row) => (row < 3 ? -1 : +(row < 53)), 'dense');
    expect([...scores.cluster.subarray(0, 3)]).toEqual([-1, -1, -1]);
    expect([...scores.atRisk.subarray(0, 3)]).toEqual([1, 0, 0]);
    expect(scores.score[0]).toBe(Math.max(...scores.score.filter((score) => score >= 0)));
    expect(scores.score[2]).toBeNaN();
  });

  test('labels as the directed method does when the clusters have nothing to do with the signals', async () => {
    const { students, scores, separation } = riskFrom([...around(30, 60), ...around(80, 140)], (row) => row % 2);
    const plain = await fitInTurn(directed, { students, settings: {}, seed: 1, random: new Random(1) });
    expect([scores.atRisk, scores.level]).toEqual([plain.scores.atRisk, plain.scores.level]);
    expect(separation.doubt.headline).toMatch(/labels of the directed method/);
  });

  test('keeps clusters that follow the signals loosely, with a caution', () => {
    const grades = [...around(30, 100), ...around(80, 100)];
    const { scores, separation } = riskFrom(grades, (row) => +(row % 100 < (row < 100 ? 70 : 30)));
    expect(scores.atRisk).toEqual(Uint8Array.from(scores.cluster));
    expect(separation.doubt.detail).toMatch(/^They correlate 0\.[34]/);
  });

  test('calls nobody with sound signals high where they fill the cluster at risk', () => {
    const grades = [...around(30, 80), ...around(80, 120)];
    const { scores } = riskFrom(grades, (row) => +(row < 160));
    const levelsAmong = (from, to) => [...new Set(scores.level.subarray(from, to))].sort();
    expect([levelsAmong(0, 80), levelsAmong(80, 160), levelsAmong(160, 200)]).toEqual([[3, 4], [2], [0]]);
  });

  test('tells an adviser when only the cluster, not the student, earned a flag', () => {
    const { risk, students, scores, points } = riskFrom(
      [85, ...around(30, 50), ...around(80, 50)],
      (row) => +(row <= 50),
    );
    const reasons = explainRisk(risk, students, scores, () => points);
    expect(reasons[0][0]).toMatch(/^resembles a group at risk/);
    expect(reasons[1][0]).toMatch(/^grade /);
  });
});

describe('prototypes', () => {
  const random = new Random('rings');
  const rings = fromRows(
    Array.from({ length: 600 }, (_, i) => {
      const [radius, angle] = [(i % 2 ? 4 : 1) + 0.1 * random.normal(), 2 * Math.PI * random.next()];
      return [radius * Math.cos(angle), radius * Math.sin(angle)];
    }),
  );
  const labels = range(0, 600).map((i) => i % 2);

  test('follow clusters of any shape, and leave far points as noise', () => {
    const prototypes = fitPrototypes({ points: rings, rows: range(0, 600) }, labels, 2, 'dense');
    expect(joinNearest(prototypes, rings)).toEqual(labels);
    expect([
      ...joinNearest(
        prototypes,
        fromRows([
          [2.5, 0],
          [9, 9],
        ]),
      ),
    ]).toEqual([-1, -1]);
  });

  test.each([1, 4])('do not keep the row of a student who is a cluster alone, when drawn %i times', (copies) => {
    const crowd = Array.from({ length: 20 }, () => [random.normal(), random.normal()]);
    const points = fromRows([...new Array(copies).fill([30, 30]), ...crowd]);
    const prototypes = fitPrototypes(
      { points, rows: range(0, points.rows).map((i) => Math.max(0, i - copies + 1)) },
      range(0, points.rows).map((i) => +(i < copies)),
      2,
      'round',
    );
    expect(squaredDistance(unpackMatrix(prototypes.points), 1, points, 0)).toBeGreaterThan(100);
    expect(joinNearest(prototypes, points)[0]).toBe(1);
  });

  test('survive packing to within one step in 65,535', () => {
    const { values } = unpackMatrix(packMatrix(rings));
    expect(Math.max(...values.map((value, i) => Math.abs(value - rings.values[i])))).toBeLessThan(10 / 65_535);
  });
});

test('a portrait describes neither a cluster of under ten nor a confidential column', () => {
  const { students, risk, scores, points } = riskFrom([...around(10, 4), ...around(80, 40)], (row) => +(row < 4));
  const features = [...students.columns, { ...students.columns[0], name: 'anxiety', confidential: true }];
  const { typical } = portray('Cluster', features, points, scores.cluster, risk.clusters.ladder);
  expect(typical).toEqual([{ name: 'grade', values: [expect.closeTo(80, -1), null] }]);
});
