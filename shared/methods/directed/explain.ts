import { addTo } from '../../numerics/arrays.ts';
import type { Students } from '../../students.ts';
import { remembered } from '../reasons.ts';
import { type Composite, placeStudents } from './composite.ts';
import { sumKnown } from './measures.ts';
import { contributionsOf } from './rule.ts';
import { topicsOf } from './topics.ts';
import { type Witness, witnessOf } from './witness.ts';

const MOST_REASONS = 3;
/** In standard deviations of the standing. Less than this is not worth an adviser's time. */
const SMALLEST_REASON = 0.02;
const NOTHING_TO_SHOW = 'no one signal stands out';

/** Which measures may speak: those that agree with their topic, that raise the score, or that are also worse than is typical. */
type Test = 'agrees' | 'raises' | 'is worse';

interface Topic {
  members: Witness[];
  /** For each student, the sum of the members' contributions. */
  pushes: Float64Array;
  /** `first + second`, as the same string each time. */
  join(first: string, second: string): string;
}

/**
 * Up to three reasons for each student, by the size of their exact contribution to the score.
 * A student at risk gets only what raised their score. One on track gets what moved it most either way, marked
 * `in favour:` or `to watch:` so that it cannot be read as a cause for a flag. Without labels, all are read as at risk.
 */
export function explainComposite(composite: Composite, students: Students, atRisk?: Uint8Array): string[][] {
  const placed = placeStudents(composite, students);
  const witnesses = contributionsOf(composite, placed).map((contributions, m) =>
    witnessOf(composite, m, students, placed, contributions),
  );
  const topics = topicsOf(composite.grid.measures)
    .map((members) => members.flatMap((m) => witnesses[m] ?? []))
    .filter((members) => members.length > 0)
    .map((members) => ({ members, pushes: pushesOf(members), join: remembered((a: string, b: string) => a + b) }));

  const { measures } = composite.grid;
  const known = sumKnown(measures, students, () => 1);
  return Array.from({ length: students.count }, (_, row) => {
    if (!placed.scored[row]) return [`too little data to score: ${known[row]} of ${measures.length} signals known`];
    const isOnTrack = atRisk?.[row] === 0;
    let reasons = reasonsOf(topics, row, isOnTrack ? 'agrees' : 'is worse');
    // Where most students are at risk, a typical value is itself a bad one.
    if (reasons.length === 0 && !isOnTrack) reasons = reasonsOf(topics, row, 'raises');
    return reasons.length > 0 ? reasons : [NOTHING_TO_SHOW];
  });
}

function pushesOf([first, ...others]: Witness[]): Float64Array {
  const pushes = first.contributions.slice();
  for (const { contributions } of others) addTo(pushes, contributions);
  return pushes;
}

function reasonsOf(topics: Topic[], row: number, test: Test): string[] {
  const reasons: string[] = [];
  // Each round takes the strongest topic after the last one taken. Equal ones come in their own order.
  for (let last = -1, limit = Number.POSITIVE_INFINITY; reasons.length < MOST_REASONS;) {
    let next = -1;
    let most = SMALLEST_REASON;
    for (let at = 0; at < topics.length; at++) {
      const strength = test === 'agrees' ? Math.abs(topics[at].pushes[row]) : topics[at].pushes[row];
      if (strength <= most || strength > limit || (strength === limit && at <= last)) continue;
      if (!speakerOf(topics[at], row, test, null)) continue;
      next = at;
      most = strength;
    }
    if (next < 0) break;
    reasons.push(wordTopic(topics[next], row, test));
    last = next;
    limit = most;
  }
  return reasons;
}

/** A topic that merges several terms quotes two of its columns. */
function wordTopic(topic: Topic, row: number, test: Test): string {
  const first = speakerOf(topic, row, test, null) as Witness;
  const second = speakerOf(topic, row, test, first.column);
  const prefix = test !== 'agrees' ? '' : topic.pushes[row] > 0 ? 'to watch: ' : 'in favour: ';
  const opening = topic.join(prefix, first.quote(row));
  return second ? topic.join(opening, topic.join('; ', second.quote(row))) : opening;
}

/** The member that passes the test and contributes most. A ratio speaks for its numerator, as it shows both numbers. */
function speakerOf({ members, pushes }: Topic, row: number, test: Test, otherThan: string | null): Witness | null {
  let speaker: Witness | null = null;
  for (let at = 0; at < members.length; at++) {
    const member = members[at];
    if (member.column === otherThan || !passes(member, row, test, pushes[row])) continue;
    const outweighs = speaker !== null && Math.abs(member.contributions[row]) > Math.abs(speaker.contributions[row]);
    if (speaker === null || (member.isRatio === speaker.isRatio ? outweighs : member.isRatio)) speaker = member;
  }
  return speaker;
}

function passes({ contributions, isWorse }: Witness, row: number, test: Test, push: number): boolean {
  if (test === 'agrees' && push < 0) return contributions[row] < 0 && isWorse[row] === 0;
  return contributions[row] > 0 && (test === 'raises' || isWorse[row] === 1);
}
