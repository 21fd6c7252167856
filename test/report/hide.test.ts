import * as fc from 'fast-check';
import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { expect, test } from 'vitest';
import { cellsToHide, widenedBars } from '../../shared/report/hide.ts';
import { levelsSection } from '../../shared/report/run/labels.ts';
import { showTable } from '../../shared/report/table.ts';
import { gatherBubbles } from '../../shared/validation/bubbles.ts';
import { countStudents, countWithin } from '../../shared/validation/counts.ts';

const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const isSmall = (count) => count > 0 && count < 10;
const count = fc.oneof(fc.nat(11), fc.nat(150), fc.nat(150));
const gridOf = (rows, columns) =>
  fc.array(fc.array(count, { minLength: columns, maxLength: columns }), { minLength: 1, maxLength: rows });
const holds = (arbitrary, check) => fc.assert(fc.property(arbitrary, check), { seed: 1, numRuns: 200 });

/** Whether a sum of cells follows by algebra from the sums that are known. Each is a 0 or 1 for every cell. */
function follows(wanted, known) {
  const rank = (rows) =>
    new SingularValueDecomposition(new Matrix(rows), { autoTranspose: true }).diagonal.filter((value) => value > 1e-8)
      .length;
  return rank([...known, wanted]) === rank(known);
}
const sumsOver = (grid) => (test) => grid.flatMap((cells, r) => cells.map((_, c) => Number(test(r, c))));

test('a small count cannot be solved for from the other cells and the totals, unless it is itself a total', async () => {
  await holds(
    fc.integer({ min: 1, max: 5 }).chain((columns) => gridOf(5, columns)),
    (grid) => {
      const hidden = cellsToHide(grid);
      const over = sumsOver(grid);
      const cells = grid.flatMap((row, r) =>
        row.map((students, c) => ({ r, c, students, own: over((y, x) => y === r && x === c) })),
      );
      // A total is on the page only where it is ten or more, and is more than one cell restated.
      const totals = [
        ...grid.map((_, r) => over((y) => y === r)),
        ...grid[0].map((_, c) => over((_y, x) => x === c)),
      ].filter((line) => {
        const parts = cells.filter((_, i) => line[i] && cells[i].students > 0);
        return parts.length > 1 && total(parts.map(({ students }) => students)) >= 10;
      });
      const known = [over(() => false), ...totals, ...cells.filter(({ r, c }) => !hidden[r][c]).map(({ own }) => own)];
      for (const { students, own } of cells) if (isSmall(students)) expect(follows(own, known)).toBe(false);
    },
  );
});

test('the levels tables together give away no small count, though they share their totals', async () => {
  // A row is a group, and the columns are the bands, where the middle level is cut by the flag.
  const levelOf = [0, 1, 2, 2, 3, 4];
  await holds(gridOf(4, 6), (grid) => {
    const students = grid.flatMap((row, group) => row.flatMap((size, band) => new Array(size).fill({ group, band })));
    const scores = {
      score: new Float64Array(students.length),
      atRisk: students.map(({ band }) => Number(band >= 3)),
      level: students.map(({ band }) => levelOf[band]),
    };
    const byGroup = countWithin(
      { codes: students.map(({ group }) => group), names: grid.map((_, r) => `${r}`) },
      scores,
    );
    const table = levelsSection({ counts: countStudents(scores), byGroup, byCohort: null })?.blocks[1];
    if (!table) return;
    const over = sumsOver(grid);
    const bands = [0, 1, 2, 3, 4, 5].filter((band) => grid.some((row) => row[band] > 0));
    const alone = table.rows.map(([name]) => name);
    const known = grid.flatMap((row, r) => row.map((_, c) => over((y, x) => y === r && x === c && !bands.includes(c))));
    const secrets = [];
    for (const [name, scored, atRisk, , ...cells] of table.rows) {
      const inRow = (r) =>
        name === 'All students' || name === `${r}` || (name.includes('other') && !alone.includes(`${r}`));
      const sums = [
        over(inRow),
        over((r, c) => inRow(r) && c >= 3),
        ...bands.map((band) => over((r, c) => inRow(r) && c === band)),
      ];
      [scored, atRisk, ...cells].forEach(({ figure }, i) => {
        const size = total(grid.flat().filter((_, cell) => sums[i][cell]));
        if (figure !== '*') expect(Number(figure.replace(',', ''))).toBe(size);
        if (figure !== '*') known.push(sums[i]);
        if (isSmall(size)) secrets.push(sums[i]);
      });
    }
    for (const secret of secrets) expect(follows(secret, known)).toBe(false);
  });
});

const shown = (header, rows) =>
  showTable({ header, rows }).rows.map((cells) => cells.map(({ figure }) => figure).join(' '));

test('a table with no small count is shown whole', () => {
  const rows = [
    ['a', { students: 1200 }, 0.5],
    ['b', { students: 10 }, 3],
    ['c', { students: 0 }, null],
  ];
  expect(shown(['Set', 'Students', 'Grade'], rows)).toEqual(['a 1,200 0.500', 'b 10 3.000', 'c 0 –']);
});

test('a small set loses its typical values, and its complement loses its share', () => {
  const rows = [
    ['a', { students: 80 }, 80, 'B'],
    ['b', { students: 18 }, 18, 'C'],
    ['c', { students: 2 }, 2, 'F'],
  ];
  expect(shown(['Set', 'Students', 'Share %', 'Grade'], rows)).toEqual(['a 80 80 B', 'b * * C', 'c * * *']);
  const turned = ['Students', 'Share %', 'Grade'].map((name, i) => [name, ...rows.map((row) => row[i + 1])]);
  expect(shown(['', 'a', 'b', 'c'], turned)).toEqual(['Students 80 * *', 'Share % 80 * *', 'Grade B C *']);
});

test('a part that is nearly the whole is hidden, as the remainder is small', () => {
  const rows = [100, 97, 200, 50, 300, 60].map((students) => ({ students }));
  const table = [
    ['a', rows[0], rows[1]],
    ['b', rows[2], rows[3]],
    ['c', rows[4], rows[5]],
  ];
  expect(shown(['Set', 'Students', 'At risk'], table)).toEqual(['a * *', 'b * *', 'c 300 60']);
});

test('every bar of a histogram holds ten or more students, and none is left out', async () => {
  await holds(gridOf(3, 8), (grid) => {
    const counts = widenedBars(grid.map((bins, i) => ({ name: `${i}`, counts: bins }))).flatMap(({ bars }) =>
      bars.map((bar) => bar.count),
    );
    expect(counts.filter((students) => students < 10)).toEqual([]);
    expect(total(counts)).toBe(total(grid.flat()) < 10 ? 0 : total(grid.flat()));
  });
});

test('every mark on a map holds ten or more students, and none is left out', async () => {
  const student = fc.tuple(fc.integer({ min: -50, max: 50 }), fc.nat(3), fc.nat(2));
  await holds(fc.array(student, { maxLength: 200, size: 'max' }), (students) => {
    const points = Float64Array.from(students.flatMap((one) => one.slice(0, 2)));
    const series = gatherBubbles(
      points,
      students.map((one) => one[2]),
      ['a', 'b', 'c'],
    );
    const bubbles = series.flatMap((one) => one.bubbles);
    expect(bubbles.filter(([, , size]) => size < 10)).toEqual([]);
    if (students.length < 10) return;
    expect(total(bubbles.map(([, , size]) => size))).toBe(students.length);
    expect(total(bubbles.map(([x, , size]) => x * size))).toBeCloseTo(total(students.map(([x]) => x)), 6);
  });
});
