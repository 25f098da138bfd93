// Between `#rrggbb` and channels from 0 to 1.

/** @param {number[]} channels */
export function hexOf(channels) {
  const levels = channels.map((channel) => Math.round(255 * Math.min(1, Math.max(0, channel))));
  return `#${levels.map((level) => level.toString(16).padStart(2, "0")).join("")}`;
}

/** With no more digits than a level needs. @param {string} hex */
export function channelsOf(hex) {
  return [1, 3, 5].map((at) => Number((parseInt(hex.slice(at, at + 2), 16) / 255).toFixed(4)));
}
