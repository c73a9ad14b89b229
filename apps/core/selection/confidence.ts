/** How sure each kind of evidence makes a pick, from 0 to 100. */
export const CONFIDENCE = {
  certain: 100,
  direct: 95,
  exactRule: 95,
  indirect: 85,
  ownFolderRule: 70,
  farthest: 50,
  otherRule: 45,
  inferred: 30,
  widened: 20,
} as const;

const LOSS_PER_STEP = 5;

/** `steps` is the number of declarations between the test and the change. */
export const confidenceAfter = (steps: number): number =>
  steps === 0 ? CONFIDENCE.direct : Math.max(CONFIDENCE.indirect - LOSS_PER_STEP * (steps - 1), CONFIDENCE.farthest);
