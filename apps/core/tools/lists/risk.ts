import { predictPrRisk } from "../predict-pr-risk.ts";
import { trainRiskModel } from "../train-risk-model.ts";

export const riskTools = [trainRiskModel, predictPrRisk];
