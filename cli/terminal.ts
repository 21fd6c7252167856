// Results go to standard output. Progress and notices go to standard error.

/** Users' text may hold escape sequences, which a terminal would obey. */
function printable(text: string): string {
  return text.replace(/[^\t\n -~\xa0-\uffff]/g, '\uFFFD');
}

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
