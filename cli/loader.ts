// Loads the bundle's files with the bytecode that the build kept for them. Each thread would otherwise parse and compile
// for longer than a small run computes. Node's own compile cache is filled only by a first run on the user's machine.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

interface Loaded {
  script: Script;
  exports: unknown;
}

/** By path. */
export const loaded: Map<string, Loaded> = new Map();

/** Bytecode fits only the Node that made it. Any other finds none, and compiles as usual. */
export const bytecodeOf = (path: string): string =>
  `${path}.${process.version}-${process.platform}-${process.arch}.bytecode`;

/** As `require`, for files that import each other in no cycle. */
export function load<Exports>(path: string): Exports {
  const known = loaded.get(path);
  if (known) return known.exports as Exports;

  const cachedData = existsSync(bytecodeOf(path)) ? readFileSync(bytecodeOf(path)) : undefined;
  const source = `(function (module, require, __dirname) {${readFileSync(path, 'utf8')}\n})`;
  const script = new Script(source, { filename: path, cachedData });
  const module = { exports: {} };
  const require = (name: string): unknown =>
    name.startsWith('.') ? load(join(dirname(path), name)) : createRequire(path)(name);
  script.runInThisContext()(module, require, dirname(path));
  loaded.set(path, { script, exports: module.exports });
  return module.exports as Exports;
}
