// Calls to guispec. Addresses are relative, so each holds the token that the page's own has.

/** A call that got no answer. */
export class Lost extends Error {}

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
  const lose = () => Promise.reject(new Lost("guispec ui does not answer. If it has ended, copy any text that you have not saved, and start it again."));
  const response = await fetch(`api/${name}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) }).catch(lose);
  const text = await response.text().catch(lose);
  if (response.headers.get("Content-Type") !== "application/json") throw new Error(text);
  const answer = JSON.parse(text);
  if (response.ok) return answer;
  throw answer.disk ? new Conflict(answer.disk) : new Error(answer.error);
}
