// The tree that the page shows, kept in step with the server's.

import { ROOT } from "../report/data.js";
import { load, state } from "../report/state.js";
import { call } from "./server.js";

/** The version that the user is looking at. Every change names it, so none lands on a tree that they have not seen. */
export const shown = { version: null, revision: -1 };

/** Sends `tree` once it has been loaded anew, with whether its version has changed as the detail. */
export const trees = new EventTarget();

export async function loadTree() {
  const data = await call("tree");
  if (data.revision <= shown.revision) return;
  const isNew = data.version !== shown.version;
  Object.assign(shown, { version: data.version, revision: data.revision, data });
  // A tree from another start has the same ids for other topics, so what was open or chosen means nothing in it.
  const isOther = !data.topics.some(({ id, name }) => id !== ROOT && state.tree?.get(id)?.name === name);
  if (isOther) Object.assign(state, { open: null, selected: ROOT, branch: ROOT });
  if (state.tree) load(data);
  trees.dispatchEvent(new CustomEvent("tree", { detail: isNew }));
}
