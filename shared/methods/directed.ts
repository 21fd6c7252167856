// The default method: score the students on the columns whose direction is known, then cluster that one score.
//
//   rank     put each signal and ratio on one scale, and weigh it by its kind, agreement and overlap
//   cluster  cut the weighted sum into two labels, and those into five levels
//   choose   label the students, and say whether two groups really stand out
import * as z from 'zod';
import { InputRefused } from '../errors.ts';
import { fromColumns } from '../numerics/matrix.ts';
import { Random } from '../numerics/random.ts';
import { countKnown } from '../numerics/statistics.ts';
import type { Students } from '../students.ts';
import { requireSignals } from './clusters/bearing.ts';
import { type Packed, packedSchema } from './clusters/packed.ts';
import {
  type Composite,
  compositeColumns,
  compositeSchema,
  compositeScore,
  fitComposite,
  fitRule,
  placeStudents,
} from './directed/composite.ts';
import { findCut, findLevels } from './directed/cut.ts';
import { explainComposite } from './directed/explain.ts';
import {
  describeFindings,
  type Findings,
  findingsOf,
  noticesOf,
  rankingOf,
  separationOf,
} from './directed/findings.ts';
import type { Placed } from './directed/measures.ts';
import { PANEL, refitLength, refitter } from './directed/refits.ts';
import { relabeller } from './directed/relabel.ts';
import { contributionsOf, scoreOf, standingsOf } from './directed/rule.ts';
import type { Method, Scores } from './method.ts';

const share = z.number().min(0).max(1);
const modelSchema = z
  .strictObject({ composite: compositeSchema, cut: share, valley: share, levels: z.array(share).length(4) })
  .refine(
    ({ cut, levels }) => levels[2] === cut && levels.every((edge, at) => at === 0 || edge >= levels[at - 1]),
    'The levels do not match the cut',
  );
type Model = z.output<typeof modelSchema>;

export const directed: Method<Composite, Model, Model, Packed, Findings> = {
  learnsFromOutcomes: false,

  plan({ students }) {
    requireSignals(students, 'directed');
    return { rank: 1, cluster: 1 };
  },
  rank: ({ students }) => fitComposite(students),
  cluster: ({ students }, _item, [composite]) => cutScores(composite, placeStudents(composite, students)),
  choose({ students }, _ranked, [model]) {
    const scores = label(model, students);
    const findings = findingsOf(model.composite, model, countKnown(scores.score));
    const notices = noticesOf(findings, students);
    return { model, scores, findings, ranking: rankingOf(findings), separation: separationOf(findings), notices };
  },
  fitFold({ students }) {
    const { grid, rule, placed } = fitRule(students);
    // A fold gives no reasons, so it needs no typical values.
    return cutScores({ grid, rule, typical: [] }, placed);
  },

  columnsRead: ({ composite }) => compositeColumns(composite),
  score: label,
  explain: ({ composite }, students, { atRisk }) => explainComposite(composite, students, atRisk),
  space: ({ composite }, students) => fromColumns(contributionsOf(composite, placeStudents(composite, students))),

  refitter: ({ students, seed }, { composite, cut }) => refitter(composite, cut, students, new Random(seed, 'panel')),
  relabeller: ({ composite, cut }, students) => relabeller(composite, cut, students),
  secondsPerRefit({ composite }, { count }, isCapped) {
    const measures = composite.grid.measures.length;
    // Only `flag` needs every score from every refit.
    return 4e-5 + Math.min(count, PANEL) * measures * 5e-9 + count * (isCapped ? measures * 2e-9 + 3e-8 : 1e-9);
  },

  parse(model, refits) {
    const parsed = modelSchema.parse(model);
    const length = refitLength(parsed.composite.grid);
    const refitSchema = packedSchema.refine(
      ({ rows, columns }) => rows * columns === length,
      'The refit is of another model',
    );
    return { model: parsed, refits: z.array(refitSchema).parse(refits) };
  },
  describe: describeFindings,
};

function cutScores(composite: Composite, placed: Placed): Model {
  if (!placed.scored.includes(1)) {
    throw new InputRefused('No student has a value for any signal. Check the file for empty columns.');
  }
  const standings = standingsOf(composite.grid, composite.rule, placed);
  const { score: cut, valley } = findCut(composite.rule, standings, new Float64Array(placed.scored));
  return { composite, cut, valley, levels: findLevels(standings.map(scoreOf), cut) };
}

function label({ composite, cut, levels }: Model, students: Students): Scores {
  const score = compositeScore(composite, students);
  const atRisk = new Uint8Array(score.length);
  const level = new Uint8Array(score.length);
  const cluster = new Int32Array(score.length);
  for (let i = 0; i < score.length; i++) {
    atRisk[i] = +(score[i] > cut);
    for (const edge of levels) level[i] += +(score[i] > edge);
    cluster[i] = Number.isNaN(score[i]) ? -1 : atRisk[i];
  }
  return { score, atRisk, level, cluster };
}
