// Calls to the server. Each answer comes with the state of the work, which is also asked for every second.

import { alarm, showProgress, toast } from "./notices.js";

const GONE =
  "Boxwood has stopped, and nothing more can be saved from this tab. Your work so far is safe: run the same command to carry on.";

/** The server's latest word on the work. `statuses` sends `status`, with the one before as its detail. */
export let status = { serial: 0 };
export const statuses = new EventTarget();
let isGone = false;

/** The result of a call. A refusal is thrown, with `isConflict` if another tab got there first. */
export async function call(path, body = {}) {
  const isForm = body instanceof FormData;
  const response = await fetch(`api/${path}`, {
    method: "POST",
    headers: isForm ? {} : { "Content-Type": "application/json" },
    body: isForm ? body : JSON.stringify(body),
  }).catch(() => null);
  // Another run on the same port does not know this tab's token.
  const wasGone = isGone;
  isGone = !response || response.status === 403;
  if (isGone !== wasGone) alarm(isGone && GONE);
  if (isGone) throw new Error(GONE);
  const answer = await response.json().catch(() => ({ error: `Refused: ${response.statusText}.` }));
  if (answer.status?.serial > status.serial) heard(answer.status);
  if (answer.error) throw Object.assign(new Error(answer.error), { isConflict: response.status === 409 });
  if (answer.warnings.length) toast(answer.warnings.join("\n"), { lasting: true });
  return answer.result;
}

function heard(latest) {
  const before = status;
  status = latest;
  if (status.trouble !== before.trouble) alarm(status.trouble);
  showProgress(status.job, () => call("cancel", { job: status.job.id }));
  statuses.dispatchEvent(new CustomEvent("status", { detail: before }));
}

export class Cancelled extends Error {}

/** The result of long work, whose progress is shown meanwhile. */
export const job = async (path, body) => finished(await call(path, body));

export async function finished(id) {
  for (;;) {
    const { state, result } = await call("wait", { job: id });
    if (state === "done") return result;
    if (state !== "running")
      throw new Cancelled(state === "cancelled" ? "Cancelled. Nothing has changed." : "");
  }
}

export async function watch() {
  await call("status").catch(() => {});
  setTimeout(watch, status.job || status.learning ? 300 : 1000);
}

/** Wraps a function that reads from the server, so that only the answer to its latest call is used. */
export function latest(read, use) {
  let asked = 0;
  return async (...given) => {
    const mine = ++asked;
    const result = await read(...given);
    if (mine === asked) use(result);
  };
}

// Whatever fails outside a dialog is said here.
addEventListener("unhandledrejection", (event) => {
  const { reason } = event;
  if (reason.isConflict) toast(reason.message, { lasting: true });
  else if (reason.message) (reason instanceof Cancelled ? toast : alarm)(reason.message);
  if (!(reason instanceof TypeError)) event.preventDefault();
});
