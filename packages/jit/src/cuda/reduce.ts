// The entries of a reduction. The order of the additions depends on the shapes and dtypes alone.
import { Elements } from './elements.js';
import type { Entry } from './entry.js';
import type { Layout } from './layout.js';
import { State } from './state.js';

/** The states that a thread of the second launch loads before it merges any. */
export const MERGE_UNROLL = 4;

/** How a row's items get into a state. Loading gives the steps that add, so that loads can go first. */
interface RowSource {
  readonly run: number;
  readonly unroll: number;
  loadRun(state: State, first: string): (() => void)[];
  addOne(state: State, index: string): void;
}

export function writeRows(entry: Entry, layout: Layout): void {
  const elements = new Elements(entry, layout);
  reduceRows(entry, {
    run: layout.run,
    unroll: layout.unroll,
    loadRun: (state, first) => elements.loadRun(first).map((element) => () => state.add(element)),
    addOne(state, index) {
      for (const element of elements.loadEach([elements.placeOf(index)])) state.add(element);
    },
  });
}

/** For the partial states that a first launch left: one row of them for each result. */
export function writeMerge(entry: Entry): void {
  reduceRows(entry, {
    run: 1,
    unroll: MERGE_UNROLL,
    loadRun(state, index) {
      const partial = state.loadPartial(index);
      return [() => state.merge(partial)];
    },
    addOne: (state, index) => state.merge(state.loadPartial(index)),
  });
}

function reduceRows(entry: Entry, source: RowSource): void {
  const { writer, number } = entry;
  const { run, unroll } = source;
  const [task, lane] = entry.divide(entry.thread(), 'group');
  const [row, split] = entry.divide(task, 'splits');
  // A thread beyond the last row has nothing to add, but must stay for the shuffles.
  const hasRow = writer.test('lt', row, number('outer'));
  const begin = writer.index('mul.lo', split, number('segment'));
  const end = writer.index(
    'selp',
    writer.index('min', writer.index('add', begin, number('segment')), number('length')),
    0,
    hasRow,
  );
  const rowStart = writer.index('mul.lo', row, number('length'));
  const state = new State(entry);

  const at = writer.index('mov', begin);
  const advance = (step: string): void => writer.line(`add.${writer.unsigned} ${at}, ${at}, ${step};`);
  const round = writer.index('mul.lo', number('group'), run * unroll);
  writer.repeatWhile(
    () => writer.test('le', writer.index('add', at, round), end),
    () => {
      const first = writer.index('mad.lo', lane, run, writer.index('add', rowStart, at));
      const loaded = Array.from({ length: unroll }, (_, turn) =>
        source.loadRun(state, writer.index('mad.lo', number('group'), turn * run, first)),
      );
      for (const add of loaded.flat()) add();
      advance(round);
    },
  );
  advance(lane);
  writer.repeatWhile(
    () => writer.test('lt', at, end),
    () => {
      source.addOne(state, writer.index('add', rowStart, at));
      advance(number('group'));
    },
  );

  state.mergeGroup(number('group'));
  writer.when(writer.compute('pred', 'and.pred', hasRow, writer.test('eq', lane, 0)), () =>
    state.put(row, split),
  );
}

/** Each thread takes a few adjacent columns, and every `splits`-th row of them, so that a warp reads consecutive memory. */
export function writeColumns(entry: Entry, layout: Layout): void {
  const { writer, number } = entry;
  const elements = new Elements(entry, layout);
  const [task, runIndex] = entry.divide(entry.thread(), 'runs');
  const [slab, split] = entry.divide(task, 'splits');
  writer.line(`@${writer.test('ge', slab, number('outer'))} ret;`);
  const column = writer.index('mul.lo', runIndex, layout.run);
  const top = writer.index('mul.lo', slab, number('length'));
  const states = Array.from({ length: layout.run }, () => new State(entry));

  const row = writer.index('mov', split);
  const rowAt = (turn: number): string => writer.index('mad.lo', number('splits'), turn, row);
  for (const unroll of new Set([layout.unroll, 1])) {
    writer.repeatWhile(
      () => writer.test('lt', rowAt(unroll - 1), number('length')),
      () => {
        const loaded = Array.from({ length: unroll }, (_, turn) =>
          elements.loadRun(
            writer.index('mad.lo', writer.index('add', top, rowAt(turn)), number('inner'), column),
          ),
        );
        for (const run of loaded) for (const [index, element] of run.entries()) states[index]?.add(element);
        writer.move(writer.indexType, row, rowAt(unroll));
      },
    );
  }
  const first = writer.index('mad.lo', slab, number('inner'), column);
  for (const [index, state] of states.entries()) state.put(writer.index('add', first, index), split);
}
