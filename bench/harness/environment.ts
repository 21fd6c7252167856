import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

const SPECIFICATION = 'bench/environment.yml';

/** The folders of the peers' environments: those in COHORTWISE_PEERS, listed as in PATH, or else one made here. */
export function peerEnvironments(): string[] {
  if (process.env.COHORTWISE_PEERS) return process.env.COHORTWISE_PEERS.split(delimiter);
  const version = createHash('sha256').update(readFileSync(SPECIFICATION)).digest('hex').slice(0, 8);
  const folder = resolve('.cache', `peers-${version}`);
  if (existsSync(join(folder, 'bin', 'Rscript'))) return [folder];
  try {
    execFileSync('micromamba', ['create', '--yes', '--prefix', folder, '--file', SPECIFICATION], { stdio: [0, 2, 2] });
  } catch (cause) {
    throw new Error(`Install micromamba, or set COHORTWISE_PEERS to an environment made from ${SPECIFICATION}.`, {
      cause,
    });
  }
  return [folder];
}

export function variablesFor(environments: string[], threads: number): NodeJS.ProcessEnv {
  // Where set, these two hold OpenBLAS to older and slower routines than the processor has.
  const { OPENBLAS_CORETYPE: _core, OPENBLAS_L2_SIZE: _cache, ...machine } = process.env;
  // Node parses these certificates before it runs any code. No job opens a connection.
  const { NODE_EXTRA_CA_CERTS: _certificates, ...inherited } = machine;
  const limits = ['OMP_NUM_THREADS', 'OPENBLAS_NUM_THREADS', 'MKL_NUM_THREADS', 'NUMBA_NUM_THREADS', 'BENCH_THREADS'];
  return {
    ...inherited,
    ...Object.fromEntries(limits.map((name) => [name, String(threads)])),
    COHORTWISE_THREADS: String(threads),
    PATH: [...environments.map((folder) => join(folder, 'bin')), process.env.PATH].join(delimiter),
  };
}
