import { getAffectedTests } from "../get-affected-tests.ts";
import { impactAnalysis } from "../impact-analysis.ts";
import { riskAssessment } from "../risk-assessment.ts";
import { testRecommendation } from "../test-recommendation.ts";

export const analysisTools = [getAffectedTests, impactAnalysis, testRecommendation, riskAssessment];
