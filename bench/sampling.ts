// How closely a method that is fitted on a sample labels everyone, on synthetic students: node bench/sampling.ts
// Each method is fitted on the most students that it treats exactly, then on a random fifth and on 99% of them.
import { syntheticExport } from '../examples/synthetic.ts';
import { fitInTurn } from '../shared/methods/fit.ts';
import { loadMethod } from '../shared/methods/registry.ts';
import { Random } from '../shared/numerics/random.ts';
import { mean } from '../shared/numerics/statistics.ts';
import type { MethodName } from '../shared/settings/method-names.ts';
import { takeStudents } from '../shared/students.ts';
import { adjustedRandIndex } from '../shared/validation/agreement.ts';
import { contextOfCsv } from './public-data.ts';

const EXACT_UP_TO: [MethodName, number][] = [
  ['ehcfe', 20_000],
  ['profiles', 10_000],
  ['density', 5000],
  ['fusion', 20_000],
];
/** The second shows how far the exact method disagrees with itself, which no sample can beat. */
const SHARES = [0.2, 0.99];

console.log('The share of students with the same label as in the fit on all of them (and the ARI).\n');
console.log('| Method | Students | Fitted on a fifth | Fitted on 99% |\n| --- | --- | --- | --- |');
for (const [name, count] of EXACT_UP_TO) {
  const method = await loadMethod(name);
  // The yes-or-no columns would decide ehcfe's split, and its clusters would be set aside.
  const settings = { method: name, ...(name === 'ehcfe' && { ignore: ['scholarship', 'fees_overdue'] }) };
  const { context } = await contextOfCsv([...syntheticExport({ students: count, seed: 1 })].join(''), settings);
  const exact = (await fitInTurn(method, context)).scores.atRisk;
  const figures: string[] = [];
  for (const share of SHARES) {
    const students = takeStudents(context.students, new Random('sample').sample(count, share * count).sort());
    const { model, separation } = await fitInTurn(method, { ...context, students, cohort: null, ratings: null });
    const { atRisk } = method.score(model, context.students);
    const same = mean(atRisk.map((label, row) => +(label === exact[row])));
    const doubted = separation.doubt ? ', in doubt' : '';
    figures.push(`${(100 * same).toFixed(1)}% (${adjustedRandIndex(exact, atRisk).toFixed(2)})${doubted}`);
  }
  console.log(`| \`${name}\` | ${count.toLocaleString('en')} | ${figures.join(' | ')} |`);
}
