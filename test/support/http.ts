import { request } from "node:http";
import { text } from "node:stream/consumers";

/** One request. Unlike `fetch`, it can set `Host` and the address that it comes from. An object body is sent as JSON. */
export function send(url: string, { body = undefined, key = "", headers = {}, ...options } = {}) {
  const isJson = [Object, Array].includes(body?.constructor);
  const allHeaders = {
    Accept: "application/json, text/event-stream",
    ...(isJson && { "Content-Type": "application/json" }),
    ...(key && { Authorization: `Bearer ${key}` }),
    ...headers,
  };
  return new Promise((resolve, reject) => {
    const method = body === undefined ? "GET" : "POST";
    request(url, { method, headers: allHeaders, agent: false, ...options }, (response) => {
      const { statusCode: status, headers } = response;
      text(response).then((text) => {
        resolve({ status, headers, text, json: headers["content-type"]?.includes("json") && JSON.parse(text) });
      }, reject);
    })
      .on("error", reject)
      .end(isJson ? JSON.stringify(body) : body);
  });
}
