// Modules are inlined as base64 and compiled synchronously, so that no bundler needs setting up
// and the module evaluated after the install import already finds `fetch` patched.

/** Compiles an inlined module. Throws where the page refuses or lacks WebAssembly. */
export function compile(base64: string): WebAssembly.Module {
  return new WebAssembly.Module(decode(base64));
}

function decode(base64: string): Uint8Array<ArrayBuffer> {
  const { fromBase64 } = Uint8Array as { fromBase64?: (text: string) => Uint8Array<ArrayBuffer> };
  if (fromBase64) return fromBase64(base64);
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}
