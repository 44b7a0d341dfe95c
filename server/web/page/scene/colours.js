// Shared colours and colour helpers. Colours are #rrggbb, as the server sends them.

export const NIGHT = "#12161c";
export const GOLD = "#f2c14e";

export function mix(from, to, share) {
  const channel = (at) => {
    const [a, b] = [from, to].map((each) => parseInt(each.slice(at, at + 2), 16));
    return Math.round(a + (b - a) * share).toString(16).padStart(2, "0");
  };
  return `#${channel(1)}${channel(3)}${channel(5)}`;
}

/** Lightens or darkens a colour by `amount`, from -1 to 1. Light is warm and shade is cool. */
export function lit(colour, amount) {
  return amount < 0 ? mix(colour, "#141428", -amount) : mix(colour, "#fffbe6", amount);
}

export function faded(colour, opacity) {
  return colour + Math.round(255 * opacity).toString(16).padStart(2, "0");
}
