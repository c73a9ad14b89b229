import { agents } from "../../core/onboarding/agents/agents.ts";
import { html } from "../html.ts";
import type { Page } from "../layout.ts";
import { code, copyable, section } from "../parts.ts";

/** All that is shown without a key. Clients often hide the body of a 403, so it says whom to ask. */
export function welcomePage(url: string, contactInfo: string, problem?: string): Page {
  const entries = agents.map(
    (agent) => html`<h3>${agent.title}, in ${code(agent.usualConfig)}</h3>
${copyable(agent.format.replaceEntry("", agent.table, undefined, agent.remoteEntry(`${url}/mcp`)).trim())}`,
  );
  return {
    title: "Which tests does your change need?",
    body: html`<div class="narrow">
${section(
  "Connect your agent",
  html`<p>Run this in a project. It gets a key, and sets up each agent that you have.</p>
${copyable(`tia setup --server ${url}`)}
<details><summary>Without the ${code("tia")} command</summary>
<p>Add the entry to your agent's config, and ask the agent to call ${code("tia_init")}. Any MCP client can use ${code(`${url}/mcp`)}.</p>
${entries}</details>`,
)}
${section(
  "Sign in",
  html`<form method="post" action="sign-in" class="fields">
<label>API key <input name="key" type="password" autocomplete="current-password" required></label>
<button class="primary">Sign in</button></form>
${problem && html`<p class="problem" role="alert">${problem}</p>`}`,
)}
${section("Need a key?", html`<p>${contactInfo}</p>`)}
</div>`,
  };
}
