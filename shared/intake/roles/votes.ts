// Columns whose headers seem plain vote on each other's direction.
import { hasConcept } from '../../vocabulary/words.ts';
import { Consensus } from './consensus.ts';
import { type Hint, isForeign } from './hint.ts';
import type { Hinted } from './readings.ts';

const CONTRADICTS = 0.25;
/** West Africa's runs from 1, the best, to 9. Any such scale may have a 0 for no grade. */
const LONGEST_DOWNWARD_SCALE = 9;

interface Voter extends Hinted {
  hint: Hint;
}

/** `r` is the column's correlation with the other voters. */
type Vote = Voter & { r: number };

/** Why each column whose words seem plain, and whose values run against the rest, is not believed. */
export function contradicted(hinted: Hinted[], rows: number): Map<string, string> {
  const believed = hinted.filter((each): each is Voter => !!each.hint && each.hint.trust !== 'possible');
  const plain = believed.filter(({ hint }) => hint.trust === 'certain');
  // One flag is no judge, as its 1 could stand for either answer. Nor is one measure of effort: the weak may work harder.
  const hasJudge =
    plain.length > 1 || plain.some(({ reading }) => !reading.yesOrNo && !hasConcept(reading.words, 'activity'));
  return new Map(
    (hasJudge ? outvotedJudges(plain, believed, rows) : disputed(believed, rows)).map(({ reading, hint, r }) => [
      reading.column.name,
      `${hint.because}, but the other signals contradict it (r = ${r.toFixed(2)})`,
    ]),
  );
}

/** `absence-free weeks` is no count of absences. It takes two columns against one to show that. */
function outvotedJudges(judges: Voter[], believed: Voter[], rows: number): Vote[] {
  const voters = believed.filter((voter) =>
    judges.length > 1 ? !voter.hint.reversible : voter === judges[0] || !mayRunDownwards(voter),
  );
  const outvoted = sourcesOf(voters) < 3 ? [] : votesOn(judges, voters, rows).filter(isOutvoted);
  return judges.length === 1 || outvoted.length < judges.length ? outvoted : [];
}

/** With no judge, both sides of a dispute are left out, unless one has a word that the vocabulary lacks. */
function disputed(voters: Voter[], rows: number): Vote[] {
  const votes = sourcesOf(voters) < 2 ? [] : votesOn(voters, voters, rows);
  const outvoted = votes.filter(isOutvoted);
  const obscure = outvoted.filter(({ reading, hint }) => hint.trust === 'usual' && reading.words.some(isForeign));
  if (obscure.length) return obscure;
  // Marks that all run downwards agree with each other, so their number settles nothing.
  const mayAllBeWrong = outvoted.length > 0 && votes.every((vote) => isOutvoted(vote) || mayRunDownwards(vote));
  return mayAllBeWrong
    ? votes.map((vote) => (isOutvoted(vote) ? vote : votesOn([vote], [vote, ...outvoted], rows)[0]))
    : outvoted;
}

const mayRunDownwards = ({ reading, hint }: Voter): boolean =>
  !!hint.reversible || reading.highest <= LONGEST_DOWNWARD_SCALE;

const sourcesOf = (voters: Voter[]): number =>
  new Set(voters.map(({ reading: { column } }) => column.derived?.from ?? column.name)).size;

const isOutvoted = ({ hint, r }: Vote): boolean => hint.direction * r <= -CONTRADICTS;

function votesOn(judged: Voter[], voters: Voter[], rows: number): Vote[] {
  const consensus = new Consensus(rows);
  for (const { reading, hint } of voters) consensus.add(reading, hint.direction);
  return judged.map((voter) => ({ ...voter, r: consensus.agreement(voter.reading, voter.hint.direction) }));
}
