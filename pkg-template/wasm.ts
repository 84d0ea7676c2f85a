// Modules are inlined as text and compiled synchronously, so that no bundler needs setting up and
// the module evaluated after the install import already finds `fetch` patched.
//
// The text is not base64, which hides repeats from gzip and costs over a quarter more to download.
// A common byte is one character, and a rare one is `}` or `~` and another.

/** An inlined module: its length, the byte for each code, and the text. */
export type Inlined = [length: number, table: number[], text: string];

/** Gives a fresh instance of a module each time. */
export type Starter<Exports> = () => Exports;

/** The way to start a generated module, which is compiled on first use. */
export function starter<Exports>(inlined: {
  bytes: Inlined;
  instantiate(module: WebAssembly.Module): Exports;
}): Starter<Exports> {
  let compiled: WebAssembly.Module | undefined;
  return () => inlined.instantiate((compiled ??= compile(inlined.bytes)));
}

/** Compiles an inlined module. Throws where the page refuses or lacks WebAssembly. */
export function compile([length, table, text]: Inlined): WebAssembly.Module {
  const bytes = new Uint8Array(length);
  for (let from = 0, to = 0; to < length; to++) {
    const code = text.charCodeAt(from++);
    bytes[to] = table[code < 125 ? code : (code - 124) * 128 + text.charCodeAt(from++)] as number;
  }
  return new WebAssembly.Module(bytes);
}
