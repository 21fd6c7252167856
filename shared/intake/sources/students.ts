// Who is in the table, and which of each source's rows is whose.

import { InputRefused } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { range } from '../../numerics/arrays.ts';
import { counted, listed } from '../../prose.ts';
import { overLimit } from '../wording.ts';
import { LEAST_OVERLAP, withoutMark } from './identify.ts';
import { KEY_JOINER } from './keys.ts';
import type { Prepared } from './prepare.ts';
import { starterSettings } from './starter.ts';

interface Enrolment {
  /** The parts of each student's id, joined by `KEY_JOINER`. */
  ids: string[];
  /** For each source and student, the index of their key there, or -1. */
  keysIn: Map<Prepared, Int32Array>;
}

interface Holders {
  /** How many sources hold each id. */
  counts: Map<string, number>;
  /** The ids held that are loosely the same as this one. */
  spellingsOf(id: string): string[];
}

const hasWholeId = ({ parts }: Prepared): boolean => parts.every(Boolean);
const idsOf = ({ keys, frame }: Prepared): string[] => keys.names.map((id) => withoutMark(id, frame));

/**
 * Everyone in any source, so that nobody is lost for want of a row in one; or, where there are rosters, only those
 * in them. `sources` come in order of precedence, and students in order of first appearance.
 */
export function enrol(sources: Prepared[]): Enrolment {
  const rosters = sources.filter(({ frame }) => frame.source.roster);
  const bringing = (rosters.length ? rosters : sources).filter((source) => hasWholeId(source) && !source.isOutcomes);
  if (sources.length === 1 && !sources[0].isCut) {
    return { ids: sources[0].keys.names, keysIn: new Map([[sources[0], range(0, sources[0].keys.names.length)]]) };
  }
  const leftOut = new Set(
    sources.filter(hasWholeId).flatMap(({ leftOut, frame }) => leftOut.map((id) => withoutMark(id, frame))),
  );
  const written = new Map<string, string>();
  for (const source of bringing) {
    const isPresent = new Uint8Array(source.keys.names.length);
    for (const row of source.frame.rows) isPresent[source.keys.owners[row]] = 1;
    idsOf(source).forEach((id, key) => {
      if (isPresent[key] && !leftOut.has(id) && !written.has(id)) written.set(id, source.keys.names[key]);
    });
    if (written.size > LIMITS.students) throw overLimit('The input', 'students');
  }
  if (!written.size) {
    throw new InputRefused(
      `No student is left in ${listed(sources.map(({ frame }) => frame.title))}. Check "id", "where", "unless" and "asOf".`,
    );
  }
  const holders = countHolders(sources);
  for (const source of sources)
    if (source !== bringing[0] && hasWholeId(source)) checkOverlap(source, holders, sources);
  const plain = [...written.keys()];
  return { ids: [...written.values()], keysIn: new Map(sources.map((source) => [source, match(source, plain)])) };
}

function match(source: Prepared, ids: string[]): Int32Array {
  const keyOf = new Map(idsOf(source).map((id, key) => [id, key]));
  const ownPart = (id: string) =>
    id
      .split(KEY_JOINER)
      .filter((_, part) => source.parts[part])
      .join(KEY_JOINER);
  return Int32Array.from(hasWholeId(source) ? ids : ids.map(ownPart), (id) => keyOf.get(id) ?? -1);
}

/** What a spreadsheet, or another system, does to an id. */
const loosely = (id: string): string => id.toLowerCase().replace(/(?<=^|\0)0+(?=.)|\.0+$/g, '');

/** The ids that a source vouches for, when another is checked. */
function idsHeld(source: Prepared): Set<string> {
  return new Set(hasWholeId(source) && !source.isOutcomes ? [...idsOf(source), ...source.leftOut] : []);
}

/** Counted once for all sources, so that checking one against the rest takes only as long as its own ids. */
function countHolders(sources: Prepared[]): Holders {
  const counts = new Map<string, number>();
  for (const source of sources) for (const id of idsHeld(source)) counts.set(id, (counts.get(id) ?? 0) + 1);
  let spellings: Map<string, string[]> | undefined;
  const spellingsOf = (id: string): string[] => {
    spellings ??= Map.groupBy(counts.keys(), loosely);
    return spellings.get(loosely(id)) ?? [];
  };
  return { counts, spellingsOf };
}

/** A join that mostly fails would make every student look absent from one file, and so at risk. */
function checkOverlap(source: Prepared, { counts, spellingsOf }: Holders, all: Prepared[]): void {
  const held = idsHeld(source);
  const isKnown = (id: string): boolean => (counts.get(id) ?? 0) > +held.has(id);
  const known = counts.size - [...held].filter((id) => !isKnown(id)).length;
  const own = new Set(idsOf(source));
  const strangers = [...own].filter((id) => !isKnown(id));
  if (!strangers.length || !known) return;
  const rest = all.filter((other) => other !== source && !other.isOutcomes && hasWholeId(other));
  const files = (): string => `${source.frame.title} and ${listed(rest.map(({ frame }) => frame.title))}`;
  const isUnmatched = (id: string): boolean => isKnown(id) && !own.has(id);
  const lookalikes = strangers.filter((id) => spellingsOf(id).some(isUnmatched));
  if (lookalikes.length) {
    throw new InputRefused(
      `${files()} write ${counted(lookalikes.length, 'id')} differently, in leading zeros or capitals. Export the ids as text, the same way in each file.`,
      `One is ${lookalikes[0]} and ${spellingsOf(lookalikes[0]).findLast(isUnmatched)}`.replaceAll(KEY_JOINER, '|'),
    );
  }
  const shared = own.size - strangers.length;
  const isDeclared = source.frame.stack.pattern !== undefined;
  const sharesColumns = (other: Prepared) =>
    source.frame.names.filter((name) => other.frame.find(name)).length > source.frame.names.length / 2;
  if (shared >= LEAST_OVERLAP * Math.min(own.size, known) || (isDeclared && (shared || rest.some(sharesColumns))))
    return;
  const fault = `${files()} have ${shared ? `only ${counted(shared, 'student')}` : 'no student'} in common`;
  if (source.isOutcomes) source.frame.notices.push(`${fault}.`);
  else {
    throw new InputRefused(
      `${fault}, and their columns differ, so they can be neither joined nor stacked. Check that they use the same ids, ` +
        'remove a file, or say how they fit under "sources".',
      starterSettings(all.map(({ frame }) => frame)),
    );
  }
}
