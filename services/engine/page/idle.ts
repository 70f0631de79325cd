/** An app may ask for animation frames without end. For Excalidraw that costs 5% of a core. */

const AWAKE_MILLISECONDS = 2000;

/** Holds frames back while idle. Returns a function that wakes the page, as any input does. */
export function pauseFramesWhenIdle(): () => void {
  const request = window.requestAnimationFrame.bind(window);
  const waiting: FrameRequestCallback[] = [];
  let awakeUntil = Number.POSITIVE_INFINITY;
  window.requestAnimationFrame = (callback) => {
    if (performance.now() < awakeUntil) return request(callback);
    // A negative id, which no real frame has.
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
