import { range } from '../numerics/arrays.ts';
import { createLinks, type Links, rootOf } from './dendrogram.ts';
import type { NeighbourTree } from './neighbours.ts';

/**
 * The minimum spanning tree under mutual reachability, max(distance, either point's core distance), by Borůvka's
 * rounds: each component takes its shortest link out. A point's reach to other components can only grow, so its last
 * partner stands until the two are joined, and its last reach rules it out of most searches.
 */
export function reachabilityTree({ run, arrays, at, count }: NeighbourTree, coreSquares: Float64Array): Links {
  const links = createLinks(count);
  const parents = range(0, count);
  const components = arrays.groups;
  const partners = new Int32Array(count).fill(-1);
  const reaches = coreSquares.slice();
  const shortest = new Float64Array(count);
  const exits = new Int32Array(count);
  const offer = (point: number) => {
    shortest[components[point]] = reaches[point];
    exits[components[point]] = point;
  };
  arrays.floors.set(coreSquares);

  for (let linked = 0; linked < count - 1;) {
    for (let point = 0; point < count; point++) components[point] = rootOf(parents, point);
    run.regroup();
    shortest.fill(Infinity);
    for (let point = 0; point < count; point++) {
      if (partners[point] >= 0 && components[partners[point]] === components[point]) partners[point] = -1;
      if (partners[point] >= 0 && reaches[point] < shortest[components[point]]) offer(point);
    }
    for (let point = 0; point < count; point++) {
      if (reaches[point] >= shortest[components[point]]) continue;
      partners[point] = run.nearestOutside(point, shortest[components[point]], reaches[point], at.floors);
      reaches[point] = run.lastSquare();
      if (partners[point] >= 0) offer(point);
    }
    for (let component = 0; component < count; component++) {
      if (components[component] !== component) continue;
      const own = rootOf(parents, component);
      const other = rootOf(parents, partners[exits[component]]);
      if (own === other) continue;
      parents[own] = other;
      links.first[linked] = exits[component];
      links.second[linked] = partners[exits[component]];
      links.heights[linked++] = Math.sqrt(shortest[component]);
    }
  }
  return links;
}
