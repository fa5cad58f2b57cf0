// The bars that show ratings or mean scores with their intervals, on one scale.

/** @typedef {{value: number, low: number, high: number}} Estimate */

/** @param {Figures} standing */
export const hasEstimate = ({ mean, elo_low: low }) => mean !== undefined || low !== undefined;

/** What a standing is ranked by. A mean may have no interval yet. @param {Figures} standing @returns {Estimate} */
export function estimateOf({ mean, mean_low: low, mean_high: high, elo_low: eloLow = 0, elo_high: eloHigh = 0 }) {
  if (mean === undefined) return { value: (eloLow + eloHigh) / 2, low: eloLow, high: eloHigh };
  return { value: mean, low: low ?? mean, high: high ?? mean };
}

/**
 * Gives a function that puts the bar of one of these standings in its place, with a dot at its value.
 * The scale goes at most `reach` beyond their values, and a longer bar is cut.
 * @param {Figures[]} standings @returns {(bar: HTMLElement, standing: Figures) => void}
 */
export function commonScale(standings, reach = Infinity) {
  const estimates = standings.map(estimateOf);
  const lowest = Math.min(...estimates.map(({ value, low }) => Math.max(low, value - reach)));
  const highest = Math.max(...estimates.map(({ value, high }) => Math.min(high, value + reach)));
  const width = highest - lowest || 1;
  return (bar, standing) => {
    const whole = estimateOf(standing);
    const [low, high] = [Math.max(whole.low, lowest), Math.min(whole.high, highest)];
    bar.style.left = `${(100 * (low - lowest)) / width}%`;
    bar.style.right = `${100 - (100 * (high - lowest)) / width}%`;
    bar.style.setProperty("--value", `${(whole.value - low) / (high - low) || 0}`);
    bar.classList.toggle("cut-low", low > whole.low);
    bar.classList.toggle("cut-high", high < whole.high);
  };
}
