// Mock links written without the package, so that a test of reading one does not depend on our writer.

/** `url` with `recipe` in its `maple-mock` parameter. A list stands for a version 3 recipe of those calls. */
export function mockLink(url, recipe) {
  const whole = Array.isArray(recipe) ? { version: 3, calls: recipe } : recipe;
  const link = new URL(url);
  link.searchParams.set("maple-mock", Buffer.from(JSON.stringify(whole)).toString("base64url"));
  return link.href;
}
