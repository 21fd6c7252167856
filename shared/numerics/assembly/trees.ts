// The one tree builder, for decision trees, forests and boosting. shared/models/trees/builder.ts drives it.
export { writeBins } from './trees/bins';
export { multiplyOdds, setGradients } from './trees/gradients';
export { grow } from './trees/grow';
export { permuteOutOfBag } from './trees/permute';
export { selectAll, selectResample } from './trees/select';
export { seed, setLimits, setRows, setSpace } from './trees/state';
