// Tells the hidden fields that hold a token from those that hold a choice.

/** Such as `cancelled`, `ON_HOLD` or `awaitingPayment`, and unlike what a server makes up. */
const READABLE =
  /^(\p{Lu}?\p{Ll}{1,20}|\p{Lu}{1,20})(\p{Lu}\p{Ll}{2,20}|[-_.:/](\p{Lu}?\p{Ll}{1,20}|\p{Lu}{1,20}|\d{1,4}))*\d?$/u;

/** A hidden field that no person could judge, and that pages renew by themselves. @param {Control} control */
export function isMachineToken({ type, name, value }) {
  if (type !== "hidden") return false;
  if (/csrf|xsrf|authenticity|captcha|turnstile|(?<!an)nonce|^__|^utf8$|^_charset_$/i.test(name)) return true;
  return (
    /token|signature|hash|checksum|state$/i.test(name) &&
    /^\S{8,}$/.test(value) &&
    !/^[\d.,]+$/.test(value) &&
    !READABLE.test(value)
  );
}
