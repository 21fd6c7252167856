import { buffer } from 'node:stream/consumers';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { OUTPUTS, runFolder } from '../store/layout.ts';
import type { ObjectStore } from '../store/objects.ts';
import type { RunRef } from '../store/records.ts';
import { LABEL_COLUMNS, type Label } from './label.ts';

const NUMBER_TYPES: Partial<Record<keyof Label, SchemaElement>> = {
  score: { name: 'score', type: 'DOUBLE' },
  rank: { name: 'rank', type: 'INT32' },
  stability: { name: 'stability', type: 'DOUBLE' },
  cluster: { name: 'cluster', type: 'INT32' },
};

/** A dictionary would only cost time for these. */
const ALL_DIFFERENT: (keyof Label)[] = ['student_id', 'score', 'rank'];

const SCHEMA: SchemaElement[] = [
  { name: 'root', num_children: LABEL_COLUMNS.length },
  ...LABEL_COLUMNS.map(
    (name): SchemaElement => ({
      ...(NUMBER_TYPES[name] ?? { name, type: 'BYTE_ARRAY', converted_type: 'UTF8' }),
      repetition_type: 'OPTIONAL',
    }),
  ),
];

type RowGroup = ParquetWriter['row_groups'][number];
type ColumnChunk = RowGroup['columns'][number];

/** Some rows of the file, encoded as if they were its first. */
export interface ParquetPart {
  bytes: Uint8Array;
  groups: RowGroup[];
}

function openWriter(bytes: ByteWriter): ParquetWriter {
  return new ParquetWriter({ writer: bytes, schema: SCHEMA, statistics: false });
}

/** One row group, with one page for each column. */
export async function parquetPart(labels: Label[]): Promise<ParquetPart> {
  const bytes = new ByteWriter();
  const writer = openWriter(bytes);
  const start = bytes.offset;
  const columnData = LABEL_COLUMNS.map((name) => ({
    name,
    data: labels.map((label) => label[name]),
    encoding: ALL_DIFFERENT.includes(name) ? ('PLAIN' as const) : ('RLE_DICTIONARY' as const),
  }));
  await writer.write({ columnData, rowGroupSize: Math.max(1, labels.length), pageSize: 0 });
  return { bytes: bytes.getBytes().subarray(start), groups: writer.row_groups };
}

/** The whole file, of which only one part is ever held. */
export async function* labelsParquet(
  parts: AsyncIterable<ParquetPart> | Iterable<ParquetPart>,
): AsyncIterable<Uint8Array> {
  const ends = new ByteWriter();
  const writer = openWriter(ends);
  const head = ends.getBytes().slice();
  yield head;
  let written = 0n;
  for await (const { bytes, groups } of parts) {
    for (const group of groups) {
      writer.row_groups.push({ ...group, columns: group.columns.map((column) => moved(column, written)) });
      writer.num_rows += group.num_rows;
    }
    written += BigInt(bytes.length);
    yield bytes;
  }
  await writer.finish();
  yield ends.getBytes().subarray(head.length);
}

function moved({ file_offset, meta_data }: ColumnChunk, by: bigint): ColumnChunk {
  return {
    file_offset: file_offset + by,
    meta_data: meta_data && {
      ...meta_data,
      data_page_offset: meta_data.data_page_offset + by,
      dictionary_page_offset: meta_data.dictionary_page_offset && meta_data.dictionary_page_offset + by,
    },
  };
}

/** Some columns of a run's labels, in input order. The Parquet file is read because its ids are never escaped. */
export async function readLabels<Column extends keyof Label>(
  results: ObjectStore,
  run: RunRef,
  columns: readonly Column[],
): Promise<Pick<Label, Column>[]> {
  const file = new Uint8Array(await results.read(runFolder(run) + OUTPUTS.parquet)).buffer;
  return (await parquetReadObjects({ file, columns: [...columns] })) as Pick<Label, Column>[];
}

/** The file without some students, or null if it has none of them. One row group at a time is held as objects. */
export async function parquetWithout(bytes: Buffer, isLeftOut: (id: string) => boolean): Promise<Uint8Array | null> {
  const file = new Uint8Array(bytes).buffer;
  const ids = await parquetReadObjects({ file, columns: ['student_id'] });
  if (!ids.some(({ student_id }) => isLeftOut(student_id))) return null;
  async function* parts(): AsyncIterable<ParquetPart> {
    let rowEnd = 0;
    for (const { num_rows } of parquetMetadata(file).row_groups) {
      const rowStart = rowEnd;
      rowEnd += Number(num_rows);
      const labels = (await parquetReadObjects({ file, rowStart, rowEnd })) as Label[];
      yield parquetPart(labels.filter(({ student_id }) => !isLeftOut(student_id)));
    }
  }
  return buffer(labelsParquet(parts()));
}
