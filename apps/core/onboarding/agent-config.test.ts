import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TiaError } from "../errors.ts";
import { keyOfEntry, withEntry } from "./agent-config.ts";
import { agentNamed, agents } from "./agents/agents.ts";
import { codex } from "./agents/codex.ts";
import { openCode } from "./agents/opencode.ts";

const URL = "http://tia.test/mcp";
const set = (agent, text, key = "new") => withEntry(agent, text, "config", agent.remoteEntry(URL, key));
const lines = (...parts) => `${parts.join("\n")}\n`;

describe("TOML", () => {
  const ADDED = lines(
    "[mcp_servers.tia]",
    `url = "${URL}"`,
    "",
    "[mcp_servers.tia.http_headers]",
    'Authorization = "Bearer new"',
  );

  test("a new entry goes at the end, and text that only looks like one stays", () => {
    const text = lines(
      "# mine",
      "big = 9007199254740993",
      'notes = """',
      "[mcp_servers.tia]",
      '"""',
      "list = [",
      "[1],",
      "]",
    );
    expect(set(codex, text)).toBe(`${text}\n${ADDED}`);
    expect(set(codex, text.replaceAll("\n", "\r\n").trimEnd())).toBe(`${text}\n${ADDED}`.replaceAll("\n", "\r\n"));
  });

  test("a new key leaves the entry's other settings, headers and comments", () => {
    const start = ['[mcp_servers."tia"] # the team', `url = "${URL}"`, "startup_timeout_sec = 30 # slow VPN"];
    const end = ["# the next one", "[mcp_servers.other]", 'command = "x"'];
    const headers = ["[mcp_servers.tia.http_headers]", 'x-api-key = "old"', 'X-Proxy = "p"'];
    expect(set(codex, lines(...start, 'bearer_token_env_var = "K"', ...headers, ...end))).toBe(
      lines(start[0], 'http_headers = { "X-Proxy" = "p", "Authorization" = "Bearer new" }', ...start.slice(1), ...end),
    );
  });

  test("an inline entry for another server is replaced whole", () => {
    const kept = lines("[mcp_servers]", 'other.command = "x"');
    expect(set(codex, `${kept}tia = { url = "http://old/mcp", http_headers = { X-Proxy = "p" } }\n`)).toBe(
      `${kept}\n${ADDED}`,
    );
  });

  test("a file that cannot be edited safely is refused, and the error quotes no secret", () => {
    expect(() => set(codex, 'mcp_servers = { other = { command = "x" } }')).toThrow("the file is unchanged");
    expect(() => set(codex, 'a = 1\ntoken = "secret')).toThrow(/^config, line 2: not valid TOML; correct it\.$/);
  });
});

describe("JSON with comments", () => {
  test("a new key leaves comments, tabs and other settings, and switches the entry on", () => {
    const file = (key, ...more) =>
      lines(
        "// mine",
        "{",
        '\t"mcp": {',
        '\t\t"tia": {',
        ...more,
        '\t\t\t"type": "remote",',
        '\t\t\t"timeout": 9, // slow VPN',
        `\t\t\t"url": "${URL}",`,
        '\t\t\t"oauth": false,',
        '\t\t\t"headers": {',
        `\t\t\t\t"Authorization": "Bearer ${key}"`,
        "\t\t\t}",
        "\t\t}",
        "\t}",
        "}",
      );
    expect(set(openCode, file("old", '\t\t\t"enabled": false,'))).toBe(file("new"));
  });

  test("a list of servers that is no object is refused", () => {
    expect(() => set(openCode, '{ "mcp": [1] }')).toThrow("the file is unchanged");
  });
});

test.each(agents)("any text is refused, or gets $type's entry once", (agent) => {
  const pieces = {
    CodeX: [
      "a = 1\n",
      "# c\n",
      "[mcp_servers]\n",
      "[mcp_servers.tia]\n",
      "[mcp_servers.tia.env]\n",
      "tia.url = 'u'\n",
      `url = "${URL}"\r\n`,
      "[[x]]\n",
      "d = 2020-01-01\n",
      "'''",
    ],
  }[agent.type] ?? [
    "{",
    "}",
    "}",
    `"${agent.table}": {`,
    '"tia": {',
    `"url": "${URL}",`,
    '"a": 1,',
    "// c\r\n",
    "null",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(
      fc.oneof(
        texts,
        texts.map((text) => `{${text}}`),
        fc.string(),
      ),
      (text) => {
        let edited;
        try {
          edited = set(agent, text);
        } catch (error) {
          return void expect(error).toBeInstanceOf(TiaError);
        }
        expect(keyOfEntry(agent, agent.format.parse(edited, "")[agent.table].tia, {})).toBe("new");
        expect(set(agent, edited)).toBe(edited);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test.each(agents)("$type's entry with no key reads TIA_API_KEY", (agent) => {
  expect(keyOfEntry(agent, agent.remoteEntry(URL), { TIA_API_KEY: "k" })).toBe("k");
  expect(keyOfEntry(agent, agent.remoteEntry(URL), {})).toBeUndefined();
});

test("an agent is named in any letter case", () => {
  expect(["claude", "Claude-Code", "CODEX", "opencode"].map((name) => agentNamed(name).type)).toEqual([
    "ClaudeCode",
    "ClaudeCode",
    "CodeX",
    "OpenCode",
  ]);
});
