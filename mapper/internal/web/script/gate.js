/* exported openGate */

/**
 * The page's side of the gate: which requests it has yet to hear of, and which it holds. The clock's limits on built-ins apply.
 *
 * @param {ReturnType<typeof openChannel>} channel
 * @param {() => void} wake has the clock look at its work again
 * @param {(text: string, part: string) => boolean} includes
 */
function openGate(channel, wake, includes) {
  const { stringify } = JSON;
  const { timeOrigin } = performance;
  /** The requests of this turn that the gate has not heard of, as JSON with a comma before each. */
  let untold = "";
  /** The tickets of those that it holds, each between spaces. */
  let parked = "";
  /** The gate's order, and the turn in which that began. */
  let watch = 0;
  let watchedSince = 0;
  /** @type {(work: Work) => string} */
  const ticketOf = (work) => `${timeOrigin}:${work.id}`;

  channel.on("park", (tickets) => {
    parked = tickets ?? "";
    wake();
  });
  channel.on("end", () => (untold = ""));

  return {
    /** @type {(order: number, turn: number) => void} */
    follow(order, turn) {
      if (order !== watch) watchedSince = turn;
      watch = order;
    },
    /** @type {(turn: number) => boolean} */
    hasWatched: (turn) => turn >= watchedSince,
    /** @type {(work: Work) => boolean} */
    holds: (work) => parked !== "" && includes(parked, ` ${ticketOf(work)} `),
    /** @type {Tracker["tell"]} */
    note(work, method, address, writes) {
      untold += `,{"ticket":"${ticketOf(work)}","method":${stringify(method)},"url":${stringify(address)},"writes":${writes},"loads":${work.turn === 1}}`;
      if (watch) wake();
    },
    tell() {
      if (!watch || !untold) return;
      channel.send("told", untold);
      untold = "";
    },
  };
}
