/** The package has no types. This is the part that TIA uses. */
declare module "ml-logistic-regression" {
  import type { Matrix } from "ml-matrix";

  export default class LogisticRegression {
    constructor(options: { numSteps: number; learningRate: number });
    train(features: Matrix, labels: Matrix): void;
    /** One against all, and inverted: the first one scores every class but 0. */
    classifiers: [{ weights: Matrix }];
  }
}
