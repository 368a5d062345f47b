// Recognises the number of a payment card.

/** By its length and its check digit. @param {string} value */
export function isCardNumber(value) {
  const digits = value.replace(/[ -]/g, "");
  if (!/^\d{13,19}$/.test(digits)) return false;
  return [...digits].reverse().reduce((sum, digit, n) => sum + (n % 2 ? +"0246813579"[+digit] : +digit), 0) % 10 === 0;
}
