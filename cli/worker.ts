import { join } from 'node:path';
import { load } from './loader.ts';
import type * as Tasks from './runtime/tasks.ts';

void load<typeof Tasks>(join(__dirname, 'runtime/tasks.cjs')).serveTasks();
