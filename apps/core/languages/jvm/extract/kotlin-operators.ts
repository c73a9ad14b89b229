/** The functions that each of Kotlin's operators may call, as steps of a reference. */
export const OPERATORS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    "+": ["plus/1", "unaryPlus/0"],
    "-": ["minus/1", "unaryMinus/0"],
    "*": ["times/1"],
    "/": ["div/1"],
    "%": ["rem/1"],
    "+=": ["plus/1", "plusAssign/1"],
    "-=": ["minus/1", "minusAssign/1"],
    "*=": ["times/1", "timesAssign/1"],
    "/=": ["div/1", "divAssign/1"],
    "%=": ["rem/1", "remAssign/1"],
    "++": ["inc/0"],
    "--": ["dec/0"],
    "!": ["not/0"],
    "<": ["compareTo/1"],
    ">": ["compareTo/1"],
    "<=": ["compareTo/1"],
    ">=": ["compareTo/1"],
    "..": ["rangeTo/1"],
    "..<": ["rangeUntil/1"],
    in: ["contains/1"],
    "!in": ["contains/1"],
    for: ["iterator/0", "hasNext/0", "next/0"],
    by: ["provideDelegate/2", "getValue/2", "setValue/3"],
  }),
);

export const OPERATOR_FUNCTIONS = [
  ...new Set([...OPERATORS.values()].flat().map((step) => step.slice(0, -2))),
  ...["get", "set", "invoke", "component1", "component2", "component3", "component4", "component5"],
];
