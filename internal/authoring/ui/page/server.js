// Calls to guispec. Addresses are relative, so each holds the token that the page's own has.

/** A spec on disk that is not as the page last saw it. */
export class Conflict extends Error {
  /** @param {SpecFile} disk */
  constructor(disk) {
    super(`${disk.path} has changed on disk`);
    this.disk = disk;
  }
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} request
 * @returns {Promise<Answers[Name]>}
 */
export async function call(name, request = {}) {
  const response = await fetch(`api/${name}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) }).catch(() => {
    throw new Error("guispec ui does not answer. If it has ended, copy any text that you have not saved, and start it again.");
  });
  if (response.headers.get("Content-Type") !== "application/json") throw new Error(await response.text());
  const answer = await response.json();
  if (response.ok) return answer;
  throw answer.disk ? new Conflict(answer.disk) : new Error(answer.error);
}
