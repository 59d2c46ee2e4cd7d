/* exported installChance */

/**
 * Takes over Math.random once a device says what it is to give. The rule of clock.js holds here too.
 *
 * `crypto` is left alone: what it makes may be a key, or may tell two visitors of one server apart.
 *
 * @param {ReturnType<typeof openChannel>} channel
 * @param {(milliseconds: number) => void} shiftDate
 */
function installChance(channel, shiftDate) {
  const { imul } = Math;
  const { parse } = JSON;
  // A loop that draws until it gets another number must end.
  const mostLevelDraws = 1000;
  let state = 0;
  let draws = 0;
  let level = 0;
  let isInstalled = false;

  function next() {
    state = (state + 0x9e3779b9) | 0;
    let mixed = imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (mixed ^ (mixed >>> 16)) >>> 0;
  }

  function random() {
    const number = (next() * 2 ** 21 + (next() >>> 11)) / 2 ** 53;
    return level && ++draws <= mostLevelDraws ? level + number / 1e6 : number;
  }

  channel.on("chance", (text) => {
    const chance = parse(text);
    state = chance.seed;
    level = chance.level;
    draws = 0;
    shiftDate(chance.shift);
    if (!isInstalled) Math.random = random;
    isInstalled = true;
  });
}
