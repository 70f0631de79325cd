/** Excalidraw asks for animation frames for ever, which costs each idle page 5% of a core. */

const AWAKE_MILLISECONDS = 2000;

/** Holds frames back while nothing happens. Gives a way to wake the page, as any input does. */
export function restWhenIdle(): () => void {
  const request = window.requestAnimationFrame.bind(window);
  const waiting: FrameRequestCallback[] = [];
  let awakeUntil = Number.POSITIVE_INFINITY;
  window.requestAnimationFrame = (callback) => {
    if (performance.now() < awakeUntil) return request(callback);
    return -waiting.push(callback);
  };
  const wake = () => {
    awakeUntil = performance.now() + AWAKE_MILLISECONDS;
    for (const callback of waiting.splice(0)) request(callback);
  };
  for (const input of ["pointermove", "pointerdown", "keydown", "input", "wheel"]) {
    window.addEventListener(input, wake, true);
  }
  return wake;
}
