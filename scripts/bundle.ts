import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { build, type Plugin, transform } from 'esbuild';

const COMPACT = {
  platform: 'node',
  target: 'node26',
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
} as const;

/**
 * The interpreter sends a task that has no local handler to AWS. Its clients are cut out of the bundle, so that it
 * cannot. So is its validator, which is slow to load: the tests validate the definition instead.
 */
const offlineInterpreter: Plugin = {
  name: 'offline-interpreter',
  setup(bundler) {
    bundler.onResolve({ filter: /^(@aws-sdk\/|asl-validator$)/ }, ({ importer }) =>
      importer.includes('aws-local-stepfunctions') ? { path: 'absent', namespace: 'absent' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'absent' }, () => ({
      contents: `function absent() { throw new Error('The laptop runtime does not reach AWS'); }
        export { absent as default, absent as LambdaClient, absent as InvokeCommand, absent as fromCognitoIdentityPool };`,
    }));
  },
};

/** One split bundle: Lambda and the laptop's workers load the same handler files, and each loads only what it uses. */
export async function bundle(outdir: string): Promise<void> {
  const handlers = (await readdir('functions'))
    .filter((name) => name.endsWith('.ts'))
    .map((name) => `functions/${name}`);
  const { outputFiles } = await build({
    ...COMPACT,
    entryPoints: ['cli/command-line.ts', 'cli/runtime/tasks.ts', 'scripts/warm-up.ts', ...handlers],
    outdir,
    outExtension: { '.js': '.cjs' },
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    mainFields: ['module', 'main'],
    external: ['dynalite', 'level'],
    plugins: [offlineInterpreter],
    write: false,
    logLevel: 'warning',
  });
  await Promise.all([
    ...outputFiles.map(({ path, text }) => writeCommonJs(path, text)),
    build({ ...COMPACT, entryPoints: ['cli/main.ts'], outfile: `${outdir}/cli/main.mjs`, bundle: true, format: 'esm' }),
    build({ ...COMPACT, entryPoints: ['cli/worker.ts'], outfile: `${outdir}/cli/worker.cjs`, bundle: true }),
  ]);
}

/** esbuild splits only ES modules, and `cli/loader.ts` can give bytecode only to scripts. */
async function writeCommonJs(path: string, module: string): Promise<void> {
  const { code } = await transform(module, {
    ...COMPACT,
    format: 'cjs',
    banner: "'use strict';",
    define: { 'import.meta.dirname': '__dirname' },
    supported: { 'dynamic-import': false },
  });
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, code);
}
