/** Markup that is safe to send. Only `html` makes it, so any other text is escaped on its way in. */
class Html {
  constructor(readonly markup: string) {}
}

export type { Html };

export type Content = Html | string | number | false | null | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (typeof content === "object" && content !== null) return content.map(markupOf).join("");
  if (content === false || content === null || content === undefined) return "";
  return String(content).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export const html = (parts: TemplateStringsArray, ...values: Content[]): Html =>
  new Html(parts.map((part, index) => part + markupOf(values[index])).join(""));

/** Relative, so that the dashboard also works under a proxy's path. */
export const href = (page: string, query: Record<string, string>): string => `${page}?${new URLSearchParams(query)}`;
