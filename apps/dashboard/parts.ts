import { type Content, html } from "./html.ts";

/** A page is for looking; the tools have whole lists. */
const MOST_ROWS = 100;

/** A region that scrolls must take the keyboard's focus. */
export const scrolling = (label: string, content: Content) =>
  html`<div class="scroll" role="region" aria-label="${label}" tabindex="0">${content}</div>`;

export function table<Row>(label: string, rows: readonly Row[], columns: Record<string, (row: Row) => Content>) {
  const head = Object.keys(columns).map((name) => html`<th scope="col">${name}</th>`);
  const cells = (row: Row) =>
    Object.entries(columns).map(([name, cell]) => html`<td data-label="${name}"><div>${cell(row)}</div></td>`);
  const body = rows.slice(0, MOST_ROWS).map((row) => html`<tr>${cells(row)}</tr>`);
  return html`<table aria-label="${label}"><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>
${rows.length > MOST_ROWS && html`<p class="quiet">The first ${MOST_ROWS} of ${rows.length}.</p>`}`;
}

export const section = (title: string, ...content: Content[]) => html`<section><h2>${title}</h2>${content}</section>`;

export const code = (text: string) => html`<code>${text}</code>`;

export const sha = (commit: string) => code(commit.slice(0, 7));

export const quiet = (text: Content) => html`<span class="quiet">${text}</span>`;

/** `kind` is a risk level or an outcome, and gives the colour. */
export const badge = (kind: string, text: Content = kind) => html`<span class="badge ${kind}">${text}</span>`;

export const copyable = (text: string) =>
  html`<div class="command"><pre>${text}</pre><button type="button" data-copy aria-live="polite" hidden>Copy</button></div>`;

/** Where there is nothing to show yet: what to do about it. */
export const nextStep = (advice: Content, command?: string) =>
  html`<div class="empty"><p>${advice}</p>${command && copyable(command)}</div>`;

export const figures = (entries: Record<string, Content>) =>
  html`<dl class="figures">${Object.entries(entries).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;

export function moment(at: Date | string) {
  const iso = new Date(at).toISOString();
  return html`<time datetime="${iso}">${iso.slice(0, 16).replace("T", " ")} UTC</time>`;
}
