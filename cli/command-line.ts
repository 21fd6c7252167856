import { CommanderError } from 'commander';
import { Refusal } from '../shared/errors.ts';
import { exitOnSignals } from './interrupts.ts';
import { program } from './program.ts';
import { quietHandlers } from './quiet.ts';
import { tell } from './terminal.ts';

const EXIT = { done: 0, failed: 1, refused: 2 };

const EXPLANATIONS: [cause: RegExp, explanation: string][] = [
  [
    /no space left on device|quota exceeded/i,
    'The disk is full. Any earlier labels stay. Free some space, and run this again.',
  ],
  [
    /out of memory/i,
    'Memory ran out. Any earlier labels stay. Node also reserves gigabytes of addresses that it never uses, so lift ' +
      'any "ulimit -v", or use a machine with more memory, and run this again.',
  ],
];

/** Runs the command that the process was given, and then ends the process. */
export async function runCommandLine(): Promise<void> {
  quietHandlers();
  exitOnSignals(EXIT.failed);
  // A reader such as `head` may leave early.
  process.stdout.on('error', ({ code }: NodeJS.ErrnoException) =>
    process.exit(code === 'EPIPE' ? EXIT.done : EXIT.failed),
  );
  // dynalite throws when it cannot write. To stop is right, as LevelDB may lose what is written after a failed write.
  process.on('uncaughtException', (error) => process.exit(report(error)));

  const status = await program.parseAsync().then(() => EXIT.done, report);
  // A command that failed may have left threads running, so the process ends as soon as its output is out.
  process.stderr.write('', () => process.stdout.write('', () => process.exit(status)));
}

function report(error: Error): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.refused;
  tell(`cohortwise: ${error instanceof Refusal ? error.fullText : explanationOf(error)}`);
  return error instanceof Refusal ? EXIT.refused : EXIT.failed;
}

/** LevelDB gives no error code, and a task's error arrives as text. */
function explanationOf({ message }: Error): string {
  return EXPLANATIONS.find(([cause]) => cause.test(message))?.[1] ?? message;
}
