import { type Content, type Html, html } from "./html.ts";

export interface Page {
  title: string;
  body: Html;
  /** The entry of the menu that it belongs to. */
  section?: keyof typeof SECTIONS;
  /** Something on it is still being worked out, so it loads again by itself. */
  pending?: boolean;
}

const SECTIONS = { Repositories: "./", Tests: "tests", Selection: "selection" };
const RELOAD_SECONDS = 4;

function menu({ section }: Page, keyName: string): Content {
  const links = Object.entries(SECTIONS).map(
    ([name, target]) => html`<a href="${target}" aria-current="${name === section ? "page" : "false"}">${name}</a>`,
  );
  return html`<nav aria-label="Sections">${links}</nav>
<form method="post" action="sign-out"><span class="quiet">${keyName}</span> <button>Sign out</button></form>`;
}

/** The whole document. `keyName` is that of the key that is signed in, if any is. */
export const renderPage = (page: Page, keyName?: string): string =>
  html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${page.pending && html`<meta http-equiv="refresh" content="${RELOAD_SECONDS}">`}
<title>${page.title} · TIA</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="dashboard.css">
<script src="dashboard.js" defer></script>
</head>
<body>
<a class="skip" href="#main">Skip to the content</a>
<header><a class="brand" href="./">TIA</a>${keyName !== undefined && menu(page, keyName)}</header>
<main id="main">
<h1>${page.title}</h1>
${page.body}
</main>
</body>
</html>
`.markup;
