#!/usr/bin/env node
import { join } from 'node:path';
import type * as CommandLine from './command-line.ts';
import { load } from './loader.ts';

await load<typeof CommandLine>(join(import.meta.dirname, 'command-line.cjs')).runCommandLine();
